"""Scoring a run against judgements, under trec_eval's names."""

import ast
import math
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import cast

import pytrec_eval
lazy import ir_measures

from hybrid.base.errors import UsageError, suggestion
from hybrid.evaluation import video_measures
from hybrid.evaluation.examples import without_examples
from hybrid.evaluation.judgements import Judgements
from hybrid.evaluation.runs import DEPTH, Run

OFFICIAL = (
    "num_q",
    "num_ret",
    "num_rel",
    "num_rel_ret",
    "map",
    "gm_map",
    "Rprec",
    "bpref",
    "recip_rank",
    "iprec_at_recall",
    "P",
)
_TREC = sorted(pytrec_eval.supported_measures - {"runid", "relstring"})
_KNOWN = ("known_precision", "known_recall", "known_recip_rank")
_OWN = ("xinfAP", "hits", *_KNOWN)
_WITH_CUTOFFS = ("P", "recall", "ndcg_cut", "map_cut", "success", "relative_P", "hits", "xinfAP")


@dataclass
class Evaluation:
    """Each measure by topic and overall, and what a reader should know about them."""

    by_topic: dict[str, dict[str, float]]
    overall: dict[str, float]
    notes: list[str]


def evaluate(
    judgements: Judgements,
    run: Run,
    measures: Iterable[str] = (),
    *,
    level: int = 1,
    complete: bool = True,
    examples: Mapping[str, Collection[str]] | None = None,
) -> Evaluation:
    """Measures are named as in trec_eval (`map`, `P_10`, `ndcg_cut.5,10`, `all_trec`) or ir-measures (`nDCG@10`).

    A grade of `level` or more is relevant. If `complete`, a judged topic that the run lacks scores 0.
    The `examples`, which are the run's own unless given, count neither as found nor as missed.
    """
    judgements, notes = judgements.renamed(set(run.rankings))
    is_foreign = _shares_no_shot(judgements, run)
    judgements, run, on_examples = without_examples(judgements, run, run.examples if examples is None else examples)
    notes += on_examples
    names = list(measures) or [
        *OFFICIAL,
        *["xinfAP"] * bool(judgements.strata),
        *(["hits", *_KNOWN] if judgements.items else []),
    ]
    topics = sorted(topic for topic in judgements.relevance if complete or topic in run.rankings)
    for count, wording in (
        (
            len(judgements.relevance.keys() - run.rankings.keys()),
            f"judged but not in the run, and {'scored as 0' if complete else 'left out'}",
        ),
        (len(run.rankings.keys() - judgements.relevance.keys()), "in the run but not judged, and left out"),
    ):
        notes += [f"{run.name}: {count} {'topic is' if count == 1 else 'topics are'} {wording}."] * bool(count)
    rankings = {topic: [shot for shot, _ in run.rankings.get(topic, ())] for topic in topics}
    if is_foreign:
        notes.append(f"{run.name}: none of its shots is judged. Are both from the same shot reference?")
    by_topic: dict[str, dict[str, float]] = {topic: {} for topic in topics}
    expanded = [part for name in names for part in {"official": OFFICIAL, "all_trec": _TREC}.get(name, [name])]
    if "xinfAP" in expanded and (longest := max(map(len, rankings.values()), default=0)) > DEPTH:
        notes.append(f"{run.name}: xinfAP counts the first {DEPTH:,} shots. To count all, ask for xinfAP_{longest}.")
    for name in dict.fromkeys(expanded):
        for topic, values in _measure(name, judgements, rankings, level).items():
            by_topic[topic] |= values
    overall = {
        name: _overall(name, [values[name] for values in by_topic.values()])
        for name in next(iter(by_topic.values()), {})
    }
    shown = {
        topic: {name: value for name, value in values.items() if name != "num_q" and not name.startswith("gm_")}
        for topic, values in by_topic.items()
    }
    return Evaluation(shown, overall, notes)


def _shares_no_shot(judgements: Judgements, run: Run) -> bool:
    named = {
        topic: [*(shot for shot, _ in run.rankings.get(topic, ())), *run.examples.get(topic, ())]
        for topic in judgements.relevance
    }
    return any(named.values()) and all(judgements.relevance[topic].keys().isdisjoint(named[topic]) for topic in named)


def _overall(name: str, values: list[float]) -> float:
    if name.startswith("num_"):
        return sum(values)
    mean = sum(values) / len(values)
    return math.exp(mean) if name.startswith("gm_") else mean


