"""A shot detector that is fed tiny frames one by one, and knows nothing of files."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np

from hybrid.modalities.shots.changes import LONGEST_GRADUAL, Change, label_changes
from hybrid.modalities.shots.reference import Reference
from hybrid.modalities.shots.signals import Signals, is_blank

# Set by hand, not by a script. benchmarks/shots.py measures the outcome.
_BLOCK_SECONDS = 8.0
_MOST_FRAMES_HELD = 1500
_LONGEST_BLANK = 3.0  # a longer blank screen is a shot of its own
_GRADUAL = {Change.BLENDING: "dissolve", Change.WIPING: "other"}


class Boundary(NamedTuple):
    """A new shot begins at `time`, within a transition from `start` to `end`."""

    time: float
    kind: str
    start: float
    end: float
    name: str | None = None


class BoundarySource(Protocol):
    """`boundaries` is complete up to the time `settled`."""

    boundaries: list[Boundary]
    settled: float

    def feed(self, time: float, frame: np.ndarray) -> None:
        """Take the next frame."""

    def jump(self) -> None:
        """The next frame is later in the same shot as the last."""

    def finish(self) -> None:
        """Settle what is left."""

    def state(self) -> tuple[Any, np.ndarray]:
        """All that it knows, as JSON and the frames that it holds."""

    def restore(self, facts: Any, frames: np.ndarray) -> None:
        """Go on from a `state`."""


class ShotDetector:
    """Frames are labelled a block at a time, with a margin on each side, and the labels drive a state machine."""

    def __init__(self) -> None:
        self.boundaries: list[Boundary] = []
        self.settled = 0.0
        self._times: list[float] = []
        self._frames: list[np.ndarray] = []
        self._done = 0
        self._state = Change.NONE
        self._run: list[tuple[float, Change]] = []
        self._seen_picture = False

    def feed(self, time: float, frame: np.ndarray) -> None:
        self._times.append(time)
        self._frames.append(frame)
        waiting = len(self._times) - self._done
        if waiting > 16 and (
            time - self._times[self._done] > _BLOCK_SECONDS + LONGEST_GRADUAL or waiting > _MOST_FRAMES_HELD
        ):
            self._label(final=False)

    def jump(self) -> None:
        last = self._times[-1]
        self._seen_picture |= len(self._times) == 1 and not is_blank(self._frames[0])
        self._label(final=True)
        self._close_run(last=False)
        self._times, self._frames, self._done, self._state, self.settled = [], [], 0, Change.NONE, last

    def finish(self) -> None:
        if self._times:
            self._label(final=True)
        self._close_run(last=True)
        self.settled = float("inf")

    def state(self) -> tuple[Any, np.ndarray]:
        facts = [self.boundaries, self.settled, self._times, self._done, self._state, self._run, self._seen_picture]
        return facts, np.array(self._frames, np.uint8)

    def restore(self, facts: Any, frames: np.ndarray) -> None:
        boundaries, self.settled, self._times, self._done, state, run, self._seen_picture = facts
        self.boundaries, self._frames = [Boundary(*boundary) for boundary in boundaries], list(frames)
        self._state, self._run = Change(state), [(time, Change(change)) for time, change in run]

    def _label(self, *, final: bool) -> None:
        times = np.array(self._times)
        rate = float(np.clip((len(times) - 1) / max(times[-1] - times[0], 1e-3), 1, 120))
        labels = label_changes(Signals(np.stack(self._frames)), rate)
        margin = max(round(LONGEST_GRADUAL * rate * 0.75), 6)
        stop = len(times) if final else max(len(times) - margin, self._done + 1)
        # A transition is taken whole from one block.
        while stop < len(times) - 1 and labels[stop - 1] not in (Change.NONE, Change.BLANK):
            stop += 1
        for at in range(self._done, stop):
            self._step(self._times[at], Change(labels[at]))
        self.settled = self._run[0][0] if self._run and self._short(self._times[stop - 1]) else self._times[stop - 1]
        dropped = max(stop - margin, 0)
        del self._times[:dropped], self._frames[:dropped]
        self._done = stop - dropped

    def _short(self, time: float) -> bool:
        return time - self._run[0][0] < 2 * (LONGEST_GRADUAL + _LONGEST_BLANK)

    def _step(self, time: float, change: Change) -> None:
        """Steady frames end a transition. A cut next to a blank screen or a fade is part of it."""
        dark = (Change.BLANK, Change.FADING)
        continues = change == self._state != Change.CUT or (
            (change in dark and self._state in (*dark, Change.CUT)) or (change == Change.CUT and self._state in dark)
        )
        if not continues:
            self._close_run(last=False)
        if change == Change.NONE:
            self._seen_picture = self._seen_picture or time > self._times[0]
        elif change == Change.BLANK and len(self._run) > 1 and self._run[-1][1] == self._run[-2][1] == change:
            self._run[-1] = (time, change)
        else:
            self._run.append((time, change))
        self._state = change

    def _close_run(self, *, last: bool) -> None:
        run, self._run = self._run, []
        for boundary in _boundaries_of(run, opens=not self._seen_picture, closes=last):
            # A cut between the two fields of one frame shows as two cuts in a row.
            if not self.boundaries or boundary.time > self.boundaries[-1].time + 0.045:
                self.boundaries.append(boundary)


def _boundaries_of(run: list[tuple[float, Change]], *, opens: bool, closes: bool) -> Iterator[Boundary]:
    """The boundaries in one unbroken run of change, which may open or close the file."""
    times, changes = [time for time, _ in run], [change for _, change in run]
    if not run:
        return
    if changes[0] in _GRADUAL:
        yield Boundary(times[len(times) // 2], _GRADUAL[changes[0]], times[0], times[-1])
        return
    blank = [time for time, change in run if change == Change.BLANK]
    if Change.FADING not in changes:
        yield from (Boundary(time, "cut", time, time) for time, change in run if change == Change.CUT)
    elif blank and blank[-1] - blank[0] > _LONGEST_BLANK:
        for side, kind in (
            ([s for s in run if s[0] < blank[0]], "fade-out"),
            ([s for s in run if s[0] > blank[-1]], "fade-in"),
        ):
            if side:
                first, last = side[0][0], side[-1][0]
                yield Boundary(side[len(side) // 2][0], "cut" if first == last else kind, first, last)
    elif not (opens and changes[0] != Change.CUT) and not (closes and changes[-1] != Change.CUT):
        darkest = blank[-1] if blank else times[len(times) // 2]
        if changes[-1] == Change.FADING:
            yield Boundary(
                times[0] if changes[0] == Change.CUT and not blank else darkest, "fade-in", times[0], times[-1]
            )
        else:
            yield Boundary(times[-1], "fade-out", times[0], times[-1])


class GivenBoundaries:
    """Stands in for the detector where a reference lists the shots."""

    def __init__(self, reference: Reference) -> None:
        self.boundaries: list[Boundary] = []
        self.settled = 0.0
        self._reference = reference
        self._frames_seen = 0

    def feed(self, time: float, frame: np.ndarray) -> None:
        reference = self._reference
        while len(self.boundaries) < len(reference.starts):
            name, start = reference.starts[len(self.boundaries)]
            if start > (self._frames_seen if reference.in_frames else time + 1e-3):
                break
            begins = time if reference.in_frames else min(start, time)
            self.boundaries.append(Boundary(begins, "cut" if self.boundaries else "start", begins, begins, name))
        self._frames_seen += 1
        self.settled = time

    def jump(self) -> None:
        raise NotImplementedError("a reference may count frames, so none can be left out")

    def finish(self) -> None:
        self.settled = float("inf")

    def state(self) -> tuple[Any, np.ndarray]:
        return [self.boundaries, self.settled, self._frames_seen], np.empty(0)

    def restore(self, facts: Any, frames: np.ndarray) -> None:
        boundaries, self.settled, self._frames_seen = facts
        self.boundaries = [Boundary(*boundary) for boundary in boundaries]
