"""What a person did to a recording outlives what happens to its file."""

import contextlib
import os
import shutil
import sqlite3

import pytest

import hybrid
from tests.made import MODELS, remux, shots_in, take, write_subtitles, write_video

FILM = take(1, 50) + take(2, 50) + take(3, 50)


def work_on(library, path):
    library.index(path.parent)
    library.correct("damn", "dam")
    library.notebook.collect(library.search("said:dam")[0])
    library.concepts.add("weir")
    library.concepts.label("weir", ["shot1_1"])
    (listed := library.path.parent / "catalogue.csv").write_text(f"file,place\n{path.name},Hoover\n")
    library.import_catalogue(listed)


def assert_work_is_there(library, path):
    assert [file.path for file in library.files()] == [str(path)]
    assert shots_in(library.search("said:dam meta:hoover")) == ["shot1_1"]
    assert [moment.path for moment in library.notebook.basket()] == [str(path)]
    assert list(library.concepts.labels_by_shot("weir")) == ["shot1_1"]


@pytest.fixture
def film(bare, media):
    write_subtitles(media / "film.srt", "the damn holds back the river", seconds=2)
    work_on(bare, path := write_video(media / "film.mp4", FILM))
    return path


def part_ids(library):
    return library.database.rows("SELECT id FROM parts ORDER BY id")


@pytest.mark.parametrize("name", ["film.mp4", "film.mkv", "film.mov", "film.ts"])
def test_new_tags_or_a_new_container_keep_the_work_and_analyse_nothing(bare, film, name):
    before = part_ids(bare)
    if (new := remux(film, film.with_name(name), title="Retagged")) != film:
        film.unlink()
    bare.index(film.parent)
    assert_work_is_there(bare, new)
    assert part_ids(bare) == before


def test_the_same_film_encoded_again_keeps_the_work(bare, film):
    write_video(film, FILM, codec="mpeg4")
    bare.index(film.parent)
    assert_work_is_there(bare, film)


def test_a_lone_subtitle_file_keeps_its_work_through_an_edit_and_when_its_video_arrives(bare, media):
    work_on(bare, words := write_subtitles(media / "film.srt", "the damn holds back the rivr", seconds=2))
    write_subtitles(words, "the damn holds back the river", seconds=2)
    bare.index(media)
    assert_work_is_there(bare, words)
    film = write_video(media / "film.mp4", FILM)
    bare.index(media)
    assert_work_is_there(bare, film)


def test_another_card_at_the_same_path_leaves_the_first_offline(bare, film, tmp_path):
    shutil.move(film.parent, tmp_path / "first card")
    film.parent.mkdir()
    write_video(film, take(7, 50) + take(8, 100))
    assert "stays in the library, marked offline" in bare.index(film.parent).notes[str(film)]
    assert [(file.id, file.offline) for file in bare.files()] == [(1, True), (2, False)]
    assert shots_in(bare.search("said:dam meta:hoover")) == ["shot1_1"]
    with pytest.raises(hybrid.HybridError):
        hybrid.export(bare, bare.notebook.basket(), tmp_path / "reel.mp4")
    bare.index(tmp_path / "first card")
    assert [file.offline for file in bare.files()] == [False, False]


def test_a_new_cut_replaces_the_film_and_says_what_stayed_behind(bare, film):
    write_video(film, FILM[50:] + take(4, 25))
    note = bare.index(film.parent).notes[str(film)]
    assert all(words in note for words in ("new cut", "1 label", "1 basket moment"))
    assert [file.id for file in bare.files()] == [2]
    assert bare.plan_removal(replaced=True).work
    write_video(film, FILM)
    bare.index(film.parent)
    bare.remove(bare.plan_removal(offline=True))
    assert_work_is_there(bare, film)


def test_a_file_that_changed_is_not_cut(bare, film, tmp_path):
    write_video(film, take(9, 150))
    with pytest.raises(hybrid.HybridError, match="index"):
        hybrid.export(bare, bare.notebook.basket(), tmp_path / "reel.mp4")


def test_a_deleted_sidecar_takes_its_words_and_an_older_one_replaces_none(bare, film, tmp_path):
    (copy := tmp_path / "copy").mkdir()
    shutil.copy(film, copy)
    earlier = film.with_suffix(".srt").stat().st_mtime - 999
    os.utime(write_subtitles(copy / "film.srt", "an early draft", seconds=2), (earlier, earlier))
    bare.index(copy)
    assert (len(bare.search("said:dam")), bare.search("said:draft")) == (1, [])
    shutil.rmtree(copy)
    film.with_suffix(".srt").unlink()
    bare.index(film.parent)
    assert bare.search("said:river") == []


def test_removing_one_copy_keeps_the_other_with_its_work(bare, film, tmp_path):
    bare.index(copy := shutil.copytree(film.parent, tmp_path / "copy"))
    removal = bare.plan_removal([copy])
    assert not removal.work
    bare.remove(removal)
    assert_work_is_there(bare, film)
    assert all(kind in str(bare.plan_removal([film]).work) for kind in ("label", "basket moment", "catalogue row"))


def test_a_copy_of_the_database_alone_has_the_latest_work(bare, film, tmp_path):
    (tmp_path / "copied").mkdir()
    shutil.copy(bare.path / "library.sqlite", tmp_path / "copied")
    with hybrid.Library(tmp_path / "copied") as copied:
        assert_work_is_there(copied, film)