def _measure(
    name: str, judgements: Judgements, rankings: dict[str, list[str]], level: int
) -> dict[str, dict[str, float]]:
    cut = re.fullmatch(rf"({'|'.join(_WITH_CUTOFFS)})[._]([1-9]\d{{0,6}}(?:,[1-9]\d{{0,6}})*)", name, re.ASCII)
    base = cut[1] if cut else name
    if base in (*_OWN, "iprec_at_recall", "11pt_avg"):
        depths = list(map(int, cut[2].split(","))) if cut else []
        return {topic: _own(base, depths, ranking, judgements, topic, level) for topic, ranking in rankings.items()}
    # Scores from ranks keep the order exact. An empty ranking gets a shot that nobody judged.
    scores = {
        topic: {shot: -float(rank) for rank, shot in enumerate(ranking or [" "])} for topic, ranking in rankings.items()
    }
    # Judgements that are no part of the run matter only as counts, so those that are not judged are dropped.
    graded = {
        topic: {
            shot: grade for shot, grade in judgements.relevance[topic].items() if grade >= 0 or shot in scores[topic]
        }
        or {"  ": 0}
        for topic in rankings
    }
    if base in _TREC:
        values: dict[str, dict[str, float]] = pytrec_eval.RelevanceEvaluator(
            graded, {f"{base}.{cut[2]}" if cut else base}, level
        ).evaluate(scores)
        empty = {"num_ret": 0.0, "utility": 0.0}
        return {
            topic: {key: value if rankings[topic] else empty.get(key, value) for key, value in values[topic].items()}
            for topic in values
        }
    try:
        measure = _named_measure(name)
        found = {metric.query_id: float(metric.value) for metric in ir_measures.iter_calc([measure], graded, scores)}
    except ValueError, SyntaxError, AssertionError, KeyError, TypeError:
        raise UsageError(f"There is no measure {name!r}.{suggestion(name, [*_TREC, *_OWN])}") from None
    return {topic: {name: found.get(topic, 0.0)} for topic in rankings}


def _named_measure(name: str) -> ir_measures.Measure:
    """`nDCG@10` or `P(rel=2)@5`. Read here, because ir-measures' own parser needs parts that `ast` no longer has."""
    head, _, cutoff = name.partition("@")
    match ast.parse(head.strip(), mode="eval").body:
        case ast.Name(kind):
            measure = ir_measures.measures.registry[kind]
        case ast.Call(ast.Name(kind), [], keywords):
            options = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in keywords}
            measure = ir_measures.measures.registry[kind](**options)
        case _:
            raise ValueError(name)
    return cast(ir_measures.Measure, measure @ ast.literal_eval(cutoff.strip()) if cutoff else measure)


def _own(
    name: str, depths: list[int], ranking: list[str], judgements: Judgements, topic: str, level: int
) -> dict[str, float]:
    relevance = judgements.relevance[topic]
    if name == "xinfAP":
        strata = judgements.strata.get(topic, {})
        named = {f"{name}_{depth}": depth for depth in depths} or {name: DEPTH}
        return {
            key: video_measures.extended_inferred_ap(ranking, relevance, strata, depth) for key, depth in named.items()
        }
    relevant = {shot for shot, grade in relevance.items() if grade >= level}
    if name == "hits":
        return {f"hits_{depth}": video_measures.hits(ranking, relevant, depth) for depth in depths} or {
            name: video_measures.hits(ranking, relevant, 100)
        }
    if name in _KNOWN:
        return {
            name: video_measures.known_items(ranking, judgements.items.get(topic) or [{shot} for shot in relevant])[
                name
            ]
        }
    curve = _interpolated_precision(ranking, relevant)
    return {name: sum(curve.values()) / len(curve)} if name == "11pt_avg" else curve


def _interpolated_precision(ranking: list[str], relevant: set[str]) -> dict[str, float]:
    """As trec_eval 10 does it: version 9, which ir-measures wraps, rounds each recall level up instead."""
    ranks = [rank for rank, shot in enumerate(ranking, 1) if shot in relevant]
    precisions = [found / rank for found, rank in enumerate(ranks, 1)]
    return {
        f"iprec_at_recall_{tenth / 10:.2f}": max(
            precisions[max(int(tenth / 10 * len(relevant) + 0.5), 1) - 1 :], default=0.0
        )
        for tenth in range(11)
    }
