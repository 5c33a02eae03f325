"""A list of hits with their pictures, fetched a page at a time."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

import hybrid
from tui.widgets.card import Tile
from tui.widgets.picture import Still, still_for
lazy from hybrid import Hit

type Fetch = Callable[[int, int], Sequence[Hit]]
_MOST_HELD = 400
_DRIFT = 50  # hits by which one more file is expected to move a shot, at most; a guess


class Pages:
    """A ranking, read as far as it is looked at. `fetch` takes a limit and an offset; `total` is a guess until
    the end has been read.
    """

    def __init__(
        self, fetch: Fetch, total: int, picture: Callable[[hybrid.Library, Hit], Still | None] = still_for
    ) -> None:
        self._fetch, self.total, self._picture = fetch, total, picture
        self.tiles: dict[int, Tile] = {}

    @classmethod
    def of(cls, hits: Sequence[Hit]) -> Pages:
        return cls(lambda limit, offset: hits[offset : offset + limit], len(hits))

    @classmethod
    def of_results(cls, results: hybrid.Results) -> Pages:
        return cls(results.hits, results.count)

    def missing(self, wanted: range) -> list[int]:
        return [at for at in wanted if at < self.total and at not in self.tiles]

    def load(self, library: hybrid.Library, wanted: range) -> None:
        if not (missing := self.missing(wanted)):
            return
        first, count = missing[0], missing[-1] - missing[0] + 1
        # A shot may hold several hits, so at what seems to be the end it asks for one more.
        count += first + count == self.total
        hits = self._fetch(count, first)
        if first + len(hits) > self.total:
            self.total = first + len(hits) + _DRIFT
        near = {at: tile for at, tile in self.tiles.items() if abs(at - first) < _MOST_HELD / 2}
        self.tiles = near | {at: Tile(hit, self._picture(library, hit)) for at, hit in enumerate(hits, first)}
        if len(hits) < count:
            # One hit may span several shots, and only reading on shows how many there are.
            self.total = first + len(hits) if hits or not first else self._end_before(first)

    def place_of(self, wanted: Hit, near: int) -> int:
        """Where a hit is, if it is still close to `near`; else `near`."""
        for first, count in ((near, 1), (max(near - _DRIFT, 0), 2 * _DRIFT)):
            for at, hit in enumerate(self._fetch(count, first), first):
                if hit.shot == wanted.shot and hit.start <= wanted.time <= hit.end:
                    return at
        return near

    def loaded_place_of(self, shot: str) -> int | None:
        return next((at for at, tile in self.tiles.items() if tile.hit.shot == shot), None)

    def _end_before(self, past: int) -> int:
        return bisect_left(range(past), True, key=lambda at: not self._fetch(1, at))
