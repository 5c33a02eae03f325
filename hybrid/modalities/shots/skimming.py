"""Decodes a large picture only where something can have happened, and jumps from keyframe to keyframe elsewhere."""

import math
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from hybrid.media.container import Media, check_length
from hybrid.media.decoding import timed
from hybrid.media.frames import TINY
from hybrid.media.groups import Group, first_group
from hybrid.media.keyframes import Keyframe, KeyframeDecoder
from hybrid.media.pictures import Viewer
from hybrid.modalities.shots.comparing import is_part_of, is_repeat, is_same_take
from hybrid.modalities.shots.packet_sizes import last_event
from hybrid.modalities.shots.sampler import SPACING

_LEAST_PIXELS = 900_000  # under 720p, deciding costs about as much as decoding
_CODECS = frozenset("av1 h264 hevc mpeg2video mpeg4 vp8 vp9".split())
_MARGIN = 0.3  # seconds that are decoded after an event, which the detector needs to tell a cut from a flash
_BASELINE = 1.0  # seconds in which even a slow dissolve changes the picture plainly


class DecodedFrame(NamedTuple):
    """A decoded frame. If it `is_before_a_jump`, the frames that follow it in the file are left out."""

    start: float
    end: float
    frame: Any
    tiny: np.ndarray | None = None
    is_before_a_jump: bool = False


def is_worth_skimming(media: Media, stream: Any) -> bool:
    context = stream.codec_context
    is_known = context.codec.canonical_name in _CODECS or context.codec.intra_only
    # AVI has no presentation times.
    return bool(is_known and context.width * context.height >= _LEAST_PIXELS and media.container.format.name != "avi")


class Skimmer:
    """`ahead` is how many keyframes are decoded before they are wanted."""

    def __init__(self, media: Media, stream: Any, keyframes: KeyframeDecoder, ahead: int) -> None:
        self._media, self._stream, self._keyframes, self._ahead = media, stream, keyframes, ahead
        self._viewer, self._group = Viewer(stream), first_group(media, stream)
        self._changes_before, self._last_event = np.empty((0, 2)), math.nan

    def decoded_frames(self, after: float) -> Iterator[DecodedFrame]:
        """From a frame at or before the time `after`."""
        self._reach(after)
        has_jumped = after <= 0
        while group := self._group:
            key = self._key(group) if has_jumped else None
            if key and group.start is not None and self._may_jump(group.start, key.tiny, None):
                check_length(group.start)
                yield DecodedFrame(group.start, group.start, *key, is_before_a_jump=True)
                self._move_on()
            else:
                del group, key
                yield from self._decoded(after)
            has_jumped = True

    def _decoded(self, after: float) -> Iterator[DecodedFrame]:
        """Every frame, until it is safe to jump or the picture ends."""
        assert self._group
        packets = chain((packet for group in self._group.onwards() for packet in group.packets), [None])
        looks: deque[tuple[float, np.ndarray]] = deque(maxlen=4)
        for start, end, frame in timed(self._media, self._stream, packets):
            tiny = None
            self._reach(start)
            if not looks or start >= looks[-1][0] + _MARGIN - 1e-3:
                looks.append((start, tiny := self._viewer.tiny(frame, *TINY)))
                if len(looks) > 1 and start > after and self._may_jump(start, tiny, (looks[0][1], looks[-2][1])):
                    yield DecodedFrame(start, end, frame, tiny, is_before_a_jump=True)
                    self._stream.codec_context.flush_buffers()
                    return self._move_on()
            yield DecodedFrame(start, end, frame, tiny)
        self._group = None

    def _reach(self, time: float) -> None:
        """Move on to the group that shows at `time`."""
        while self._group and (following := self._group.next):
            begins = following.start if following.start is not None else following.changes[:, 0].min(initial=math.inf)
            if not begins <= time:
                return
            self._move_on()

    def _move_on(self) -> None:
        assert self._group
        self._changes_before, self._group, self._last_event = self._group.changes, self._group.next, math.nan

    def _key(self, group: Group) -> Keyframe | None:
        for coming in islice(group.onwards(), self._ahead + 1):
            if coming.picture is None and coming.start is not None:
                coming.picture = self._keyframes.submit(coming.packets[0])
        key: Keyframe | None = group.picture and group.picture.result()
        return key

    def _key_from(self, time: float) -> Keyframe | None:
        """The first one at or after `time`, or else the last."""
        assert self._group
        for group in self._group.onwards():
            if group.start is None or group.start >= time - 1e-3 or not group.next:
                break
        return self._key(group)

    def _may_jump(self, time: float, now: np.ndarray, earlier: tuple[np.ndarray, np.ndarray] | None) -> bool:
        """From the frame `now` to the next keyframe. `earlier` are frames about a second, and a margin, before."""
        assert self._group
        following = self._group.next
        if not following or following.start is None or following.start <= time:
            return False
        if math.isnan(self._last_event):
            self._last_event = last_event(self._group, self._changes_before)
        if self._last_event > time - _MARGIN or not (target := self._key(following)):
            return False
        if not is_same_take(now, target.tiny):
            return False
        # No frame is kept between two keyframes, so a long way between them must hold nothing new.
        if following.start - time > 1.5 * SPACING and not is_repeat(now, target.tiny):
            return False
        if earlier and (not is_same_take(earlier[1], now) or _trails(now, target.tiny, (earlier[0], now))):
            return False
        soon, beyond = self._key_from(time + _BASELINE), self._key_from(following.start + _BASELINE)
        if not soon or not beyond or (soon is not target and not is_same_take(now, soon.tiny)):
            return False
        return not _trails(now, target.tiny, (target.tiny, beyond.tiny))


def _trails(now: np.ndarray, target: np.ndarray, beside: tuple[np.ndarray, np.ndarray]) -> bool:
    """Whether the way to the target may be one end of a transition that lies beside it."""
    return is_part_of((now, target), beside) and not is_same_take(*beside)
