"""OpenTimelineIO's own format."""

from fractions import Fraction
from pathlib import Path
from typing import Any

from opentimelineio import schema
from opentimelineio.opentime import RationalTime, TimeRange

from hybrid.exporting.clips import Cut
from hybrid.exporting.timecode import file_rate, first_frame, sequence_rate, source_frame


def otio_json(cuts: list[Cut], name: str) -> str:
    rate = sequence_rate(cuts, 120)
    timeline = schema.Timeline(name, global_start_time=RationalTime(0, float(rate)))
    for kind in (schema.TrackKind.Video, schema.TrackKind.Audio):
        is_sound = kind == schema.TrackKind.Audio
        if any(present := [cut.has_sound if is_sound else cut.has_picture for cut in cuts]):
            timeline.tracks.append(track := schema.Track(f"{kind[0]}1", kind=kind))
            for cut, there in zip(cuts, present, strict=True):
                clip = _clip(cut, file_rate(cut, rate), is_sound)
                track.append(clip if there else schema.Gap(duration=clip.duration()))
    return str(timeline.to_json_string())


def _clip(cut: Cut, rate: Fraction, is_sound: bool) -> Any:
    def frames(first: int, count: int) -> TimeRange:
        return TimeRange(RationalTime(first, float(rate)), RationalTime(count, float(rate)))

    whole = frames(first_frame(cut, rate), round(cut.duration * rate))
    media = schema.ExternalReference(Path(cut.path).as_uri(), whole)
    media.name = cut.name
    clip = schema.Clip(cut.name, media, frames(source_frame(cut, rate), cut.frame_count(rate)))
    if cut.note and is_sound != cut.has_picture:
        clip.markers.append(schema.Marker(cut.marker, frames(source_frame(cut, rate), 0)))
    if is_sound:  # the format has no field for a choice of track
        clip.metadata["hybrid"] = {"track": cut.track, "channels": list(cut.channels)}
    return clip
