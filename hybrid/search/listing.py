"""A list of shots between two stages."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hybrid.scoring.channel import Evidence
from hybrid.scoring.snapshot import Snapshot
from indexes.ranking import leaders


class Sequel(NamedTuple):
    """For each shot, the row of the one that follows it as asked, and the evidence for that."""

    rows: np.ndarray
    evidence: Evidence


@dataclass(frozen=True)
class Listing:
    """Scores count only where `kept`. `evidence` is empty while there have been only filters.

    `weight` is the one written before a stage's whole query, and counts in a mean or a sum. `filters` are
    those that the list began with.
    """

    kept: np.ndarray
    score: np.ndarray
    matches: np.ndarray
    evidence: tuple[Evidence, ...]
    rounds: float = 1
    sequels: tuple[Sequel, ...] = ()
    weight: float = 1
    is_run: bool = False
    filters: tuple[Evidence, ...] = ()

    @property
    def is_scored(self) -> bool:
        """A filter's list is not. A run's is, though it brings no evidence."""
        return self.is_run or bool(self.evidence)

    @property
    def timed_filters(self) -> list[Evidence]:
        """Those that hold for only a part of a shot."""
        return [leaf for part in self.filters for leaf in part.leaves() if leaf.spans]

    def best(self, snapshot: Snapshot, count: int) -> np.ndarray:
        """Rows by score, then in file and time order."""
        rows = leaders(self.score, count, self.kept)
        return rows[np.lexsort((snapshot.file[rows], -self.score[rows]))[:count]]

    def in_order(self, snapshot: Snapshot) -> Iterator[int]:
        """Every row as `best` orders them, but with those that match first. It sorts only as far as it is read."""
        for kept in (self.kept & self.matches, self.kept & ~self.matches):
            some, done, total = replace(self, kept=kept), 0, np.count_nonzero(kept)
            while done < total:
                rows = some.best(snapshot, max(4 * done, 256)).tolist()
                yield from rows[done:]
                done = len(rows)