def test_indexes_of_another_history_are_not_believed(bare, film, media, tmp_path):
    bare.backup(tmp_path / "backup.sqlite")
    bare.index(write_subtitles(media / "later.srt", "about herons"))
    assert bare.search("said:herons")
    bare.close()
    shutil.copy(tmp_path / "backup.sqlite", bare.path / "library.sqlite")
    with hybrid.Library(bare.path, skip=MODELS) as restored:
        restored.index(write_subtitles(media / "other.srt", "about otters"))
        assert (restored.search("said:herons"), len(restored.search("said:otters"))) == ([], 1)
        assert restored.check() == []


def test_a_backup_is_whole_while_another_program_is_writing(bare, film, tmp_path):
    with contextlib.closing(sqlite3.connect(bare.path / "library.sqlite")) as other:
        other.execute("DELETE FROM moments")
        bare.backup(tmp_path / "restored/library.sqlite")
    with hybrid.Library(tmp_path / "restored") as restored:
        assert_work_is_there(restored, film)


def test_a_library_that_cannot_be_written_is_searched(bare, film, command, ordinary):
    bare.close()
    for path in (bare.path, *bare.path.rglob("*")):
        path.chmod(0o555)
    assert "shot1_1" in command("search", "said:dam", "--library", bare.path, "--format", "csv", before=ordinary).stdout


@pytest.mark.parametrize(
    ("wrong", "right", "said", "mended"),
    [
        ("C#", "F#", "C or C++ or C#.", "C or C++ or F#."),
        ("US", "UK", "let us see the US", "let us see the UK"),
        ("5%", "6%", "$5 is 5% of it", "$5 is 6% of it"),
        ("東京", "京都", "私は東京に行きます", "私は京都に行きます"),
    ],
)
def test_a_correction_changes_only_what_it_names_and_is_undone(bare, media, wrong, right, said, mended):
    def text():
        return "".join(word.text for word in bare.transcript(1))

    assert bare.correct(wrong, right) == 0
    bare.index(write_subtitles(media / "a.srt", said))
    assert text() == mended.replace(" ", "")
    bare.undo_correction(bare.corrections()[0].id)
    assert text() == said.replace(" ", "")


def test_a_damaged_thumbnail_is_found(bare, film):
    bare.database.rows("UPDATE stills SET image = zeroblob(length(image))")
    assert bare.check()[0]["problem"] == f"the thumbnails part of {film} was damaged"
    bare.index(film.parent)
    assert bare.thumbnail(1, 0).startswith(b"RIFF")


def test_a_zeroed_column_gives_no_wrong_hits(bare, film):
    bare.close()
    for column in list(bare.path.glob("index/**/*.column")):
        column.write_bytes(bytes(column.stat().st_size))
    with hybrid.Library(bare.path) as again:
        assert_work_is_there(again, film)


def test_the_shots_of_a_subtitle_file_are_made_again_whole(bare, media):
    bare.index(write_subtitles(media / "a.srt", "one", "two", seconds=60))
    shots = bare.shots(1)
    bare.database.rows("UPDATE stretches SET data = x'00' WHERE part = (SELECT id FROM parts WHERE name = 'shots')")
    assert bare.check()
    bare.index(media)
    assert bare.shots(1) == shots


def test_labels_are_cleared_under_a_range_and_refused_past_the_end(bare, film, tmp_path):
    (tmp_path / "labels.csv").write_text("concept,file,start,end,present\nweir,film.mp4,0,6,yes\n")
    bare.concepts.import_labels(tmp_path / "labels.csv")
    bare.concepts.label("weir", ["shot1_2"], None)
    assert sorted(bare.concepts.labels_by_shot("weir")) == ["shot1_1", "shot1_3"]
    (tmp_path / "labels.csv").write_text("concept,file,start,end,present\nweir,film.mp4,60,66,yes\n")
    with pytest.raises(hybrid.HybridError, match="end"):
        bare.concepts.import_labels(tmp_path / "labels.csv")


def test_a_file_in_a_folder_that_cannot_be_read_is_not_taken_for_offline(bare, media):
    for name in ("lost", "looped"):
        (media / name).mkdir()
        write_subtitles(media / name / "a.srt", f"the {name} one")
    bare.index(media)
    shutil.rmtree(media / "lost")
    # Unlike a lack of permission, a link to itself stops even root.
    (media / "looped").rename(media / "elsewhere")
    (media / "looped").symlink_to("looped")
    removal = bare.plan_removal(offline=True)
    assert removal.unreadable == [str(media / "looped/a.srt")]
    bare.remove(removal)
    assert [file.path for file in bare.files()] == removal.unreadable


def test_a_restored_backup_does_not_have_a_later_correction(bare, media, tmp_path):
    bare.index(write_subtitles(media / "talk.srt", "about herons"))
    bare.backup(tmp_path / "backup.sqlite")
    bare.correct("herons", "otters")
    assert bare.search("said:otters")
    bare.close()
    shutil.copy(tmp_path / "backup.sqlite", bare.path / "library.sqlite")
    with hybrid.Library(bare.path, skip=MODELS) as restored:
        assert (len(restored.search("said:herons")), restored.search("said:otters")) == (1, [])


def test_a_correction_changes_only_whole_words(bare, media):
    bare.index(write_subtitles(media / "talk.srt", "Adam saw the dam's damage, (dam) and dam-busters"))
    assert bare.correct("dam", "weir") == 2
    assert " ".join(word.text for word in bare.transcript(1)) == "Adam saw the weir's damage, (weir) and dam-busters"
