"""The stages. To add one, write what it does to a list, and give it a line in the table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from hybrid.scoring.channel import MATCH
from hybrid.scoring.snapshot import Snapshot
from hybrid.search.gaps import unseen
from hybrid.search.listing import Listing
from hybrid.search.moments import followed_by
from hybrid.syntax.tree import Stage

type Scope = Literal["library", "list", "files in the list"]


class Turn(NamedTuple):
    """What a stage works with: the list so far, and what its own query found. One with no query finds `old` again."""

    snapshot: Snapshot
    stage: Stage
    old: Listing
    new: Listing


@dataclass(frozen=True)
class Operation:
    """`scope` says which shots its query must score. One that takes shots is feedback, for them if it `wants` them."""

    name: str
    summary: str
    apply: Callable[[Turn], Listing]
    scope: Scope = "list"
    takes: Literal["query", "shots", "count"] = "query"
    wants: bool = True


def _joined(turn: Turn, kept: np.ndarray, score: np.ndarray, matches: np.ndarray) -> Listing:
    return Listing(kept, score, matches, turn.old.evidence + turn.new.evidence, sequels=turn.old.sequels)


def _only(turn: Turn) -> Listing:
    return replace(turn.old, kept=turn.old.kept & turn.new.matches)


def _not(turn: Turn) -> Listing:
    kept = turn.old.kept & ~turn.new.matches
    for evidence in turn.new.evidence:
        kept &= ~unseen(turn.snapshot, evidence)
    return replace(turn.old, kept=kept)


def _rerank(turn: Turn) -> Listing:
    """Here and in the next two, a filter has no score to combine, and only narrows the list."""
    return replace(turn.new, kept=turn.old.kept, sequels=turn.old.sequels) if turn.new.evidence else _only(turn)


def _average(turn: Turn) -> Listing:
    _, _, old, new = turn
    if not (old.evidence and new.evidence):
        return _rerank(turn)
    score = (old.weight * old.score + new.weight * new.score) / (old.weight + new.weight or 1)
    return _joined(turn, old.kept, score, (score >= MATCH) | (old.matches & new.matches))


def _worse(turn: Turn) -> Listing:
    _, _, old, new = turn
    return (
        _joined(turn, old.kept, np.minimum(old.score, new.score), old.matches & new.matches)
        if new.evidence
        else _only(turn)
    )


def _better(turn: Turn) -> Listing:
    _, _, old, new = turn
    score = np.maximum(old.score * old.kept, new.score)
    return _joined(turn, old.kept | new.kept, score, (old.matches & old.kept) | new.matches)


def _sum(turn: Turn) -> Listing:
    _, _, old, new = turn
    before = old.rounds * old.weight
    score = (before * old.score * old.kept + new.weight * new.score) / (before + new.weight or 1)
    matches = (old.matches & old.kept) | new.matches
    return replace(_joined(turn, old.kept | new.kept, score, matches), rounds=before + new.weight)


def _then(turn: Turn) -> Listing:
    return followed_by(turn.snapshot, turn.old, turn.new, turn.stage.within)


def _anew(turn: Turn) -> Listing:
    return turn.new


def _top(turn: Turn) -> Listing:
    assert isinstance(turn.stage.argument, int)
    kept = np.zeros(turn.snapshot.size, bool)
    kept[turn.old.best(turn.snapshot, turn.stage.argument)] = True
    return replace(turn.old, kept=kept)


STAGES = {
    operation.name: operation
    for operation in (
        Operation("avg", "keep the list; the mean of both scores", _average),
        Operation("all", "keep the list; the worse of both scores", _worse),
        Operation("sum", "join the lists; add the scores up", _sum, "library"),
        Operation("any", "join the lists; the better of both scores", _better, "library"),
        Operation("rerank", "keep the list; order it by this alone", _rerank),
        Operation("new", "start again from this", _anew, "library"),
        Operation("only", "keep those that match this", _only),
        Operation("not", "drop those that match this", _not),
        Operation("then", "keep those that this follows, within 20s", _then, "files in the list"),
        Operation("more", "more like these shots", _anew, "library", "shots"),
        Operation("less", "less like these shots", _anew, "library", "shots", wants=False),
        Operation("top", "keep the best so many", _top, takes="count"),
    )
}
