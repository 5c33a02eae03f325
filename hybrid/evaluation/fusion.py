"""Saved runs joined by the planner's own operators, or pooled for judging."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from hybrid.base.errors import UsageError, suggestion
from hybrid.evaluation.examples import examples_of
from hybrid.evaluation.judgements import Judgements
from hybrid.evaluation.runs import DEPTH, Run
from hybrid.search.joins import JOINS
from hybrid.search.listing import Listing


def _listing(ranking: list[tuple[str, float]], places: dict[str, int]) -> Listing:
    """A run matches the shots that it lists. Scores from another system's scale are stretched to 0..1."""
    kept, score = np.zeros(len(places), bool), np.zeros(len(places))
    rows, values = [places[shot] for shot, _ in ranking], np.array([value for _, value in ranking])
    if len(values) and not -0.01 <= values.min() <= values.max() <= 1:
        values = (values - values.min()) / np.ptp(values) if np.ptp(values) else np.ones(len(values))
    kept[rows], score[rows] = True, values
    return Listing(kept, score, kept, (), is_run=True)


def fuse(runs: Sequence[Run], operation: str = "sum", name: str = "fused", depth: int = DEPTH) -> Run:
    if operation not in JOINS:
        raise UsageError(f"{operation!r} is not a rule for joining runs.{suggestion(operation, tuple(JOINS))}")
    fused = Run(name, examples=examples_of(runs))
    for topic in dict.fromkeys(topic for run in runs for topic in run.rankings):
        rankings = [run.rankings.get(topic, []) for run in runs]
        shots = list(dict.fromkeys(shot for ranking in rankings for shot, _ in ranking))
        places = {shot: at for at, shot in enumerate(shots)}
        listing = reduce(JOINS[operation], (_listing(ranking, places) for ranking in rankings))
        order = (at for at in np.argsort(-listing.score, kind="stable") if listing.kept[at])
        fused.rankings[topic] = [(shots[at], float(listing.score[at])) for at in order][:depth]
    return fused


def pool(runs: Sequence[Run], depth: int = 20) -> Judgements:
    """The top shots of every run, marked as not yet judged, in an order that favours no run."""
    pooled: dict[str, set[str]] = {}
    for run in runs:
        for topic, ranking in run.rankings.items():
            pooled.setdefault(topic, set()).update(shot for shot, _ in ranking[:depth])
    return Judgements({topic: dict.fromkeys(sorted(shots), -1) for topic, shots in pooled.items()})
