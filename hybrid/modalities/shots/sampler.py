"""Which frames are worth keeping, decided in the same pass that finds the shots."""

from collections import deque
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import cv2
import numpy as np

from hybrid.modalities.shots.comparing import is_same_take
from hybrid.modalities.shots.detector import BoundarySource
from hybrid.modalities.shots.signals import is_blank

# Set by hand, not by a script. benchmarks/search.py measures the outcome.
SPACING = 3.0  # seconds between the kept frames of a long shot
_CANDIDATE_SPACING = 0.5  # seconds; a choice
_SAME_PIXEL = 14


class Candidate(NamedTuple):
    """A frame, with tiny copies of it and of the frame `gap` seconds before it. A restored one has only those."""

    time: float
    frame: Any
    tiny: np.ndarray
    before: np.ndarray
    gap: float


class Sampler:
    """Holds a few frames a second until the boundaries around them are known, then picks among them.

    A frame at one of the `examined` times is taken in place of a like one, since the work on it is done.
    """

    def __init__(self, source: BoundarySource, examined: Collection[float] = ()) -> None:
        self._source, self._examined = source, examined
        self._held: deque[Candidate] = deque()
        self._last: Candidate | None = None
        self._kept: np.ndarray | None = None
        self._average_step = self._from = self._held_at = 0.0
        self._next_boundary = 0

    def feed(self, time: float, frame: Any, tiny: np.ndarray, *, then_jumps: bool = False) -> Iterator[Candidate]:
        known = len(self._source.boundaries)
        self._source.feed(time, tiny)
        if then_jumps:
            self._source.jump()
        last = self._last
        self._from = self._from if last else time
        self._last = Candidate(time, frame, tiny, last.tiny if last else tiny, time - last.time if last else 0.0)
        step = cv2.norm(tiny, self._last.before, cv2.NORM_L1) / tiny.size
        # However short a shot is, the jump that opens it leaves a frame to stand for it.
        opens = step > 1.6 * self._average_step + 3 or known < len(self._source.boundaries)
        if last is None or opens or time - self._held_at >= _CANDIDATE_SPACING:
            self._held.append(self._last)
            self._held_at = time
        elif time in self._examined:
            self._held.append(self._last)
        self._average_step += 0.2 * (step - self._average_step)
        return self._harvest(None)

    def finish(self, duration: float) -> Iterator[Candidate]:
        self._source.finish()
        return self._harvest(duration)

    def state(self) -> tuple[Any, dict[str, np.ndarray]]:
        """All that it and its source know, as JSON and arrays. At least one frame has been fed."""
        assert self._last
        held, (source, source_frames) = [*self._held, self._last], self._source.state()
        numbers = [self._average_step, self._from, self._held_at, self._next_boundary]
        arrays = {"source": source_frames, "held": np.array([(one.tiny, one.before) for one in held])}
        kept = {} if self._kept is None else {"kept": self._kept}
        return [source, numbers, [(one.time, one.gap) for one in held]], arrays | kept

    def restore(self, facts: Any, arrays: dict[str, np.ndarray]) -> float:
        """Go on from a `state`. Returns the time of the last frame that was fed."""
        source, (self._average_step, self._from, self._held_at, self._next_boundary), timings = facts
        self._source.restore(source, arrays["source"])
        pairs = zip(timings, arrays["held"], strict=True)
        *held, self._last = (Candidate(time, None, tiny, before, gap) for (time, gap), (tiny, before) in pairs)
        self._held, self._kept = deque(held), arrays.get("kept")
        return self._last.time

    def _harvest(self, duration: float | None) -> Iterator[Candidate]:
        boundaries = self._source.boundaries
        while self._held:
            boundary = boundaries[self._next_boundary] if self._next_boundary < len(boundaries) else None
            clear_until = boundary.start if boundary else self._source.settled if duration is None else duration
            if clear_until - self._from > 1.5 * SPACING:
                yield from self._pick(self._from + SPACING, self._from + SPACING)
                self._from += SPACING
            elif boundary:
                yield from self._pick(boundary.start, boundary.time)
                self._from, self._kept = max(boundary.end, boundary.time), None
                self._next_boundary += 1
            else:
                if duration is not None:
                    yield from self._pick(duration, float("inf"))
                return

    def _pick(self, clear_until: float, until: float) -> Iterator[Candidate]:
        """The frame nearest the middle of a clear stretch, unless it repeats the shot's last one."""
        choices = []
        while self._held and self._held[0].time < until:
            choices.append(self._held.popleft())
        if not choices:
            return
        middle = (self._from + clear_until) / 2
        best = min(choices, key=lambda choice: (is_blank(choice.tiny), abs(choice.time - middle)))
        done = (one for one in choices if one.time in self._examined and self._from <= one.time < clear_until)
        best = next((one for one in done if is_same_take(one.tiny, best.tiny)), best)
        # What changed late in this stretch is still there in the next, where a jump may have left no frame.
        if choices[-1] is not best and self._held and self._held[0].time >= until + SPACING:
            self._held.appendleft(choices[-1])
        if self._kept is None or cv2.norm(best.tiny, self._kept, cv2.NORM_INF) > _SAME_PIXEL:
            self._kept = best.tiny
            yield best
