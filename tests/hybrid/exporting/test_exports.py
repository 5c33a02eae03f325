"""Each export is read back by something other than what wrote it."""

import html.parser
import re
import shutil
import subprocess
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import opentimelineio as otio
import pytest
from PIL import Image

import hybrid
from hybrid import Clip
from tests.hybrid.exporting.reading import numbers
from tests.made import MODELS, SOUND_RATE, beeps, number_in, numbered, sound_of, write_subtitles, write_video

NTSC = Fraction(30000, 1001)


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """File 1 is 25 a second with beeps. File 2 is larger, silent and 29.97, with drop-frame timecode."""
    folder = tmp_path_factory.mktemp("sources")
    write_video(folder / "a <b>,%.mp4", numbered(150), sounds=[beeps(6, 1.4, 4.4)])
    write_subtitles(folder / "a <b>,%.srt", "one", "<script>", "river", seconds=2)
    write_video(
        folder / "b.mov",
        numbered(150, 500, (320, 192)),
        NTSC,
        prepare=lambda output: output.metadata.update(timecode="00:59:59;00"),
    )
    with hybrid.Library(folder / "library", skip=MODELS) as library:
        library.index(folder)
        yield library


def clip(library, file, first, count):
    rate = Fraction(library.file(file).info.frame_rate)
    return Clip(
        library.file(file).path, float(first / rate), float((first + count) / rate), float(first / rate), file=file
    )


def test_clips_are_exact_to_the_frame(sources, tmp_path):
    first, second = hybrid.export(sources, [clip(sources, 1, 37, 10), clip(sources, 2, 61, 7)], tmp_path / "clips")
    assert (numbers(first), numbers(second)) == (list(range(37, 47)), list(range(561, 568)))
    [padded] = hybrid.export(sources, [clip(sources, 1, 3, 10)], tmp_path / "padded.mp4", pad=0.2)
    assert numbers(padded) == list(range(18))


def test_a_reel_of_mixed_sources_keeps_its_sound_in_step(sources, tmp_path):
    moments = [clip(sources, 1, 25, 25), clip(sources, 2, 30, 30), clip(sources, 1, 100, 25)]
    [reel] = hybrid.export(sources, moments, tmp_path / "reel.mp4")
    shown = numbers(reel)
    assert (shown[:25], shown[25], shown[49], shown[50:]) == (list(range(25, 50)), 530, 558, list(range(100, 125)))
    loud = np.flatnonzero(np.abs(sound_of(reel)) > 0.1) / SOUND_RATE
    assert [loud[0], loud[loud > 1][0]] == pytest.approx([0.4, 2.4], abs=0.03)


def test_a_supercut_is_cut_to_the_words(sources, tmp_path):
    [cut] = hybrid.export(sources, sources.search("said:river"), tmp_path / "cut.mp4", words=True)
    assert numbers(cut)[0] == 97


@pytest.mark.parametrize("name", ["cut.otio", "cut.xml", "cut.edl"])
def test_timelines_keep_drop_frame_source_timecode(sources, tmp_path, name):
    [path] = hybrid.export(sources, [clip(sources, 2, 45, 30), clip(sources, 2, 3, 9)], tmp_path / name)
    options = {"rate": float(NTSC)} if name.endswith("edl") else {}
    first, second = otio.adapters.read_from_file(str(path), **options).video_tracks()[0].find_clips()
    assert otio.opentime.to_timecode(first.source_range.start_time, float(NTSC), True) == "01:00:00;15"
    assert (first.duration().value, second.duration().value) == (30, 9)
    assert first.media_reference.target_url.endswith("b.mov")
    if name.endswith("xml"):
        assert ElementTree.parse(path).findtext(".//clipitem/in") == "45"
    if name.endswith("edl"):
        assert "FCM: DROP FRAME" in path.read_text("utf-8")


@pytest.mark.parametrize("name", ["cut.otio", "cut.xml"])
def test_a_timeline_of_mixed_rates_has_its_length_and_its_sound_in_step(sources, tmp_path, name):
    moments = [clip(sources, 1, 25, 50), clip(sources, 2, 30, 30), clip(sources, 1, 100, 25)]
    [path] = hybrid.export(sources, moments, tmp_path / name)
    timeline = otio.adapters.read_from_file(str(path))
    assert timeline.duration().to_seconds() == pytest.approx(4, abs=0.01)
    heard = [
        (one.range_in_parent().start_time, one.source_range.start_time)
        for one in timeline.audio_tracks()[0].find_clips()
    ]
    assert [time.to_seconds() for pair in heard for time in pair] == pytest.approx([0, 1, 3, 4], abs=0.01)
    if name.endswith("xml"):
        sequence = ElementTree.parse(path).find("sequence")
        assert [sequence.findtext(place) for place in ("duration", "media/video/format//width")] == ["100", "320"]
        assert [file.findtext("rate/timebase") for file in sequence.iter("file") if len(file)] == ["25", "30"]


def test_a_playlist_quotes_its_paths_by_length(sources, tmp_path):
    [path] = hybrid.export(sources, [clip(sources, 1, 25, 50)], tmp_path / "list.mpv.edl")
    length, rest = re.fullmatch(rb"# mpv EDL v0\n%(\d+)%(.*)\n", path.read_bytes()).groups()
    assert (rest[: int(length)].decode(), rest[int(length) :]) == (sources.file(1).path, b",1.000000,2.000000")
    if shutil.which("mpv"):
        subprocess.run(
            ["mpv", "--no-config", "--really-quiet", "--no-audio", "--vo=image", "--frames=1", path],
            cwd=tmp_path,
            check=True,
        )
        assert number_in(np.asarray(Image.open(next(tmp_path.glob("*.jpg"))))) == 25


def test_contact_sheets(sources, tmp_path):
    hits, tags = sources.search("said:script"), []
    parser = html.parser.HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(hybrid.export(sources, hits, tmp_path / "sheet.html")[0].read_text("utf-8"))
    assert [attributes["src"][:9] for _, attributes in tags if "src" in attributes] == ["data:vide", "data:text"]
    assert [tag for tag, _ in tags if tag in ("b", "script")] == []
    assert Image.open(hybrid.export(sources, hits * 5, tmp_path / "sheet.png")[0]).size == (1340, 488)


def test_nothing_is_overwritten_without_force_and_a_recording_never(sources, tmp_path):
    (tmp_path / "mine.otio").write_text("mine")
    moments = [clip(sources, 1, 0, 5)]
    with pytest.raises(hybrid.UsageError, match="already exists"):
        hybrid.export(sources, moments, tmp_path / "mine.otio")
    hybrid.export(sources, moments, tmp_path / "mine.otio", force=True)
    assert "Timeline" in (tmp_path / "mine.otio").read_text("utf-8")
    with pytest.raises(hybrid.UsageError, match="never written to"):
        hybrid.export(sources, moments, sources.file(1).path, force=True)
