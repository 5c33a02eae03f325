"""Timelines that link to the original files."""

import re
from fractions import Fraction
from pathlib import Path

import opentimelineio as otio
from opentimelineio.opentime import RationalTime, TimeRange

from hybrid.base.errors import HybridError
from hybrid.exporting.clips import Cut, usual_rate
from hybrid.exporting.final_cut import final_cut_xml
from hybrid.exporting.timecode import drops_frames, first_frame, source_range, timecode_rate
from hybrid.formats.textfiles import printable


def write_timeline(cuts: list[Cut], name: str, path: Path) -> None:
    """OpenTimelineIO, Final Cut 7 XML or a CMX 3600 EDL, by the path's extension."""
    text_of = {".otio": _otio, ".xml": final_cut_xml, ".edl": _edl}[path.suffix.lower()]
    path.write_text(text_of(cuts, name, timecode_rate(usual_rate(cuts))), encoding="utf-8")


def _otio(cuts: list[Cut], name: str, rate: float) -> str:
    timeline = otio.schema.Timeline(name, global_start_time=RationalTime(0, rate))
    for track_kind, letter in ((otio.schema.TrackKind.Video, "V"), (otio.schema.TrackKind.Audio, "A")):
        if any(present := [file.info.has_sound if letter == "A" else file.info.kind != "audio" for _, file in cuts]):
            timeline.tracks.append(track := otio.schema.Track(f"{letter}1", kind=track_kind))
            for (clip, file), there in zip(cuts, present, strict=True):
                own = float(Fraction(file.info.frame_rate or rate))
                used = source_range((clip, file), own)
                whole = TimeRange(
                    RationalTime(first_frame(file, own), own),
                    RationalTime(round(max(file.info.duration, clip.end) * own), own),
                )
                media = otio.schema.ExternalReference(Path(clip.path).as_uri(), whole)
                media.name = printable(Path(clip.path).name)
                track.append(
                    otio.schema.Clip(media.name, media, used) if there else otio.schema.Gap(duration=used.duration)
                )
    return str(timeline.to_json_string())


def _edl(cuts: list[Cut], name: str, rate: float) -> str:
    """Written here, since the adapter marks every 29.97 list drop-frame whatever its sources use."""
    if len(cuts) > 999:
        raise HybridError("An EDL holds at most 999 events. Export fewer, or use .otio or .xml.")

    def stamps(span: TimeRange, drop: bool) -> str:
        return " ".join(
            otio.opentime.to_timecode(time, rate, drop) for time in (span.start_time, span.end_time_exclusive())
        )

    record_drops, position = drops_frames(cuts[0][1], rate), RationalTime(0, rate)
    lines = [f"TITLE: {name}", f"FCM: {'DROP' if record_drops else 'NON-DROP'} FRAME"]
    for number, (clip, file) in enumerate(cuts, 1):
        source = source_range((clip, file), rate)
        reel = re.sub(r"[^A-Z0-9]", "", Path(clip.path).stem.upper())[:4] + f"{file.id % 10_000:04}"
        tracks = "AA" if file.info.kind == "audio" else "AA/V" if file.info.has_sound else "V"
        times = (
            f"{stamps(source, drops_frames(file, rate))} {stamps(TimeRange(position, source.duration), record_drops)}"
        )
        lines += [
            "",
            f"{number:03}  {reel:<8} {tracks:<5} C        {times}",
            f"* FROM CLIP NAME: {printable(Path(clip.path).name)}",
            f"* FROM CLIP: {printable(clip.path)}",
        ]
        position += source.duration
    return "\n".join(lines) + "\n"
