"""A file's shots, and the frames that stand for them."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

lazy import numpy as np

from hybrid.base.records import Array, Shot

SHOTS = "shots"
FIRST_LOOK = "first_look"  # among the options of provisional shots
type Stored = tuple[Any, dict[str, Array]]


class Timeline:
    """`kept` are the times of the frames that were examined. A shot that only repeats one of them borrows it."""

    def __init__(self, stretches: Iterable[Stored]) -> None:
        empty: dict[str, Any] = {"shots": [], "kept": [], "duration": 0.0}
        facts = next((facts for facts, _ in stretches), empty)
        self.shots = [Shot(*shot) for shot in facts["shots"]]
        self.kept: list[float] = facts["kept"]
        self.duration: float = facts["duration"]

    @cached_property
    def starts(self) -> Array:
        return np.array([shot.start for shot in self.shots], np.float64)

    @cached_property
    def frame_times(self) -> Array:
        """One for each row of the frame columns."""
        if not self.kept:
            return np.empty(0)
        times = np.union1d(self.kept, [shot.keyframe for shot in self.shots])
        return np.asarray(times[times >= self.shots[0].start])

    @cached_property
    def sources(self) -> Array:
        """For each frame, which of the kept ones shows it."""
        return np.maximum(np.searchsorted(self.kept, self.frame_times, "right") - 1, 0)

    def shots_at(self, times: Array) -> Array:
        return np.maximum(self.starts.searchsorted(times, "right") - 1, 0).astype(np.int32)

    def by_frame(self, stretches: Iterable[Stored]) -> Iterator[Stored]:
        """A frame modality's stretches, with an item of their facts and a row of their arrays for each frame."""
        first = 0
        for facts, arrays in stretches:
            count = facts if isinstance(facts, int) else len(facts)
            picks = self.sources[slice(*self.sources.searchsorted([first, first + count]))] - first
            first += count
            if len(picks):
                items = len(picks) if isinstance(facts, int) else [facts[pick] for pick in picks.tolist()]
                yield items, {name: rows[picks] for name, rows in arrays.items()}
