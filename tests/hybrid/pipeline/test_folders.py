import os
import shutil
import sqlite3
import stat

import pytest

import hybrid
from hybrid.store.database import FORMAT
from tests.made import MODELS, SAMPLES, scores, shots_in, take, write_subtitles, write_video


def test_odd_folders_are_walked_once_and_never_written_to(media):
    names = ["-rf [red]$(x) 'é\n%s:.MP4", os.fsdecode(b"latin\xe9.mp4"), "sub/http:.mov"]
    (media / "sub").mkdir()
    for seed, name in enumerate(names):
        write_video(media / "plain.mp4", take(seed, 10)).rename(media / name)
    shutil.copy(media / names[0], media / "sub/copy.mp4")
    (media / "sub/loop").symlink_to(media)
    (media / "._resource.mp4").write_text("no video")
    (media / "broken.mp4").write_text("no video")
    os.mkfifo(media / "pipe.mp4")
    before = sorted(os.listdir(media))

    with hybrid.Library(media / "library", skip=MODELS) as library:
        report = library.index(media)
        assert sorted(map(os.path.basename, report.failed)) == ["broken.mp4", "pipe.mp4"]
        assert [file.paths[0] for file in library.files()] == [str(media / name) for name in names]
        assert len(library.file(1).paths) == 2
        assert library.failures().keys() == report.failed.keys()
    assert sorted(os.listdir(media)) == sorted([*before, "library"])
    assert stat.S_IMODE((media / "library").stat().st_mode) == 0o700


def test_a_second_run_touches_only_what_changed(bare, media):
    for name in "ab":
        write_subtitles(media / f"{name}.srt", f"old words of {name}")
    bare.index(media)
    assert (bare.index(media).indexed, bare.index(media).unchanged) == ([], 2)
    write_subtitles(media / "a.srt", "new words of a")
    assert bare.index(media).indexed == [str(media / "a.srt")]
    assert (shots_in(bare.search("said:old")), shots_in(bare.search("said:new"))) == (["shot2_1"], ["shot1_1"])


