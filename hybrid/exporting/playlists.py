"""Playlists for mpv, in its EDL syntax, that link to the original files."""

import io
import os
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import av
import numpy as np
from av.format import Flags
from PIL import Image

from hybrid.exporting.clips import Cut, CutFailed
from hybrid.media.container import Media

_PICTURE_STREAM, _SOUND_STREAM = b"!delay_open,media_type=video", b"!delay_open,media_type=audio"
_CAPTURE_FORMATS = ("mpegts", "mpeg")
_ROUNDING = 0.001  # seconds; containers round their times by less


class Entry(NamedTuple):
    """What mpv is to play for a cut. `start` is a raw timestamp, which is how it reads an EDL's times."""

    cut: Cut
    path: str
    start: float
    length: float
    track: int = 1
    is_only_track: bool = True


def check_entry(cut: Cut, seamless: bool) -> None:
    if not seamless and ("\n" in cut.path or "\r" in cut.path):
        raise CutFailed(cut, "an .m3u cannot hold a name with a line break, as .mpv.edl can")
    # One missing file stops a whole seamless film, and where a capture's clock starts cannot be guessed.
    if not cut.streams.online and (seamless or cut.file.info.format in _CAPTURE_FORMATS):
        raise CutFailed(cut, "it is offline")


def linked_entry(cut: Cut) -> Entry | None:
    """None where no timestamp would lead mpv to the cut's first frame."""
    start, end = cut.streams.origin + cut.start, cut.streams.origin + cut.end
    if cut.streams.online and cut.file.info.kind != "image":
        with Media(cut.path) as media:
            if media.container.format.flags & Flags.no_timestamps.value:
                return None
            if media.may_jump:
                if (sought := _timestamp_in_capture(media, start, end, cut.path)) is None:
                    return None
                start = sought
    return Entry(cut, cut.path, start, end - start, cut.track, len(cut.streams.channels) < 2)


def _timestamp_in_capture(media: Media, start: float, end: float, path: str) -> float | None:
    """A capture has no index: a seek ignores keyframes, and goes astray where the clock jumps. So it is tried."""

    def packets(source: Iterator[Any]) -> list[tuple[Any, ...]]:
        timed = (packet for packet in source if packet is not None and packet.dts is not None)
        read = takewhile(lambda packet: packet.dts * tick < end, timed)
        inside = (packet for packet in read if max(packet.pts or packet.dts, packet.dts) * tick > start - _ROUNDING)
        return [(packet.dts, packet.size, packet.is_keyframe) for packet in inside]

    stream = media.picture_stream() or media.sound_stream()
    tick = float(stream.time_base)
    wanted = packets(media.packets(stream))
    if not wanted or not wanted[0][2]:
        return None
    sought: float = min(start, wanted[0][0] * tick + _ROUNDING)
    with Media(path) as other:
        try:
            other.container.seek(round(sought * av.time_base))
            return sought if packets(other.container.demux(other.container.streams[stream.index])) == wanted else None
        except av.FFmpegError:
            return None


def write_playlist(entries: list[Entry], path: Path, seamless: bool) -> None:
    """One seamless `.edl`, or an `.m3u` with a line for each entry."""
    lines = [b"# mpv EDL v0", *_film(entries)] if seamless else [b"#EXTM3U", *(_url(_film([one])) for one in entries)]
    path.write_bytes(b"\n".join(lines) + b"\n")


def _film(entries: list[Entry]) -> list[bytes]:
    """mpv takes its streams from one of the files, and a stream with a hole loses step. So where the files differ,
    picture and sound are each declared and listed apart, with black and silence in the holes.
    """
    pictured, heard = [entry.cut.has_picture for entry in entries], [entry.cut.has_sound for entry in entries]
    if len(set(pictured)) == len(set(heard)) == 1 and all(entry.is_only_track for entry in entries):
        return [_segment(entry.path, entry.start, entry.length) for entry in entries]
    lines = []
    if any(pictured):
        black = _black()
        lines += [b"!new_stream", _PICTURE_STREAM]
        for entry in entries:
            lines.append(_segment(*(entry[1:3] if entry.cut.has_picture else (black, 0.0)), entry.length))
    if any(heard):
        track = max(entry.track for entry in entries)
        lines += [b"!new_stream", *[b"!no_chapters"] * any(pictured), *[_SOUND_STREAM] * track]
        lines += [b"!track_meta,flags=default", *(_sound_segment(entry, track) for entry in entries)]
    return lines


def _sound_segment(entry: Entry, track: int) -> bytes:
    """mpv plays the same track of every file. Unused tracks in front move an earlier one to that place."""
    place = (entry.path, entry.start) if entry.cut.has_sound else (_silence(entry.length), 0.0)
    segment = _segment(*place, entry.length)
    if entry.track == track:
        return segment
    moved = [*[_SOUND_STREAM] * (track - entry.track), segment, b"!new_stream", *[_SOUND_STREAM] * entry.track, segment]
    return _segment(_url(moved), 0.0, entry.length)


def _segment(source: str | bytes, start: float, length: float) -> bytes:
    """A path is quoted by its length, so no character in it is syntax."""
    return b"%%%d%%%s,%.6f,%.6f" % (len(raw := os.fsencode(source)), raw, start, length)


def _url(lines: list[bytes]) -> bytes:
    return b"edl://" + b";".join(lines)


def _black() -> str:
    """A whole file inside a URL, as mpv refuses its own generators in a playlist."""
    Image.new("1", (640, 360)).save(picture := io.BytesIO(), "PNG")
    return f"hex://{picture.getvalue().hex()}"


def _silence(seconds: float) -> str:
    rate, block = 8000, 16_000  # FLAC needs a dozen bytes for a silent block
    with av.open(sound := io.BytesIO(), "w", "flac", container_options={"metadata_header_padding": "0"}) as output:
        stream: Any = output.add_stream("flac", rate, layout="mono", options={"frame_size": str(block)})
        frame = av.AudioFrame.from_ndarray(np.zeros((1, block), np.int16), "s16", "mono")
        frame.sample_rate = rate
        for frame.pts in range(0, round(seconds * rate) + block, block):
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
    return f"hex://{sound.getvalue().hex()}"
