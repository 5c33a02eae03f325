"""The stages. To add one, write what it does to a list, and give it a line in the table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from hybrid.scoring.snapshot import Snapshot
from hybrid.search.gaps import unseen
from hybrid.search.joins import JOINS
from hybrid.search.listing import Listing
from hybrid.search.moments import followed_by
from hybrid.syntax.tree import Stage

type Scope = Literal["library", "list", "files in the list"]


class StageInput(NamedTuple):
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
    apply: Callable[[StageInput], Listing]
    scope: Scope = "list"
    takes: Literal["query", "shots", "count"] = "query"
    wants: bool = True


def _join(turn: StageInput) -> Listing:
    return JOINS[turn.stage.operation](turn.old, turn.new)


def _not(turn: StageInput) -> Listing:
    """Also drops shots that were never analysed for it, since they may well show it."""
    listing = _join(turn)
    kept = listing.kept.copy()
    for evidence in turn.new.evidence:
        kept &= ~unseen(turn.snapshot, evidence)
    return replace(listing, kept=kept)


def _then(turn: StageInput) -> Listing:
    return followed_by(turn.snapshot, turn.old, turn.new, turn.stage.within)


def _anew(turn: StageInput) -> Listing:
    return turn.new


def _top(turn: StageInput) -> Listing:
    assert isinstance(turn.stage.argument, int)
    kept = np.zeros(turn.snapshot.size, bool)
    kept[turn.old.best(turn.snapshot, turn.stage.argument)] = True
    return replace(turn.old, kept=kept)


STAGES = {
    operation.name: operation
    for operation in (
        Operation("avg", "keep the same shots, and average the two scores", _join),
        Operation("all", "keep the same shots, with the lower of the two scores", _join),
        Operation("sum", "add the new shots, and add the scores up", _join, "library"),
        Operation("any", "add the new shots, with the higher of the two scores", _join, "library"),
        Operation("rerank", "keep the same shots, in the order of this query", _join),
        Operation("new", "start again from this query", _anew, "library"),
        Operation("only", "keep only the shots that match this", _join),
        Operation("not", "drop the shots that match this", _not),
        Operation("then", "keep the shots after which this comes within 20s", _then, "files in the list"),
        Operation("more", "more like these shots", _anew, "library", "shots"),
        Operation("less", "less like these shots", _anew, "library", "shots", wants=False),
        Operation("top", "keep only this many of the best shots", _top, takes="count"),
    )
}
