"""A stream's decoded frames, each with the times at which a player shows it."""

import contextlib
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import av

from hybrid.base.limits import RECORDING_SECONDS
from hybrid.media.container import Media, check_length

# How far before a wanted time to seek. What an index calls a keyframe may give its first picture much later.
_LEADS = (0.3, 3.0, 30.0, 300.0, RECORDING_SECONDS)


def timed_frames(media: Media, stream: Any, start: float = 0.0) -> Iterator[tuple[float, float, Any]]:
    """Each frame with its start and end, from one at or before `start`. Damage is counted."""
    if start <= _LEADS[0]:
        return timed(media, stream, media.packets(stream))
    if media.may_jump:
        return timed(media, stream, _skimmed(media, stream, start))
    # A decoder may learn from the first packet how to read the rest, as it does for old x264.
    with contextlib.suppress(av.FFmpegError):
        stream.codec_context.decode(next(media.packets(stream)))
    for lead in _LEADS:
        with contextlib.suppress(av.FFmpegError):
            target = int((start - lead + media.origin) / stream.time_base)
            media.container.seek(max(target, stream.start_time or 0), stream=stream)
        first = list(islice(frames := timed(media, stream, media.packets(stream)), 1))
        if lead >= start or (first and first[0][0] <= start):
            break
    return chain(first, frames)


def timed(media: Media, stream: Any, packets: Iterator[Any]) -> Iterator[tuple[float, float, Any]]:
    """The frames of some packets, each with its start and end."""
    tick, end, latest = float(stream.time_base), 0.0, -1.0
    is_video = stream.type == "video"
    frame_length = float(1 / stream.guessed_rate) if is_video and stream.guessed_rate else 0.04
    # AVI has only decoding times, which run ahead by as many frames as the decoder holds back.
    held_back = stream.codec_context.reorder_depth if is_video and media.container.format.name == "avi" else 0
    for frame in _decoded(media, stream, packets):
        stamp = frame.dts if held_back else frame.pts
        time = end if stamp is None else stamp * tick - media.origin - held_back * frame_length
        if is_video:
            time = max(time, 0.0) if time > latest else end
            length = frame.duration * tick or frame_length
        else:
            length = frame.samples / frame.sample_rate
        check_length(time)
        latest, end = time, time + length
        yield time, end, frame


def _decoded(media: Media, stream: Any, packets: Iterator[Any]) -> Iterator[Any]:
    began, decode = False, stream.codec_context.decode
    for packet in packets:
        try:
            frames = decode(packet)
        except av.FFmpegError:
            # A capture may begin between keyframes, which is no damage.
            media.damage += began
            continue
        for frame in frames:
            media.damage += began and frame.is_corrupt
            began = True
            yield frame


def _skimmed(media: Media, stream: Any, start: float) -> Iterator[Any]:
    """Packets from two keyframes before `start`, for formats that have no index and whose times may repeat."""
    target, packets = int((start + media.origin) / stream.time_base), media.packets(stream)
    earlier: list[Any] = []
    recent: list[Any] = []
    for packet in packets:
        if packet is not None and packet.is_keyframe:
            earlier, recent = recent, []
        recent.append(packet)
        if packet is None or (packet.dts or 0) >= target:
            break
    return chain(earlier, recent, packets)
