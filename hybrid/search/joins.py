"""The ways to make one list of two. They know nothing of a library, so runs are fused with them too."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from hybrid.scoring.channel import MATCH
from hybrid.search.listing import Listing

type Join = Callable[[Listing, Listing], Listing]


def _joined(old: Listing, new: Listing, kept: np.ndarray, score: np.ndarray, matches: np.ndarray) -> Listing:
    return Listing(kept, score, matches, old.evidence + new.evidence, sequels=old.sequels, is_run=old.is_run)


def _only(old: Listing, new: Listing) -> Listing:
    return replace(old, kept=old.kept & new.matches)


def _without(old: Listing, new: Listing) -> Listing:
    return replace(old, kept=old.kept & ~new.matches)


def _rerank(old: Listing, new: Listing) -> Listing:
    """Here and in the next two, a filter has no score to combine, and only narrows the list."""
    return replace(new, kept=old.kept, sequels=old.sequels) if new.is_scored else _only(old, new)


def _average(old: Listing, new: Listing) -> Listing:
    if not (old.is_scored and new.is_scored):
        return _rerank(old, new)
    score = (old.weight * old.score + new.weight * new.score) / (old.weight + new.weight or 1)
    return _joined(old, new, old.kept, score, (score >= MATCH) | (old.matches & new.matches))


def _worse(old: Listing, new: Listing) -> Listing:
    if not new.is_scored:
        return _only(old, new)
    return _joined(old, new, old.kept, np.minimum(old.score, new.score), old.matches & new.matches)


def _better(old: Listing, new: Listing) -> Listing:
    score = np.maximum(old.score * old.kept, new.score)
    return _joined(old, new, old.kept | new.kept, score, (old.matches & old.kept) | new.matches)


def _sum(old: Listing, new: Listing) -> Listing:
    before = old.rounds * old.weight
    score = (before * old.score * old.kept + new.weight * new.score) / (before + new.weight or 1)
    matches = (old.matches & old.kept) | new.matches
    return replace(_joined(old, new, old.kept | new.kept, score, matches), rounds=before + new.weight)


JOINS: dict[str, Join] = {
    "avg": _average,
    "all": _worse,
    "sum": _sum,
    "any": _better,
    "rerank": _rerank,
    "only": _only,
    "not": _without,
}
