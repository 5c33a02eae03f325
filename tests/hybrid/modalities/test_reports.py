"""Situations from other tools' public bug reports, with default options, on the inputs of the public test data."""

import os
import time

import pytest

import hybrid
from tests.made import shots_in


@pytest.fixture
def indexed(data, tmp_path):
    with hybrid.Library(tmp_path / "library") as library:

        def index(folder):
            report = library.index(data / "reports" / folder)
            assert (report.failed, report.partial) == ({}, {})
            return library

        yield index


def names(hits):
    return sorted(os.path.basename(hit.path) for hit in hits)


def test_two_languages(indexed):
    library = indexed("two-languages")
    assert {"en-fr-en.opus", "en-zh-en.opus"} <= {*names(library.search("said:peaceful"))}
    assert "en-zh-en.opus" in names(library.search("said:协会"))
    languages = {os.path.basename(file.path): sorted(file.language.split(", ")) for file in library.files()}
    assert (languages["en-fr-en.opus"], languages["en-zh-en.opus"]) == (["en", "fr"], ["en", "zh"])


def test_the_microphone_on_track_2(indexed, tmp_path):
    library = indexed("microphone-on-track-2")
    [hit] = [hit for hit in library.search("said:peaceful") if hit.path.endswith("stream.mkv")]
    [clip] = hybrid.export(library, [hit], tmp_path / "clips")
    assert "peaceful" in [word.text for word in library.transcript(clip)]


@pytest.mark.parametrize(
    ("folder", "found", "absent"),
    [
        ("telemetry", "peaceful", "shutter"),
        ("signs-track", "peaceful", ""),
        ("translated-subtitles", "peaceful Nacht", ""),
        ("chinese-scripts", "开会", ""),
    ],
)
def test_subtitles_hide_no_speech(indexed, folder, found, absent):
    library = indexed(folder)
    assert all(len(library.search(f"said:{word}")) == 1 for word in found.split())
    assert not any(library.search(f"said:{word}") for word in absent.split())


@pytest.mark.parametrize("folder", ["one-hour-late", "highlighted-words", "subs-folder"])
def test_subtitles_lead_to_the_right_second(indexed, folder, tmp_path):
    library = indexed(folder)
    [hit] = library.search("said:peaceful")
    assert hit.time == pytest.approx(3.9, abs=0.5)
    assert [word.text for word in library.transcript(hit.file)].count("peaceful") == 1
    assert hybrid.export(library, [hit], tmp_path / "clips")


def test_dates_are_local(indexed, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "America/Los_Angeles")
        time.tzset()
        hits = indexed("dates").search("after:2023-12-31 before:2024")
    time.tzset()
    assert len({hit.file for hit in hits}) == 4


def test_a_nas(indexed):
    assert [path[-14:] for file in indexed("nas").files() for path in file.paths] == ["Films/kept.mp4"]


def test_a_tiled_heic(indexed):
    library = indexed("tiled-heic")
    assert [file.info.kind for file in library.files()] == ["image", "image"]
    hits = library.search("looks:shot1_1")
    assert (shots_in(hits), hits[1].score > 0.8) == (["shot1_1", "shot2_1"], True)