def test_a_file_that_was_still_being_copied_is_taken_whole_next_time(bare, media):
    whole = write_video(media / "a.mkv", take(1, 100) + take(2, 100)).read_bytes()
    (media / "a.mkv").write_bytes(whole[: len(whole) // 3])
    assert list(bare.index(media).partial) == [str(media / "a.mkv")]
    (media / "a.mkv").write_bytes(whole)
    assert bare.index(media).partial == {}
    assert [(file.shots, file.problems) for file in bare.files()] == [(2, ())]


def test_a_missing_file_is_offline_and_a_moved_one_keeps_its_ids_and_labels(bare, media):
    bare.index(write_video(media / "a.mp4", take(1, 30) + take(2, 30)))
    bare.concepts.label("sky", ["shot1_2"])
    (media / "a.mp4").rename(media.parent / "away.mp4")
    bare.index(media)
    assert [hit.offline for hit in bare.search("file:a.mp4")] == [True, True]

    (media.parent / "away.mp4").rename(media / "renamed.mp4")
    report = bare.index(media)
    assert (report.indexed, report.moved) == ([], 1)
    assert [(hit.shot, hit.offline) for hit in bare.search("file:renamed*")] == [("shot1_1", False), ("shot1_2", False)]
    assert list(bare.concepts.labels_by_shot("sky")) == ["shot1_2"]


def test_removing_forgets_and_no_number_is_used_twice(bare, media):
    bare.index(write_subtitles(media / "a.srt", "a flood"))
    bare.remove(bare.find_files(["a.*"]))
    assert bare.search("said:flood") == []
    bare.index(media)
    assert shots_in(bare.search("said:flood")) == ["shot2_1"]


def test_a_later_run_fills_in_what_was_skipped(tmp_path):
    with hybrid.Library(tmp_path / "library") as library:
        library.index(SAMPLES / "morning.mp4", skip=MODELS)
        assert (library.search("seen:cat"), shots_in(library.search("said:espresso"))) == ([], ["shot1_5"])
        library.index(SAMPLES / "morning.mp4", skip="ocr,meaning")
        assert sorted(shots_in(library.search("concept:cat"))) == ["shot1_2", "shot1_4"]


def test_corrections_are_searchable_at_once_and_outlive_indexing(bare, media):
    write_video(media / "a.mp4", take(1, 10))
    write_subtitles(media / "a.srt", "Mister Smyth spoke.", "Thank you, Smyth!", "Smyth's turn")
    bare.index(media)
    assert bare.correct("smyth", "Smith", file=1, time=6) == 1
    assert (shots_in(bare.search("said[words=exact]:smith")), bare.transcript(1)[5].text) == (["shot1_1"], "Smith!")
    assert bare.correct("Smyth", "Smith") == 2
    write_subtitles(media / "a.srt", "Mister Smyth spoke again.")
    bare.index(media)
    assert (bare.search("said[words=exact]:smyth"), bare.transcript(1)[1].text) == ([], "Smith")


def test_a_catalogue_feeds_the_filters(library, tmp_path):
    rows = "My archive\r\n\r\nFile Name;Date;Producer\r\nSPACE.MP4;24.07.1999;NASA\r\nmorning;;Zoë\r\nlost.mp4;;\r\n"
    (tmp_path / "list.csv").write_bytes(rows.encode("utf-16"))
    assert library.import_catalogue(tmp_path / "list.csv") == (2, ["lost.mp4"])

    def files(query):
        return {hit.file for hit in library.search(query, None)}

    assert (files("meta:producer=nasa"), files("meta:zoe"), files("meta:museum")) == ({3}, {1}, {2})
    assert (files("before:2000"), files("after:2022-06-02"), files("after:2022 before:2023")) == ({3}, {2}, {1})
    assert library.search("rocket", 1)[0].meta["Producer"] == "NASA"

    (tmp_path / "list.csv").write_text("file,date\nspace.mp4,01/02/2024\n")
    with pytest.raises(hybrid.UsageError, match=r"line 2.*day first or month first"):
        library.import_catalogue(tmp_path / "list.csv")
    (tmp_path / "list.csv").write_text("file,date\nspace.mp4,44279\n")
    with pytest.raises(hybrid.UsageError, match=r"line 2.*count of days"):
        library.import_catalogue(tmp_path / "list.csv")


def test_a_newer_format_is_refused_and_left_untouched(bare):
    bare.correct("any", "thing")
    bare.close()
    connection = sqlite3.connect(bare.path / "library.sqlite")
    connection.execute("PRAGMA user_version = 99")
    connection.close()
    before = (bare.path / "library.sqlite").read_bytes()
    with pytest.raises(hybrid.HybridError, match="format 99"):
        hybrid.Library(bare.path)
    assert (bare.path / "library.sqlite").read_bytes() == before


@pytest.mark.parametrize(
    "stored", sorted((SAMPLES.parent / "tests/stored").glob("*.sqlite")), ids=lambda path: path.stem
)
def test_every_released_format_opens_whole(stored, tmp_path):
    shutil.copy(stored, tmp_path / "library.sqlite")
    with hybrid.Library(tmp_path) as library:
        assert [(file.shots, file.language, file.offline) for file in library.files()] == [(5, "en", True)]
        assert shots_in(library.search("said:ristretto")) == ["shot1_5"]
        assert sorted(shots_in(library.search("concept:chelsea"))) == ["shot1_2", "shot1_4"]
        assert shots_in(library.search('seen:"a cup of coffee" meta:kitchen', 1)) in (["shot1_1"], ["shot1_5"])
        assert library.search("cluster:1")
        assert [label.present for label in library.concepts.labels("chelsea")] == [True, False]
        assert (len(library.notebook.basket()), library.notebook.searches()) == (1, {"cats": "concept:cat"})
        assert library.thumbnail(1, 7).startswith(b"RIFF")
        assert library.check() == []
        looks = scores(library, "looks:shot1_2")
        library.index(write_subtitles(tmp_path / "new.srt", "a second ristretto"), skip=MODELS)
        assert sorted(shots_in(library.search("said:ristretto"))) == ["shot1_5", "shot2_1"]
        assert looks.items() <= scores(library, "looks:shot1_2").items()
        assert library.status()["format"] == FORMAT


def test_adding_a_part_to_every_file_leaves_no_outdated_rows_to_scan(bare, media):
    write_video(media / "a.mp4", take(1, 25))
    bare.index(media, skip=f"{MODELS},camera")
    assert bare.index(media).indexed
    assert bare.snapshot().live.all()
