"""Names for a file's picture, sound and subtitles, which outlast new tags and a new container."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import av

from hybrid.media.container import Media

_TRIES_FOR_A_FRAME = 64


def stream_names(path: str, alive: Callable[[], None]) -> dict[str, str | float]:
    """`picture`, `sound` and `text`, each empty if there is none; the picture's `turn`; and the `start` in seconds."""
    with Media(path, alive) as media:
        picture, streams = media.picture_stream(), media.container.streams
        sounds = [stream for stream in streams.audio if stream.codec_context]
        groups = {"picture": [picture] if picture else [], "sound": sounds, "text": list(streams.subtitles)}
        every = [stream for group in groups.values() for stream in group]
        digests = {stream.index: hashlib.sha256() for stream in every}
        payloads = {stream.index: payload_reader(stream) for stream in every}
        leader, start, turn, tries = picture or sounds[0], None, None, 0
        with suppress(av.FFmpegError):  # analysis will report the damage
            for packet in media.demux(every):
                index = packet.stream_index
                for payload in payloads[index](packet):
                    digests[index].update(payload)
                if index == leader.index and start is None and packet.pts is not None:
                    start = float(packet.pts * leader.time_base) - media.origin
                if picture and index == picture.index and turn is None and (tries := tries + 1) < _TRIES_FOR_A_FRAME:
                    with suppress(av.FFmpegError):
                        turn = next((frame.rotation for frame in packet.decode()), None)
        names: dict[str, str | float] = {
            group: hashlib.sha256(b"".join(digests[one.index].digest() for one in members)).hexdigest()
            if members
            else ""
            for group, members in groups.items()
        }
        return names | {"turn": turn or 0, "start": start or 0.0}


def payload_reader(stream: Any) -> Callable[[Any], Iterator[Any]]:
    """A function that gives a packet's payload, which is the same in every container."""
    context = stream.codec_context
    codec, header = (context.codec.canonical_name, context.extradata or b"") if context else ("", b"")
    if codec in ("h264", "hevc"):
        # MP4 and Matroska put a length before each unit, and transport streams a start code.
        size = (
            (header[4 if codec == "h264" else 21] & 3) + 1
            if header[:1] == b"\1" and len(header) > 6 + 16 * (codec == "hevc")
            else 0
        )
        slices = {first for first in range(256) if (1 <= first & 31 <= 5 if codec == "h264" else first >> 1 < 32)}
        return lambda packet: (unit for unit in _units(packet, size) if unit and unit[0] in slices)
    if codec == "aac":
        return lambda packet: iter([_without_adts_header(bytes(packet))])
    if stream.type == "subtitle":
        return lambda packet: iter([bytes(packet), f"{float((packet.pts or 0) * stream.time_base):.1f}".encode()])
    return lambda packet: iter([packet])


def _units(packet: Any, length_size: int) -> Iterator[bytes | memoryview]:
    if not length_size:
        yield from (unit.rstrip(b"\0") for unit in bytes(packet).split(b"\0\0\1"))
        return
    data, at = memoryview(packet), 0
    while at < len(data):
        end = at + length_size + int.from_bytes(data[at : at + length_size])
        unit, at = data[at + length_size : end], end
        yield unit if unit and unit[-1] else bytes(unit).rstrip(b"\0")


def _without_adts_header(data: bytes) -> bytes:
    has_header = len(data) > 7 and data[0] == 0xFF and data[1] & 0xF6 == 0xF0
    return data[7 if data[1] & 1 else 9 :] if has_header else data
