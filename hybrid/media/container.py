"""Opening a media file, and its decoded frames on one clock."""

import contextlib
import math
import os
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice
from typing import Any

import av
from av.format import Flags
from av.stream import Discard, Disposition

from hybrid.errors import MediaError
from hybrid.limits import RECORDING_SECONDS, VIDEO_PIXELS
from hybrid.times import clock, parse_time

# Real containers only: playlists and scripts (hls, dash, concat, sdp) would open other files or URLs.
_FORMATS = (
    "aac,ac3,aiff,amr,asf,au,avi,caf,dv,eac3,flac,flv,gif,h264,hevc,ivf,m4v,matroska,mov,mp3,mpeg,mpegts,"
    "mpegvideo,mxf,nut,ogg,rm,w64,wav,yuv4mpegpipe"
)
_LONGEST_GAP = 10.0
# How far before a wanted time to seek. What an index calls a keyframe may give its first picture much later.
_LEADS = (0.3, 3.0, 30.0, 300.0, RECORDING_SECONDS)


class Media:
    """An open file. Times are presentation times from the file's start, as a player shows them."""

    def __init__(self, path: str) -> None:
        options = {"format_whitelist": _FORMATS, "protocol_whitelist": "file"}
        try:
            self.container: Any = av.open("file:" + os.path.abspath(path), container_options=options)
        except OSError as error:
            raise MediaError(error.strerror or "cannot be read") from None
        except av.FFmpegError:
            raise MediaError("not a recording, or cut off before its index") from None
        self.origin: float = (self.container.start_time or 0) / av.time_base
        self.damage = self._packets_read = self._bytes_reached = 0
        self._path, self._picture_offsets = path, list[float]()
        self._may_jump = bool(self.container.format.flags & Flags.ts_discont.value)

    def __enter__(self) -> "Media":
        return self

    def __exit__(self, *exception: object) -> None:
        self.container.close()

    def picture_stream(self) -> Any:
        """The largest moving picture; cover art is not one."""
        stills = Disposition.attached_pic | Disposition.timed_thumbnails
        streams = [stream for stream in self.container.streams.video if not stream.disposition & stills]
        if streams and not (streams := [stream for stream in streams if stream.codec_context]):
            raise MediaError("its picture is in a format that cannot be decoded")
        best = max(streams, key=lambda stream: (_is_default(stream), _pixels(stream)), default=None)
        if best and _pixels(best) > VIDEO_PIXELS:
            raise MediaError("its picture is past the limit of 8192x8192")
        return best

    def sound_stream(self, track: int | None = None) -> Any:
        streams = [stream for stream in self.container.streams.audio if stream.codec_context]
        if track is None or not streams:
            return max(streams, key=_is_default, default=None)
        if track > len(streams):
            raise MediaError(f"it has no sound track {track}, only {len(streams)}")
        return streams[track - 1]

    def problems(self, stream: Any, reached: float) -> list[str]:
        """What kept `stream` from being read whole, now that reading has ended at `reached`."""
        stated = self._stated_end(stream)
        # A header may simply be wrong, so a short stream counts only where the data breaks off too.
        if stated and reached < stated - 0.5 and (self.damage or self._breaks_off(stream)):
            return [f"cut off at {clock(reached)} of {clock(stated)}"]
        if stream.type == "video" and self._goes_on_in_other_tracks():
            return [f"its picture ends at {clock(reached)}, well before the file does"]
        return ["damaged in places"] if self.damage else []

    def _goes_on_in_other_tracks(self) -> bool:
        """Captures of two channels, joined end to end. PyAV sees only the tracks that a file begins with."""
        unread, a_packet = self.container.size - self._bytes_reached, self._bytes_reached / max(self._packets_read, 1)
        return bool(self.container.format.name == "mpegts" and unread > max(self._bytes_reached / 10, 30 * a_packet))

    def _breaks_off(self, stream: Any) -> bool:
        name = self.container.format.name
        return not name.startswith("mov") or self._packets_read < stream.frames

    def last_packet_end(self, stream: Any) -> float:
        """Where `stream` really ends, found without decoding it."""
        timed = (packet for packet in self._packets(stream) if packet is not None and packet.pts is not None)
        ticks = max((packet.pts + (packet.duration or 0) for packet in timed), default=None)
        end = 0.0 if ticks is None else float(ticks * stream.time_base) - self.origin
        return min(max(end, 0.0), RECORDING_SECONDS)

    def _stated_end(self, stream: Any) -> float | None:
        """Where the file's header says that `stream` ends, if it knows rather than guesses."""
        if self._may_jump or self.container.duration_estimation_method == "bitrate":
            return None
        if self.container.format.name == "avi" and stream.type == "video":
            return float(stream.frames * stream.time_base)
        if stream.duration:
            return float(((stream.start_time or 0) + stream.duration) * stream.time_base) - self.origin
        tagged = parse_time(stream.metadata.get("DURATION", ""))
        return tagged - self.origin if tagged else None

    def frames(self, stream: Any, start: float = 0.0) -> Iterator[tuple[float, float, Any]]:
        """Each frame with its start and end, from one at or before `start`. Damage is counted."""
        if start <= _LEADS[0]:
            return self._timed(stream, self._packets(stream))
        if self._may_jump:
            return self._timed(stream, self._skimmed(stream, start))
        # A decoder may learn from the first packet how to read the rest, as it does for old x264.
        with contextlib.suppress(av.FFmpegError):
            stream.codec_context.decode(next(self._packets(stream)))
        for lead in _LEADS:
            with contextlib.suppress(av.FFmpegError):
                target = int((start - lead + self.origin) / stream.time_base)
                self.container.seek(max(target, stream.start_time or 0), stream=stream)
            first = list(islice(frames := self._timed(stream, self._packets(stream)), 1))
            if lead >= start or (first and first[0][0] <= start):
                break
        return chain(first, frames)

    def _timed(self, stream: Any, packets: Iterator[Any]) -> Iterator[tuple[float, float, Any]]:
        tick, end, latest = float(stream.time_base), 0.0, -1.0
        is_video = stream.type == "video"
        usual_length = float(1 / stream.guessed_rate) if is_video and stream.guessed_rate else 0.04
        # AVI has only decoding times, which run ahead by as many frames as the decoder holds back.
        held_back = stream.codec_context.reorder_depth if is_video and self.container.format.name == "avi" else 0
        for frame in self._decoded(stream, packets):
            stamp = frame.dts if held_back else frame.pts
            time = end if stamp is None else stamp * tick - self.origin - held_back * usual_length
            if is_video:
                time = max(time, 0.0) if time > latest else end
                length = frame.duration * tick or usual_length
            else:
                length = frame.samples / frame.sample_rate
            if time > RECORDING_SECONDS:
                raise MediaError(f"longer than the limit of {RECORDING_SECONDS // 3600} hours")
            latest, end = time, time + length
            yield time, end, frame

    def _decoded(self, stream: Any, packets: Iterator[Any]) -> Iterator[Any]:
        began, decode = False, stream.codec_context.decode
        for packet in packets:
            try:
                frames = decode(packet)
            except av.FFmpegError:
                # A capture may begin between keyframes, which is no damage.
                self.damage += began
                continue
            for frame in frames:
                self.damage += began and frame.is_corrupt
                began = True
                yield frame

    def _skimmed(self, stream: Any, start: float) -> Iterator[Any]:
        """Packets from two keyframes before `start`, for formats that have no index and whose times may repeat."""
        target, packets = int((start + self.origin) / stream.time_base), self._packets(stream)
        earlier: list[Any] = []
        recent: list[Any] = []
        for packet in packets:
            if packet is not None and packet.is_keyframe:
                earlier, recent = recent, []
            recent.append(packet)
            if packet is None or (packet.dts or 0) >= target:
                break
        return chain(earlier, recent, packets)

    def _packets(self, stream: Any) -> Iterator[Any]:
        """Packets with jumps in their times closed up, then None to drain the decoder."""
        for other in self.container.streams:
            other.discard = Discard.default if other.index == stream.index else Discard.all
        offset, expected = 0, None
        try:
            for packet in self.container.demux(stream):
                if not packet.size:
                    continue
                self._packets_read += 1
                self._bytes_reached = packet.pos or self._bytes_reached
                if self._may_jump and packet.dts is not None:
                    drift = 0 if expected is None else packet.dts + offset - expected
                    if not -0.5 < drift * stream.time_base < _LONGEST_GAP:
                        offset = self._offset_after_jump(stream, offset - drift)
                    packet.dts += offset
                    packet.pts = None if packet.pts is None else packet.pts + offset
                    expected = packet.dts + (packet.duration or 0)
                yield packet
        except av.FFmpegError:
            self.damage += 1
        yield None

    def _offset_after_jump(self, stream: Any, seamless: int) -> int:
        """The picture goes on seamlessly. Sound moves as the picture did, or each jump would put it out of step."""
        seconds = float(seamless * stream.time_base)
        if stream.type == "video":
            self._picture_offsets.append(seconds)
            return seamless
        nearest = min(self._every_picture_offset, key=lambda offset: abs(offset - seconds), default=math.inf)
        return round(nearest / stream.time_base) if abs(nearest - seconds) < _LONGEST_GAP else seamless

    @cached_property
    def _every_picture_offset(self) -> list[float]:
        with Media(self._path) as other:
            if picture := other.picture_stream():
                other.last_packet_end(picture)
            return other._picture_offsets


def _pixels(stream: Any) -> int:
    return int(stream.codec_context.width * stream.codec_context.height)


def _is_default(stream: Any) -> bool:
    return bool(stream.disposition & Disposition.default)
