"""A list of shots between two stages, and the ways to combine one with a new round."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hybrid.channels.base import MATCH, Evidence
from hybrid.store.snapshot import Snapshot
from indexes.ranking import leaders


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
        rows = leaders(self.score, count, self.kept)
        return rows[np.lexsort((snapshot.file[rows], -self.score[rows]))[:count]]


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
