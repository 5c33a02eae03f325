"""Opening a media file, and reading its packets on one clock."""

import contextlib
import math
import os
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import av
from av.codec.hwaccel import HWAccel
from av.format import Flags
from av.stream import Discard, Disposition

from hybrid.base.errors import MediaError
from hybrid.base.limits import RECORDING_SECONDS, VIDEO_PIXELS
from hybrid.base.records import Problem
from hybrid.base.times import clock, parse_time

# Real containers only: playlists and scripts (hls, dash, concat, sdp) would open other files or URLs.
_FORMATS = (
    "aac,ac3,aiff,amr,asf,au,avi,caf,dv,eac3,flac,flv,gif,h264,hevc,ivf,m4v,matroska,mov,mp3,mpeg,mpegts,"
    "mpegvideo,mxf,nut,ogg,rm,w64,wav,yuv4mpegpipe"
)
# Seconds. FFmpeg's own command takes a longer gap for a jump in the clock too (dts_delta_threshold).
_LONGEST_GAP = 10.0


class Media:
    """An open file. Times are presentation times from the file's start, as a player shows them.

    `alive` is called about once a second while packets are read, so that a long pass can be told from a hang.
    `chip` is a kind of hardware decoder.
    """

    def __init__(self, path: str, alive: Callable[[], None] = lambda: None, chip: str | None = None) -> None:
        options = {"format_whitelist": _FORMATS, "protocol_whitelist": "file"}
        try:
            self.container: Any = av.open(
                "file:" + os.path.abspath(path), container_options=options, hwaccel=HWAccel(chip) if chip else None
            )
        except OSError as error:
            raise MediaError(error.strerror or "cannot be read") from None
        except av.FFmpegError:
            raise MediaError("not a recording, or only the beginning of one") from None
        self.origin: float = (self.container.start_time or 0) / av.time_base
        self.damage = self._packets_read = self._bytes_reached = 0
        self._path, self._picture_offsets = path, list[float]()
        self._alive, self._last_alive = alive, -math.inf
        self._size: int = self.container.size or 0
        self.may_jump = bool(self.container.format.flags & Flags.ts_discont.value)

    def __enter__(self) -> Media:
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
            raise MediaError("its picture is larger than the limit of 8192x8192")
        return best

    def sound_stream(self, track: int | None = None) -> Any:
        streams = [stream for stream in self.container.streams.audio if stream.codec_context]
        if track is None or not streams:
            return max(streams, key=_is_default, default=None)
        if track > len(streams):
            raise MediaError(f"it has no sound track {track}, only {len(streams)}")
        return streams[track - 1]

    def problems(self, stream: Any, reached: float) -> list[Problem]:
        """What kept `stream` from being read whole, now that reading has ended at `reached`."""
        stated = self._stated_end(stream)
        # A header may simply be wrong, so a short stream counts only where the data breaks off too.
        if stated and reached < stated - 0.5 and (self.damage or self._breaks_off(stream)):
            return [Problem("cut off", f"cut off at {clock(reached)} of {clock(stated)}")]
        if stream.type == "video" and self._goes_on_in_other_tracks():
            return [Problem("ends early", f"its picture ends at {clock(reached)}, well before the file does")]
        return [Problem("damaged", "damaged in places")] if self.damage else []

    def _goes_on_in_other_tracks(self) -> bool:
        """Captures of two channels, joined end to end. PyAV sees only the tracks that a file begins with."""
        is_capture = self.container.format.name == "mpegts"
        return is_capture and self._ended_early() and self._read_apart(Media.sound_stream)._ended_early()

    def _read_apart(self, choose: Callable[[Media], Any]) -> Media:
        """This file opened again and read to the end of another stream, for what was noted on the way."""
        with Media(self._path, self._alive) as other:
            if stream := choose(other):
                other.last_packet_end(stream)
        return other

    def _ended_early(self) -> bool:
        unread, a_packet = self._size - self._bytes_reached, self._bytes_reached / max(self._packets_read, 1)
        return bool(unread > max(self._bytes_reached / 10, 30 * a_packet))

    def _breaks_off(self, stream: Any) -> bool:
        name = self.container.format.name
        return not name.startswith("mov") or self._packets_read < stream.frames

    def last_packet_end(self, stream: Any) -> float:
        """Where `stream` really ends, found without decoding it."""
        timed = (packet for packet in self.packets(stream) if packet is not None and packet.pts is not None)
        ticks = max((packet.pts + (packet.duration or 0) for packet in timed), default=None)
        end = 0.0 if ticks is None else float(ticks * stream.time_base) - self.origin
        check_length(end)
        return max(end, 0.0)

    def refuse_if_too_long(self) -> None:
        """A header may be wrong, so one that is past the limit is checked against the packets there."""
        claimed = (self.container.duration or 0) / av.time_base
        # A capture's length is known only once the jumps in its clock are closed up.
        if claimed <= RECORDING_SECONDS or self.container.format.name in ("mpeg", "mpegts"):
            return
        with contextlib.suppress(av.FFmpegError):
            self.container.seek(int((RECORDING_SECONDS + self.origin) * av.time_base))
        with contextlib.suppress(av.FFmpegError):
            for packet in self.demux([*self.container.streams.video, *self.container.streams.audio]):
                if packet.pts is not None:
                    check_length(float((packet.pts + (packet.duration or 0)) * packet.time_base) - self.origin)

    def demux(self, streams: list[Any], discard: Discard = Discard.default) -> Iterator[Any]:
        """The packets of some streams as they lie in the file, with their own times."""
        wanted = {stream.index for stream in streams}
        for stream in self.container.streams:
            stream.discard = discard if stream.index in wanted else Discard.all
        for packet in self.container.demux(streams):
            if (now := time.monotonic()) > self._last_alive + 1:
                self._last_alive = now
                self._alive()
            if packet.size:
                yield packet

    def _stated_end(self, stream: Any) -> float | None:
        """Where the file's header says that `stream` ends, if it knows rather than guesses."""
        if self.may_jump or self.container.duration_estimation_method == "bitrate":
            return None
        if self.container.format.name == "avi" and stream.type == "video":
            return float(stream.frames * stream.time_base)
        if stream.duration:
            return float(((stream.start_time or 0) + stream.duration) * stream.time_base) - self.origin
        tagged = parse_time(stream.metadata.get("DURATION", ""))
        return tagged - self.origin if tagged else None

    def packets(self, stream: Any, *, only_keyframes: bool = False) -> Iterator[Any]:
        """Packets with jumps in their times closed up, then None to drain the decoder.

        With `only_keyframes` the others may be left unread.
        """
        offset, expected = 0, None
        try:
            for packet in self.demux(
                [stream], Discard.nonkey if only_keyframes and not self.may_jump else Discard.default
            ):
                self._packets_read += 1
                self._bytes_reached = packet.pos or self._bytes_reached
                if self.may_jump and packet.dts is not None:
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
        return self._read_apart(Media.picture_stream)._picture_offsets


def check_length(seconds: float) -> None:
    if seconds > RECORDING_SECONDS:
        raise MediaError(f"longer than the limit of {RECORDING_SECONDS // 3600} hours")


def _pixels(stream: Any) -> int:
    return int(stream.codec_context.width * stream.codec_context.height)


def _is_default(stream: Any) -> bool:
    return bool(stream.disposition & Disposition.default)
