"""A list of shots between two stages, and the ways to combine one with a new round."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hybrid.channels.base import MATCH, Evidence
from hybrid.library.snapshot import Snapshot

_SAMPLED = 37


class Sequel(NamedTuple):
    """For each shot, the row of the one that follows it as asked, and the evidence for that."""

    rows: np.ndarray
    evidence: Evidence


@dataclass(frozen=True)
class Listing:
    """Scores count only where `kept`. `evidence` is empty while there have been only filters.

    `weight` is the one written before a stage's whole query, and counts in a mean or a sum.
    """

    kept: np.ndarray
    score: np.ndarray
    matches: np.ndarray
    evidence: tuple[Evidence, ...]
    rounds: float = 1
    sequels: tuple[Sequel, ...] = ()
    weight: float = 1

    def best(self, snapshot: Snapshot, count: int) -> np.ndarray:
        """Rows by score, then in file and time order."""
        # The best of a sample set a floor, which spares sorting most of a large library.
        sample = np.sort(self.score[::_SAMPLED][self.kept[::_SAMPLED]])
        rows = np.flatnonzero(self.kept & (self.score >= sample[-count]) if 0 < count <= len(sample) else self.kept)
        scores = self.score[rows]
        if 0 < count < len(rows):
            # Everything that ties with the last one stays in until the full order decides.
            chosen = scores >= np.partition(scores, -count)[-count]
            rows, scores = rows[chosen], scores[chosen]
        return rows[np.lexsort((snapshot.file[rows], -scores))[:count]]


def _joined(old: Listing, new: Listing, kept: np.ndarray, score: np.ndarray, matches: np.ndarray) -> Listing:
    return Listing(kept, score, matches, old.evidence + new.evidence, sequels=old.sequels)


def _average(old: Listing, new: Listing) -> Listing:
    score = (old.weight * old.score + new.weight * new.score) / (old.weight + new.weight or 1)
    return _joined(old, new, old.kept, score, (score >= MATCH) | (old.matches & new.matches))


def _worse(old: Listing, new: Listing) -> Listing:
    return _joined(old, new, old.kept, np.minimum(old.score, new.score), old.matches & new.matches)


def _better(old: Listing, new: Listing) -> Listing:
    score = np.maximum(old.score * old.kept, new.score)
    return _joined(old, new, old.kept | new.kept, score, (old.matches & old.kept) | new.matches)


def _sum(old: Listing, new: Listing) -> Listing:
    before = old.rounds * old.weight
    score = (before * old.score * old.kept + new.weight * new.score) / (before + new.weight or 1)
    matches = (old.matches & old.kept) | new.matches
    return replace(_joined(old, new, old.kept | new.kept, score, matches), rounds=before + new.weight)


COMBINE: dict[str, Callable[[Listing, Listing], Listing]] = {
    "avg": _average,
    "all": _worse,
    "any": _better,
    "sum": _sum,
    "rerank": lambda old, new: replace(new, kept=old.kept, sequels=old.sequels),
    "new": lambda old, new: new,
    "only": lambda old, new: replace(old, kept=old.kept & new.matches),
    "not": lambda old, new: replace(old, kept=old.kept & ~new.matches),
}
