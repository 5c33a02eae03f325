"""Final Cut 7 XML, which Premiere and Resolve also import.

Written here, since OpenTimelineIO's adapter gives no picture size, leaves the sound's clips empty, and miscounts
a sequence of mixed rates.
"""

from fractions import Fraction
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, indent, tostring

from opentimelineio.opentime import RationalTime, to_timecode

from hybrid.exporting.clips import Cut, frame_count
from hybrid.exporting.timecode import drops_frames, first_frame, timecode_rate
from hybrid.formats.textfiles import printable
from hybrid.store.files import File


def _element(tag: str, content: Any) -> Element:
    """A dict gives children, or with `id` an attribute; a list gives a child for each of its items."""
    element = Element(tag)
    if not isinstance(content, dict):
        element.text = str(content).upper() if isinstance(content, bool) else str(content)
        return element
    for name, value in content.items():
        if name in ("id", "version"):
            element.set(name, value)
        else:
            element.extend(_element(name, item) for item in (value if isinstance(value, list) else [value]))
    return element


def _rate(rate: float) -> dict[str, Any]:
    return {"timebase": round(rate), "ntsc": rate != round(rate)}


def _timecode(frame: int, rate: float, drop: bool) -> dict[str, Any]:
    stamp = to_timecode(RationalTime(frame, rate), rate, drop)
    return {"rate": _rate(rate), "string": stamp, "frame": frame, "displayformat": "DF" if drop else "NDF"}


def _picture(file: File, rate: float) -> dict[str, Any]:
    size = {"width": file.info.width or 1920, "height": file.info.height or 1080}
    return {"samplecharacteristics": {"rate": _rate(rate), **size}}


def _file(cut: Cut, sequence_rate: float) -> dict[str, Any]:
    clip, file = cut
    rate = timecode_rate(Fraction(file.info.frame_rate or sequence_rate))
    return {
        "name": printable(Path(clip.path).name),
        "pathurl": Path(clip.path).as_uri(),
        "rate": _rate(rate),
        "duration": round(max(file.info.duration, clip.end) * rate),
        "timecode": _timecode(first_frame(file, rate), rate, drops_frames(file, rate)),
        "media": {
            "video": [_picture(file, rate)] * (file.info.kind != "audio"),
            "audio": [{}] * file.info.has_sound,
        },
    }


def final_cut_xml(cuts: list[Cut], name: str, rate: float) -> str:
    """Every clip is counted at the sequence's rate, as Premiere writes them; each file states its own."""
    tracks: dict[str, list[dict[str, Any]]] = {"video": [], "audio": []}
    position = 0
    for number, (clip, file) in enumerate(cuts, 1):
        first, count = round(clip.start * rate), frame_count(clip, rate)
        kinds = ["video"] * (file.info.kind != "audio") + ["audio"] * file.info.has_sound
        for kind in kinds:
            item: dict[str, Any] = {
                "id": f"{kind}-{number}",
                "name": printable(Path(clip.path).name),
                "duration": max(round(file.info.duration * rate), first + count),
                "rate": _rate(rate),
                "start": position,
                "end": position + count,
                "in": first,
                "out": first + count,
                "file": {"id": f"file-{file.id}"},
                "sourcetrack": {"mediatype": kind, "trackindex": 1},
                "link": [{"linkclipref": f"{side}-{number}", "mediatype": side} for side in kinds],
            }
            tracks[kind].append(item)
        position += count
    # A file is described where it first appears, and only named after that.
    undescribed = {f"file-{cut[1].id}": _file(cut, rate) for cut in cuts}
    for item in (*tracks["video"], *tracks["audio"]):
        item["file"] |= undescribed.pop(item["file"]["id"], {})
    largest = max((file for _, file in cuts), key=lambda file: (file.info.kind == "video", file.info.width))
    sequence = {
        "id": "sequence",
        "name": name,
        "duration": position,
        "rate": _rate(rate),
        "timecode": _timecode(0, rate, drops_frames(cuts[0][1], rate)),
        "media": {
            "video": {"format": _picture(largest, rate), "track": {"clipitem": tracks["video"]}},
            "audio": {"track": {"clipitem": tracks["audio"]}},
        },
    }
    indent(root := _element("xmeml", {"version": "4", "sequence": sequence}))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE xmeml>\n{tostring(root, "unicode")}\n'
