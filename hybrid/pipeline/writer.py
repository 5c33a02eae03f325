"""Turns what a modality yields into events for the store."""

from collections.abc import Callable

from hybrid.base.records import Problem
from hybrid.formats.packing import pack
from hybrid.pipeline.jobs import Begun, Event, Reached, Step, StretchMade
from hybrid.pipeline.modality import Bookmark, Stretch


class PartWriter:
    """It goes on from where an earlier run with the same recipe stopped. With `keep`, the stretches stay in `kept`."""

    def __init__(self, step: Step, recipe: str, emit: Callable[[Event], None], *, keep: bool) -> None:
        self.name, self.recipe, self._emit, self._keeps = step.modality.name, recipe, emit, keep
        earlier = step.unfinished if step.unfinished and step.unfinished.recipe == recipe else None
        self.bookmark = earlier.bookmark if earlier else None
        self._stretches = earlier.stretches if earlier else 0
        self._problems = list(earlier.problems) if earlier else []
        self.kept = list(earlier.data) if earlier else []
        emit(Begun(self.name, recipe))

    def take(self, item: Stretch | Bookmark | Problem) -> None:
        if isinstance(item, Stretch):
            data = pack(item.facts, item.arrays, compress=item.compress)
            self._emit(StretchMade(self.name, self._stretches, data, item.stills))
            self._stretches += 1
            if self._keeps:
                self.kept.append(data)
        elif isinstance(item, Bookmark):
            self._emit(Reached(self.name, self._stretches, pack(*item), list(self._problems)))
        else:
            self._problems.append(item)

    def finish(self) -> None:
        self._emit(Reached(self.name, self._stretches, None, self._problems))
