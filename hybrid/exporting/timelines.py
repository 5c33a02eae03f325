"""Timelines and playlists that link to the original files."""

import os
import re
from fractions import Fraction
from pathlib import Path

import opentimelineio as otio
from opentimelineio.opentime import RationalTime, TimeRange

from hybrid.errors import HybridError
from hybrid.exporting.clips import Cut, usual_rate
from hybrid.library.files import File
from hybrid.textfiles import printable

_TIMECODE_RATES = (24000 / 1001, 24.0, 25.0, 30000 / 1001, 30.0, 48.0, 50.0, 60000 / 1001, 60.0)


def _timecode_rate(rate: Fraction) -> float:
    return min(_TIMECODE_RATES, key=lambda standard: abs(standard - rate))


def _first_frame(file: File, rate: float) -> int:
    """The file's own start timecode as a count of frames at `rate`."""
    own = _timecode_rate(Fraction(file.info.frame_rate or 25))
    try:
        start = otio.opentime.from_timecode(file.info.timecode, own) if file.info.timecode else RationalTime(0, own)
    except ValueError:
        return 0
    # Timecode counts nominal seconds, so 01:00:00:00 stays that at another rate.
    return round(float(start.value) * round(rate) / round(own))


def _source_range(cut: Cut, rate: float) -> TimeRange:
    clip, file = cut
    first, count = _first_frame(file, rate) + round(clip.start * rate), max(round((clip.end - clip.start) * rate), 1)
    return TimeRange(RationalTime(first, rate), RationalTime(count, rate))


def write_timeline(cuts: list[Cut], name: str, path: Path) -> None:
    """OpenTimelineIO, Final Cut 7 XML or a CMX 3600 EDL, by the path's extension."""
    rate, kind = _timecode_rate(usual_rate(cuts)), path.suffix.lower()
    if kind == ".edl":
        path.write_text(_edl(cuts, name, rate), encoding="utf-8")
        return
    timeline = otio.schema.Timeline(name, global_start_time=RationalTime(0, rate))
    for track_kind, letter in ((otio.schema.TrackKind.Video, "V"), (otio.schema.TrackKind.Audio, "A")):
        if any(present := [file.info.has_sound if letter == "A" else file.info.kind != "audio" for _, file in cuts]):
            timeline.tracks.append(track := otio.schema.Track(f"{letter}1", kind=track_kind))
            for (clip, file), there in zip(cuts, present, strict=True):
                exact = Fraction(file.info.frame_rate or rate)
                own = float(exact) if kind == ".otio" else _timecode_rate(exact)
                used = _source_range((clip, file), own)
                whole = TimeRange(
                    RationalTime(_first_frame(file, own), own),
                    RationalTime(round(max(file.info.duration, clip.end) * own), own),
                )
                media = otio.schema.ExternalReference(Path(clip.path).as_uri(), whole)
                media.name = printable(Path(clip.path).name)
                track.append(
                    otio.schema.Clip(media.name, media, used) if there else otio.schema.Gap(duration=used.duration)
                )
    path.write_text(
        otio.adapters.write_to_string(timeline, "otio_json" if kind == ".otio" else "fcp_xml"), encoding="utf-8"
    )


def _edl(cuts: list[Cut], name: str, rate: float) -> str:
    """Written here, since the adapter marks every 29.97 list drop-frame whatever its sources use."""
    if len(cuts) > 999:
        raise HybridError("An EDL holds at most 999 events. Export fewer, or use .otio or .xml.")
    may_drop = round(rate) in (30, 60) and rate != round(rate)

    def drops(file: File) -> bool:
        return may_drop and (";" in file.info.timecode or not file.info.timecode)

    def stamps(span: TimeRange, drop: bool) -> str:
        return " ".join(
            otio.opentime.to_timecode(time, rate, drop) for time in (span.start_time, span.end_time_exclusive())
        )

    record_drops, position = drops(cuts[0][1]), RationalTime(0, rate)
    lines = [f"TITLE: {name}", f"FCM: {'DROP' if record_drops else 'NON-DROP'} FRAME"]
    for number, (clip, file) in enumerate(cuts, 1):
        source = _source_range((clip, file), rate)
        reel = re.sub(r"[^A-Z0-9]", "", Path(clip.path).stem.upper())[:4] + f"{file.id % 10_000:04}"
        tracks = "AA" if file.info.kind == "audio" else "AA/V" if file.info.has_sound else "V"
        times = f"{stamps(source, drops(file))} {stamps(TimeRange(position, source.duration), record_drops)}"
        lines += [
            "",
            f"{number:03}  {reel:<8} {tracks:<5} C        {times}",
            f"* FROM CLIP NAME: {printable(Path(clip.path).name)}",
            f"* FROM CLIP: {printable(clip.path)}",
        ]
        position += source.duration
    return "\n".join(lines) + "\n"


def write_playlist(cuts: list[Cut], name: str, path: Path) -> None:
    """For mpv: one seamless `.edl`, or an `.m3u` with an entry for each clip."""
    # A path is quoted by its length, so no character in it is syntax.
    segments = [
        b"%%%d%%%s,%.6f,%.6f" % (len(raw := os.fsencode(clip.path)), raw, clip.start, clip.end - clip.start)
        for clip, _ in cuts
    ]
    if path.suffix.lower() == ".edl":
        path.write_bytes(b"\n".join([b"# mpv EDL v0", *segments, b""]))
    elif any(b"\n" in segment or b"\r" in segment for segment in segments):
        raise HybridError("An .m3u cannot hold a file name with a line break. Export as .mpv.edl.")
    else:
        path.write_bytes(b"\n".join([b"#EXTM3U", *(b"edl://" + segment for segment in segments), b""]))
