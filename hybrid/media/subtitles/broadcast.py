"""CEA-608 captions: pairs of bytes inside a picture's packets, in a QuickTime track, or written out in an .scc file."""

import dataclasses
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import av

from hybrid.media.container import Media
from hybrid.media.subtitles.ass import Event, decoded_event, event_cues
from hybrid.media.subtitles.track import Track, inline_time, programme_start

# ATSC A/53 puts this before the captions in H.264, HEVC and MPEG-2 alike, so no picture needs decoding.
_MARK = b"GA94\x03"
_CARRIERS = ("h264", "hevc", "mpeg2video")
# Seconds, by judgement. An encoder marks every frame, even while nothing is said. A capture, which may begin in
# a programme without captions, is searched to its end.
_SEARCHED = 30.0
# Seconds, by judgement. The last line before a silence stays up, but was not said that slowly.
_LONGEST_LINE = 6.0
# The second byte of a command. The first byte is 0x14, or 0x15 in the second field.
_ERASE, _ROLL, _SWAP = 0x2C, 0x2D, 0x2F
_CAPTION_MODES, _TEXT_MODES = (0x20, 0x25, 0x26, 0x27, 0x29), (0x2A, 0x2B)
_SCC_LINE = re.compile(
    r"^ *(\d\d):(\d\d):(\d\d)([:;.,])(\d\d)((?:[ \t]+[\da-f]{4})+)", re.MULTILINE | re.IGNORECASE | re.ASCII
)


class Pair(NamedTuple):
    """Two bytes without their parity bits, in field 0 or 1."""

    time: float
    field: int
    high: int
    low: int


def pairs_in(time: float, data: bytes) -> Iterator[Pair]:
    """From A/53's triples. Padding and CEA-708, which repeats these captions, are left out."""
    for flags, high, low in zip(data[::3], data[1::3], data[2::3], strict=False):
        if flags & 6 == 4 and (high | low) & 0x7F:
            yield Pair(max(time, 0.0), flags & 1, high & 0x7F, low & 0x7F)


def scc_pairs(text: str) -> Iterator[Pair]:
    start = None
    for hours, minutes, seconds, mark, frames, words in _SCC_LINE.findall(text):
        time = 3600 * int(hours) + 60 * int(minutes) + int(seconds) + int(frames) / 30
        start = programme_start(time) if start is None else start
        # A timecode that drops no frames runs slower than the clock.
        time += max(time - start, 0) / 1000 if mark == ":" else 0
        for at, word in enumerate(words.split()):  # one is sent with each frame
            yield from pairs_in(time + at * 1001 / 30000, bytes.fromhex("fc" + word))


def captions_in_picture(media: Media) -> list[Track]:
    stream = media.picture_stream()
    if stream is None or stream.codec_context.codec.canonical_name not in _CARRIERS:
        return []
    pairs, is_marked, time = list[Pair](), False, 0.0
    for packet in filter(None, media.packets(stream)):
        if (stamp := packet.dts if packet.pts is None else packet.pts) is not None:
            time = float(stamp * stream.time_base) - media.origin
        for block in bytes(packet).split(_MARK)[1:]:
            is_marked = True
            pairs += pairs_in(time, block[2 : 2 + 3 * (block[0] & 0x1F)]) if block else ()
        if time > _SEARCHED and not is_marked and not media.may_jump:
            break
    # Pictures are stored out of order, and their captions with them.
    pairs.sort(key=lambda pair: pair.time)
    return caption_tracks(pairs, Track("captions", [], None, "embedded", is_default=True))


def caption_tracks(pairs: Iterable[Pair], like: Track) -> list[Track]:
    """A track for each of the four channels that has text. The first is the programme's own language."""
    channels: dict[int, _Channel] = {}
    current: list[int | None] = [0, None]
    for time, field, high, low in pairs:
        if 0x10 <= high < 0x20:
            current[field], high = 2 * field + bool(high & 8), high & ~8
        elif 0 < high < 0x10:  # programme data, until the next command
            current[field] = None
        if (number := current[field]) is not None:
            if number not in channels:
                channels[number] = _Channel()
            channels[number].take(time, high, low)
    tracks: list[Track] = []
    for number, channel in sorted(channels.items()):
        if cues := event_cues(channel.finish()):
            other = dataclasses.replace(like, name=f"{like.name}, CC{number + 1}", language=None, is_default=False)
            tracks.append(dataclasses.replace(other if tracks else like, cues=cues))
    return tracks


class _Channel:
    """FFmpeg's decoder knows one channel, and gives each screenful when it is taken down, without its time."""

    def __init__(self) -> None:
        self._decoder: Any = av.CodecContext.create("cc_dec", "r")
        self._events = list[Event]()
        self._shown_at, self._last = 0.0, (0, 0)
        self._is_blank, self._is_text = True, False

    def take(self, time: float, high: int, low: int) -> None:
        is_command = high in (0x14, 0x15)
        if is_command and low in _CAPTION_MODES + _TEXT_MODES:
            self._is_text = low in _TEXT_MODES
        if self._is_text:
            return
        is_copy, self._last = self._last == (high, low), (high, low)  # commands are sent twice
        with_parity = (byte | (0 if byte.bit_count() % 2 else 0x80) for byte in (high, low))
        for line in self._decoder.decode2(av.Packet(bytes([0xFC, *with_parity]))) or ():
            event = decoded_event(self._shown_at, time, line.ass)
            self._events.append(event._replace(text=event.text + inline_time(event.start + _LONGEST_LINE)))
        if is_command and not is_copy and low in (_ERASE, _ROLL, _SWAP):
            self._shown_at, self._is_blank = time, low == _ERASE
        elif high >= 0x20 and self._is_blank:  # captions that are not swapped in show as they are sent
            self._shown_at, self._is_blank = time, False

    def finish(self) -> list[Event]:
        self._is_text = False
        self.take(self._shown_at + _LONGEST_LINE / 2, 0x14, _ERASE)
        return self._events
