"""One moment that cannot be cut costs only itself, and every export follows the copy that it is given."""

import subprocess
import sys

import opentimelineio as otio
import pytest

import hybrid
from hybrid.exporting import job
from hybrid.exporting.sources import Source
from tests.hybrid.exporting.reading import numbers, pitches, tone
from tests.made import numbered, sound_of, write_subtitles, write_video


@pytest.fixture
def troubled(tmp_path, indexed):
    for first, name in enumerate(("good.mkv", "gone.mkv", "garbled.mkv", "cut off.mkv")):
        write_video(tmp_path / name, numbered(200, first))
    write_subtitles(tmp_path / "words.srt", "alone")
    library, moment = indexed()
    (tmp_path / "gone.mkv").unlink()
    (tmp_path / "garbled.mkv").write_bytes(b"?" * 999)
    whole = (tmp_path / "cut off.mkv").read_bytes()
    (tmp_path / "cut off.mkv").write_bytes(whole[: len(whole) // 2])
    bad = [moment("gone.mkv"), moment("words.srt"), moment("garbled.mkv"), *[moment("cut off.mkv", 0, 8)] * 2]
    return library, [moment("good.mkv", 0, 0.2), *bad, moment("good.mkv", 1, 1.2)]


@pytest.mark.parametrize("name", ["reel.mp4", "clips"])
def test_the_rest_are_cut(troubled, tmp_path, name):
    library, moments = troubled
    written = hybrid.export(library, moments, tmp_path / "out" / name)
    assert [number for path in written for number in numbers(path)] == [*range(5), *range(25, 30)]
    assert sorted(path for path in (tmp_path / "out").rglob("*") if path.is_file()) == written
    assert [skipped.moment for skipped in written.skipped] == moments[1:-1]
    causes = ("offline", "no picture or sound", *["index"] * 3)
    assert all(cause in str(skipped) for cause, skipped in zip(causes, written.skipped, strict=True))


@pytest.mark.parametrize(
    ("name", "skipped"),
    [
        ("a.xml", [3, 4, 5, 6]),
        ("a.fcpxml", [3, 4, 5, 6]),
        ("a.otio", [3, 4, 5, 6]),
        ("a.edl", [3, 4, 5, 6]),
        ("a.m3u", [3, 4, 5, 6]),
        ("a.mpv.edl", [2, 3, 4, 5, 6]),
        ("a.png", []),
        ("a.html", [2, 4, 5, 6]),
    ],
)
def test_a_link_may_lead_to_a_file_that_is_offline(troubled, tmp_path, name, skipped):
    assert [one.number for one in hybrid.export(*troubled, tmp_path / name).skipped] == skipped


def test_with_nothing_left_it_is_an_error(troubled, tmp_path):
    library, moments = troubled
    with pytest.raises(hybrid.HybridError, match=r"Nothing could be exported.*offline.*index"):
        hybrid.export(library, moments[1:-1], tmp_path / "reel.mp4")
    assert not list(tmp_path.glob("*.mp4"))


def test_the_command_names_what_it_skipped_and_fails(troubled, tmp_path):
    query = ["file:go*", "--no-merge", "-o", str(tmp_path / "a.mp4"), "--library", str(troubled[0].path)]
    done = subprocess.run(
        [sys.executable, "-c", "from tui.cli import main; main()", "export", *query], capture_output=True, text=True
    )
    assert (done.returncode, "gone.mkv at 0:00: it is offline" in done.stderr) == (1, True), done.stderr
    assert len(numbers(tmp_path / "a.mp4")) == 200


def test_every_form_follows_its_source(tmp_path, indexed, monkeypatch):
    write_video(tmp_path / "a.mp4", numbered(100))
    write_video(tmp_path / "changed.mp4", numbered(100, 200))
    library, moment = indexed()
    copy = write_video(tmp_path / "copy.mp4", numbered(125, 475))

    def source_of(file):
        if file.path.endswith("changed.mp4"):
            raise hybrid.HybridError("it changed")
        return Source(str(copy), 1.0)

    monkeypatch.setattr(job, "source_of", source_of)
    written = {}
    for form in ("mp4", "otio", "xml", "fcpxml", "edl", "m3u", "mpv.edl"):
        [written[form]] = paths = hybrid.export(
            library, [moment("changed.mp4"), moment("a.mp4", 2, 3)], tmp_path / f"out.{form}"
        )
        assert [skipped.reason for skipped in paths.skipped] == ["it changed"]
        assert form == "mp4" or "copy.mp4" in paths[0].read_text("utf-8")
    assert numbers(written["mp4"]) == list(range(550, 575))
    assert otio.adapters.read_from_file(str(written["otio"])).find_clips()[0].source_range.start_time.value == 75
    assert ",3.000000,1.000000" in written["m3u"].read_text("utf-8")


def test_a_reel_has_each_moments_own_track(tmp_path, indexed):
    write_video(tmp_path / "a.mkv", numbered(100), sounds=[tone(300), tone(600)])
    library, moment = indexed()
    [reel] = written = hybrid.export(
        library, [moment("a.mkv", 1, 2, track) for track in (2, None, 3, 1)], tmp_path / "reel.mp4"
    )
    assert pitches(sound_of(reel)) == [600, 300, 300]
    assert [skipped.reason for skipped in written.skipped] == ["it has no sound track 3"]
