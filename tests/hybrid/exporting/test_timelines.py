"""What an editing program is told about each file."""

import random
import re
from fractions import Fraction
from xml.etree import ElementTree

import opentimelineio as otio
import pytest

import hybrid
from hybrid.exporting.timecode import timecode
from tests.hybrid.exporting.reading import tone
from tests.made import numbered, write_video

NTSC = Fraction(30000, 1001)


def exported(library, moments, path):
    [path] = hybrid.export(library, moments, path)
    if path.suffix == ".xml":
        otio.adapters.read_from_file(str(path))
    return ElementTree.parse(path) if path.suffix.endswith("xml") else path.read_text("utf-8")


def stamped(label):
    return lambda output: output.metadata.update(timecode=label)


def test_timecode_agrees_with_opentimelineios():
    chance = random.Random(1)
    for rate, drop in ((NTSC, True), (NTSC, False), (2 * NTSC, True), (Fraction(25), False)):
        for frame in (*chance.sample(range(2_000_000), 500), *range(1790, 1810), *range(17975, 17990)):
            time = otio.opentime.RationalTime(frame, float(rate))
            assert timecode(frame, rate, drop) == otio.opentime.to_timecode(time, float(rate), drop)


@pytest.mark.parametrize(
    ("size", "aspect", "turn", "expected"),
    [
        ((160, 96), 1, 90, ["96", "160", "FALSE", "square"]),
        ((160, 96), 1, 180, ["160", "96", "FALSE", "square"]),
        ((160, 96), 2, 0, ["320", "96", "FALSE", "square"]),
        ((720, 576), Fraction(64, 45), 0, ["720", "576", "TRUE", "PAL-601"]),
        ((720, 480), Fraction(8, 9), 0, ["720", "480", "FALSE", "NTSC-601"]),
        ((1440, 1080), Fraction(4, 3), 0, ["1440", "1080", "FALSE", "HD-(1440x1080)"]),
    ],
)
def test_rotation_and_pixel_shape(tmp_path, indexed, size, aspect, turn, expected):
    def prepare(output):
        output.streams.video[0].codec_context.sample_aspect_ratio = Fraction(aspect)
        output.streams.video[0].set_display_rotation(turn)

    write_video(tmp_path / "a.mov", numbered(2, size=size), prepare=prepare)
    library, moment = indexed()
    pictures = exported(library, [moment("a.mov")], tmp_path / "a.xml").iter("samplecharacteristics")
    facts = ("width", "height", "anamorphic", "pixelaspectratio")
    assert [[picture.findtext(fact) for fact in facts] for picture in pictures] == [expected] * 2
    for shape in exported(library, [moment("a.mov")], tmp_path / "a.fcpxml").iter("format"):
        shown = Fraction(int(shape.get("width")) * int(shape.get("paspH", 1)), int(shape.get("paspV", 1)))
        assert (shown, int(shape.get("height"))) == (size[::-1] if turn == 90 else (size[0] * aspect, size[1]))


@pytest.mark.parametrize(
    ("rate", "own", "sequence", "listed"),
    [(120, 120, 120, 60), (4 * NTSC, 120, 120, 2 * NTSC), (100, 100, 100, 50), (240, 240, 120, 60), (15, 15, 30, 30)],
)
def test_unusual_rates(tmp_path, indexed, rate, own, sequence, listed):
    write_video(tmp_path / "a.mov", numbered(2 * own + 2), rate, prepare=stamped("01:00:00:00"))
    library, moment = indexed()
    moments = [moment("a.mov", float(own / rate), float(2 * own / rate))]
    tree = exported(library, moments, tmp_path / "a.xml")
    places = ("sequence/rate/timebase", ".//in", ".//out", ".//file/rate/timebase", ".//file/timecode/frame")
    assert [int(tree.findtext(place)) for place in places] == [sequence, sequence, 2 * sequence, own, 3600 * own]
    assert tree.findtext(".//file/rate/ntsc") == str(rate != own).upper()
    clip = exported(library, moments, tmp_path / "a.fcpxml").find(".//asset-clip")
    assert [Fraction(clip.get(name)[:-1]) * rate for name in ("start", "duration")] == [3601 * own, own]
    text = exported(library, moments, tmp_path / "a.edl")
    assert "01:00:01:00 01:00:02:00 00:00:00:00 00:00:01:00" in text
    assert otio.adapters.read_from_string(text, "cmx_3600", rate=float(listed)).duration().value == round(listed)


