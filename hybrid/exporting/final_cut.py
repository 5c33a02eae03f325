"""Final Cut 7 XML, which Premiere and Resolve also import.

Written here, since OpenTimelineIO's adapter gives no picture size, leaves the sound's clips empty, and miscounts
a sequence of mixed rates.
"""

from collections import defaultdict
from fractions import Fraction
from pathlib import Path

from hybrid.exporting.clips import Cut, largest_picture
from hybrid.exporting.sources import Streams
from hybrid.exporting.timecode import drops_frames, file_rate, first_frame, sequence_rate, timecode
from hybrid.exporting.xml_text import Tree, xml_document

# The format names a pixel shape rather than stating it. Each name's stored heights, and its pixels' width.
_PIXEL_SHAPES = (
    ("NTSC-601", False, (480, 486), 0.9),
    ("NTSC-601", True, (480, 486), 1.2),
    ("PAL-601", False, (576,), 1.08),
    ("PAL-601", True, (576,), 1.44),
    ("HD-(960x720)", False, (720,), 4 / 3),
    ("HD-(1280x1080)", False, (1080,), 3 / 2),
    ("HD-(1440x1080)", False, (1080,), 4 / 3),
)
_SHAPE_TOLERANCE = 0.02  # covers both conventions for standard definition, such as 8:9 and 10:11


def final_cut_xml(cuts: list[Cut], name: str) -> str:
    """Every clip is counted at the sequence's rate, as Premiere writes them; each file states its own."""
    rate, position = sequence_rate(cuts, 120), 0
    tracks: dict[tuple[str, int], list[Tree]] = defaultdict(list)
    for number, cut in enumerate(cuts, 1):
        first, count = round(cut.start * rate), cut.frame_count(rate)
        # A track of the sequence holds one channel. Each item is its kind, its track, and its track in the file.
        items = [("video", 1, 1)] * cut.has_picture + [("audio", *pair) for pair in enumerate(cut.channels, 1)]
        markers = [{"name": cut.marker, "comment": cut.marker, "in": first, "out": -1}] * bool(cut.note)
        links = [
            {
                "linkclipref": f"{kind}-{number}-{track}",
                "mediatype": kind,
                "trackindex": track,
                "clipindex": len(tracks[kind, track]) + 1,
            }
            | ({"groupindex": 1} if kind == "audio" and len(cut.channels) == 2 else {})  # a stereo pair
            for kind, track, _ in items
        ]
        for kind, track, source_track in items:
            tracks[kind, track].append(
                {
                    "@id": f"{kind}-{number}-{track}",
                    "name": cut.name,
                    "duration": max(round(cut.duration * rate), first + count),
                    "rate": _rate(rate),
                    "start": position,
                    "end": position + count,
                    "in": first,
                    "out": first + count,
                    **(_pixel_shape(cut.streams) if kind == "video" else {}),
                    "file": {"@id": f"file-{cut.file.id}"},
                    "sourcetrack": {"mediatype": kind, "trackindex": source_track},
                    "marker": markers * ((kind, track) == items[0][:2]),
                    "link": links,
                }
            )
        position += count
    picture = tracks["video", 1]
    sound = [items for (kind, _), items in tracks.items() if kind == "audio"]
    # A file is described where it first appears, and only named after that.
    most_channels_last = sorted(cuts, key=lambda cut: cut.streams.channels)
    undescribed = {f"file-{cut.file.id}": _file(cut, rate) for cut in most_channels_last}
    for track_items in (picture, *sound):
        for item in track_items:
            item["file"] |= undescribed.pop(item["file"]["@id"], {})
    sequence = {
        "@id": "sequence",
        "name": name,
        "duration": position,
        "rate": _rate(rate),
        "timecode": _timecode(0, rate, drops_frames(cuts[0], rate)),
        "media": {
            "video": {"format": _picture(largest_picture(cuts).streams, rate), "track": {"clipitem": picture}},
            "audio": {"track": [{"clipitem": items} for items in sound or [[]]]},
        },
    }
    return xml_document("xmeml", {"@version": 4, "sequence": sequence})


def _rate(rate: Fraction) -> Tree:
    return {"timebase": round(rate), "ntsc": rate.denominator != 1}


def _timecode(frame: int, rate: Fraction, drop: bool) -> Tree:
    stamp = timecode(frame, rate, drop)
    return {"rate": _rate(rate), "string": stamp, "frame": frame, "displayformat": "DF" if drop else "NDF"}


def _pixel_shape(streams: Streams) -> Tree:
    for name, anamorphic, heights, aspect in () if streams.on_its_side else _PIXEL_SHAPES:
        if streams.height in heights and abs(streams.pixel_aspect / aspect - 1) < _SHAPE_TOLERANCE:
            return {"anamorphic": anamorphic, "pixelaspectratio": name}
    return {"anamorphic": False, "pixelaspectratio": "square"}


def _picture(streams: Streams, rate: Fraction) -> Tree:
    """As stored if its pixel shape has a name; else as shown. An editor turns a picture upright by itself."""
    shape = _pixel_shape(streams)
    width, height = streams.shown_size if shape["pixelaspectratio"] == "square" else (streams.width, streams.height)
    return {"samplecharacteristics": {"rate": _rate(rate), "width": width or 1920, "height": height or 1080, **shape}}


def _sound(streams: Streams) -> list[Tree]:
    tracks, before = [], 0
    for count in streams.channels:
        labels = ("left", "right") if count == 2 else ("discrete",) * count
        channels = [{"sourcechannel": at, "channellabel": label} for at, label in enumerate(labels, before + 1)]
        layout = {1: {"layout": "mono"}, 2: {"layout": "stereo"}}.get(count, {})
        tracks.append({"channelcount": count, **layout, "audiochannel": channels})
        before += count
    return tracks


def _file(cut: Cut, sequence: Fraction) -> Tree:
    rate = file_rate(cut, sequence)
    return {
        "name": cut.name,
        "pathurl": Path(cut.path).as_uri(),
        "rate": _rate(rate),
        "duration": round(cut.duration * rate),
        "timecode": _timecode(first_frame(cut, rate), rate, drops_frames(cut, rate)),
        "media": {"video": [_picture(cut.streams, rate)] * cut.has_picture, "audio": _sound(cut.streams)},
    }
