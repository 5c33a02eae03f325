"""The moments of a scored list of shots, found only as far down as someone looks."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hybrid.scoring.channel import Span
from hybrid.scoring.snapshot import Snapshot
from hybrid.search.listing import Listing
from hybrid.search.spans import repeats, spans_at, whole_shot


class Selected(NamedTuple):
    row: int
    span: Span


class Selection:
    """Those that match come first. With `whole_shots` each shot is one moment, and otherwise each span that matched."""

    def __init__(self, snapshot: Snapshot, listing: Listing, *, whole_shots: bool, per_file: int | None) -> None:
        self._snapshot, self._listing, self._per_file = snapshot, listing, per_file
        self.whole_shots = whole_shots or not (listing.evidence or listing.timed_filters)
        self._found, self._coming = list[Selected](), self._all()

    def _all(self) -> Iterator[Selected]:
        snapshot, counts, taken = self._snapshot, Counter[int](), defaultdict[tuple[int, int], list[Span]](list)
        for row in self._listing.in_order(snapshot):
            if counts[file := int(snapshot.file[row])] == self._per_file:
                continue
            for span in [whole_shot(snapshot, row)] if self.whole_shots else spans_at(snapshot, self._listing, row):
                # Kept by the minute, so that a long recording's many hits are not all compared.
                minutes = [taken[file, minute] for minute in range(int(span.start // 60), int(span.end // 60) + 1)]
                if counts[file] != self._per_file and not any(repeats(span, one) for own in minutes for one in own):
                    counts[file] += 1
                    for own in () if self.whole_shots else minutes:
                        own.append(span)
                    yield Selected(row, span)

    def _reach(self, count: float) -> bool:
        while len(self._found) < count and (selected := next(self._coming, None)):
            self._found.append(selected)
        return len(self._found) >= count

    def take(self, limit: int | None, offset: int = 0) -> list[Selected]:
        self._reach(np.inf if limit is None else offset + limit)
        return self._found[offset : None if limit is None else offset + limit]

    def count_matches(self, most: int | None) -> int:
        """Where they have to be worked out one by one, it stops at one more than `most`."""
        listing = self._listing
        if self.whole_shots and not self._per_file:
            return int(np.count_nonzero(listing.kept & listing.matches))
        count = 0
        while (most is None or count <= most) and self._reach(count + 1) and listing.matches[self._found[count].row]:
            count += 1
        return count