def test_every_channel_of_the_moments_track(tmp_path, indexed):
    write_video(tmp_path / "screen.mov", numbered(25), sounds=[tone(pitch, 1, 2) for pitch in (300, 600, 900)])
    write_video(tmp_path / "camera.mov", numbered(25), sounds=[tone(300, 1), tone(600, 1)])
    library, moment = indexed()
    moments = [moment("screen.mov"), moment("screen.mov", track=2), moment("camera.mov"), moment("camera.mov", track=2)]
    tree = exported(library, moments, tmp_path / "a.xml")
    tracks = tree.findall("sequence/media/audio/track")
    assert [[index.text for index in track.findall("*/sourcetrack/trackindex")] for track in tracks] == [
        list("1312"),
        list("242"),
    ]
    assert [count.text for count in tree.iter("channelcount")] == list("22211")
    for link in tree.iter("link"):
        kind, track, place = (link.findtext(name) for name in ("mediatype", "trackindex", "clipindex"))
        assert tree.find(f"sequence/media/{kind}/track[{track}]/clipitem[{place}]").get("id") == link[0].text
    clips = exported(library, moments, tmp_path / "a.fcpxml").iter("asset-clip")
    assert [[one.get("srcCh") for one in clip if one.get("active") != "0"] for clip in clips] == [
        ["1, 2"],
        ["3, 4"],
        [],
        ["2"],
    ]
    [path] = written = hybrid.export(library, [*moments, moment("screen.mov", track=3)], tmp_path / "a.edl")
    assert re.findall(r"(?m)(?<=^.{14})\S+(?= +C )|^AUD.*", path.read_text("utf-8")) == [
        "AA/V",
        "V",
        "AUD  3    4",
        "AA/V",
        "A2/V",
    ]
    assert [skipped.number for skipped in written.skipped] == [5]
    assert len(otio.adapters.read_from_file(str(path), rate=25).video_tracks()[0].find_clips()) == 4


def test_an_fcm_line_comes_wherever_the_mode_changes(tmp_path, indexed):
    write_video(tmp_path / "drop.mov", numbered(40), NTSC, prepare=stamped("01:00:00;00"))
    write_video(tmp_path / "plain.mov", numbered(40, 50), NTSC, prepare=stamped("02:00:00:00"))
    library, moment = indexed()
    text = exported(library, [moment(f"{name}.mov") for name in ("drop", "plain", "plain", "drop")], tmp_path / "a.edl")
    assert re.findall(r"FCM: \S+|(?<= C {8})\S+", text) == [
        *("FCM: DROP", "01:00:00;00", "FCM: NON-DROP", "02:00:00:00", "02:00:00:00", "FCM: DROP", "01:00:00;00")
    ]
    assert otio.adapters.read_from_string(text, "cmx_3600", rate=float(NTSC)).duration().value == 120


@pytest.mark.parametrize("form", ["xml", "fcpxml"])
def test_no_name_makes_the_xml_malformed(tmp_path, indexed, form):
    write_video(tmp_path / (name := "a\ufffe\uffff<&'.mov"), numbered(25))
    library, moment = indexed()
    tree = exported(library, [moment(name)], tmp_path / f"\uffff.{form}")
    assert "a\ufffd\ufffd<&'.mov" in (tree.findtext(".//file/name") or tree.find(".//asset").get("name"))
