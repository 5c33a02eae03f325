"""Runs side by side, with confidence intervals and significance."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from hybrid.base.errors import UsageError
from hybrid.evaluation.examples import examples_of
from hybrid.evaluation.judgements import Judgements
from hybrid.evaluation.measures import evaluate
from hybrid.evaluation.runs import Run

_TRIALS = 20_000
_EXHAUSTIVE_TOPICS = 16


@dataclass
class Comparison:
    """`summary` has a row for each run, `pairs` one for each two, and `topics` the first measure by topic."""

    summary: list[dict[str, Any]]
    pairs: list[dict[str, Any]]
    topics: dict[str, dict[str, float]]
    curves: dict[str, list[float]]
    notes: list[str]
    measures: list[str]

    @property
    def measure(self) -> str:
        """The one that is tested."""
        return self.measures[0]


def randomisation_p(differences: np.ndarray) -> float:
    """Two-sided and paired: the share of sign flips whose mean is as far from zero. Exact for few topics."""
    count, observed = len(differences), abs(differences.sum()) - 1e-9
    if count <= _EXHAUSTIVE_TOPICS:
        signs = (np.arange(2**count)[:, None] >> np.arange(count) & 1) * 2 - 1
        return float((np.abs(signs @ differences) >= observed).mean())
    chance = np.random.default_rng(0)
    extreme = sum(
        int((np.abs((chance.integers(0, 2, (1000, count)) * 2.0 - 1) @ differences) >= observed).sum())
        for _ in range(_TRIALS // 1000)
    )
    return (extreme + 1) / (_TRIALS + 1)


def holm(values: Sequence[float]) -> list[float]:
    """Holm's correction of p-values for the number of comparisons."""
    order = np.argsort(values)
    adjusted = np.empty(len(values))
    adjusted[order] = np.maximum.accumulate(np.array(values)[order] * np.arange(len(values), 0, -1))
    return [min(float(value), 1.0) for value in adjusted]


def _interval(values: np.ndarray) -> dict[str, float]:
    """95%, by the percentile bootstrap over topics."""
    means = np.random.default_rng(0).choice(values, (4000, len(values))).mean(1)
    return {"low": float(np.percentile(means, 2.5)), "high": float(np.percentile(means, 97.5))}


def compare(judgements: Judgements, runs: Sequence[Run], measures: Sequence[str] = ()) -> Comparison:
    """The first measure is the one that is tested. Wins, losses and p in `summary` are against the first run."""
    judgements, notes = judgements.renamed({topic for run in runs for topic in run.rankings})
    score = partial(evaluate, judgements, examples=examples_of(runs))
    measures = measures or ["xinfAP" if judgements.strata else "map", "P_10", "recip_rank", "hits"]
    tags = [run.name for run in runs]
    names = [f"{tag}-{tags[: at + 1].count(tag)}" if tags.count(tag) > 1 else tag for at, tag in enumerate(tags)]
    scored = {name: score(run, measures) for name, run in zip(names, runs, strict=True)}
    first = scored[names[0]]
    if (measure := next(iter(first.overall))) not in next(iter(first.by_topic.values())):
        raise UsageError(f"{measure} is not measured by topic, so it cannot be tested. Put another measure first.")
    values = {name: np.array([row[measure] for row in result.by_topic.values()]) for name, result in scored.items()}
    pairs: list[dict[str, Any]] = []
    for against, name in combinations(names, 2):
        gain = values[name] - values[against]
        outcomes = {
            "wins": int((gain > 1e-9).sum()),
            "losses": int((gain < -1e-9).sum()),
            "ties": int((np.abs(gain) <= 1e-9).sum()),
        }
        pairs.append(
            {
                "run": name,
                "against": against,
                "difference": float(gain.mean()),
                **_interval(gain),
                **outcomes,
                "p": randomisation_p(gain),
            }
        )
    for pair, corrected in zip(pairs, holm([pair["p"] for pair in pairs]), strict=True):
        pair["p_holm"] = corrected
    versus = {pair["run"]: pair for pair in pairs if pair["against"] == names[0]}
    summary = [
        {"run": name, measure: result.overall[measure], **_interval(values[name]), **result.overall}
        | {key: versus.get(name, {}).get(key) for key in ("wins", "losses", "p_holm")}
        for name, result in scored.items()
    ]
    topics = {topic: {name: scored[name].by_topic[topic][measure] for name in names} for topic in first.by_topic}
    curves = {
        name: list(score(run, ["iprec_at_recall"]).overall.values()) for name, run in zip(names, runs, strict=True)
    }
    notes += dict.fromkeys(
        note for name, run in zip(names, runs, strict=True) for note in run.notes + scored[name].notes
    )
    lexicons = {name: run.lexicon for name, run in zip(names, runs, strict=True) if run.lexicon}
    if len(set(lexicons.values())) > 1:
        listed = ", ".join(f"{name} with {lexicon}" for name, lexicon in lexicons.items())
        notes.append(f"These runs were made with different lexicons, which can change their results: {listed}.")
    if (least := min(len(pairs) * 2.0 ** (1 - len(topics)), 1)) > 0.05:
        notes.append(
            f"With so few topics nothing can be significant: the smallest possible corrected p is {least:.2f}."
        )
    return Comparison(summary, pairs, topics, curves, notes, list(first.overall))
