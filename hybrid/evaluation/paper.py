"""Tables as a paper prints them: the measures' usual names, the best in bold, and a dagger for significance."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from hybrid.evaluation.tables import Marked, table_text
lazy from hybrid.evaluation.comparison import Comparison

_SIGNIFICANT = 0.05
_TEST = f"p < {_SIGNIFICANT}, paired randomisation test with Holm's correction"
_USUAL_NAMES = {
    "map": "MAP",
    "gm_map": "GMAP",
    "recip_rank": "MRR",
    "Rprec": "R-Prec",
    "ndcg": "nDCG",
    "ndcg_cut": "nDCG",
    "map_cut": "MAP",
    "P": "P",
    "recall": "R",
    "success": "Success",
    "xinfAP": "xinfAP",
    "hits": "Hits",
    "iprec_at_recall": "iP",
    "11pt_avg": "11-point AP",
    "num_q": "Topics",
    "num_ret": "Retrieved",
    "num_rel": "Relevant",
    "num_rel_ret": "Relevant retrieved",
    "known_precision": "Known-item precision",
    "known_recall": "Known-item recall",
    "known_recip_rank": "Known-item MRR",
}
_NOT_MERITS = ("num_q", "num_ret", "num_rel", "num_nonrel_judged_ret", "NumQ", "NumRet", "NumRel")


def usual_name(measure: str) -> str:
    """`P_10` is P@10, and `recip_rank` is MRR."""
    if (cut := re.fullmatch(r"(.+)_([\d.]+)", measure)) and cut[1] in _USUAL_NAMES:
        return f"{_USUAL_NAMES[cut[1]]}@{cut[2]}"
    return "Hits@100" if measure == "hits" else _USUAL_NAMES.get(measure, measure)


def _best_in_bold(measure: str, values: Mapping[str, float | None]) -> dict[str, Marked]:
    """Values that print alike are equal. Where all are, none is best."""
    printed = {round(value, 4) for value in values.values() if value is not None}
    best = max(printed) if len(printed) > 1 and measure not in _NOT_MERITS else None
    return {
        name: Marked(round(value) if measure.startswith("num_") else value, round(value, 4) == best)
        if value is not None
        else Marked(None)
        for name, value in values.items()
    }


def _interval(row: Mapping[str, Any]) -> str:
    return f"({row['low']:.4f}, {row['high']:.4f})"


def _p(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"


def _summary(comparison: Comparison) -> list[dict[str, Any]]:
    columns = {
        measure: _best_in_bold(measure, {row["run"]: row[measure] for row in comparison.summary})
        for measure in comparison.measures
    }
    rows = []
    for row in comparison.summary:
        cells = {usual_name(measure): column[row["run"]] for measure, column in columns.items()}
        tested = usual_name(comparison.measure)
        differs = row["p_holm"] is not None and row["p_holm"] < _SIGNIFICANT
        first = {"Run": row["run"], tested: cells.pop(tested)._replace(dagger=differs), "95% interval": _interval(row)}
        rows.append(first | cells)
    return rows


def _pairs(comparison: Comparison) -> list[dict[str, Any]]:
    return [
        {
            "Run": pair["run"],
            "Against": pair["against"],
            f"{usual_name(comparison.measure)} gain": Marked(pair["difference"], dagger=pair["p_holm"] < _SIGNIFICANT),
            "95% interval": _interval(pair),
            **{outcome.capitalize(): pair[outcome] for outcome in ("wins", "losses", "ties")},
            "p": _p(pair["p"]),
            "p (Holm)": _p(pair["p_holm"]),
        }
        for pair in comparison.pairs
    ]


def comparison_table(
    comparison: Comparison, kind: str, table: Literal["summary", "pairs", "topics"] = "summary"
) -> str:
    """One of a comparison's tables as `markdown`, `latex` or `html`."""
    if table == "summary":
        return table_text(_summary(comparison), kind, f"differs from {comparison.summary[0]['run']}: {_TEST}")
    if table == "pairs":
        return table_text(_pairs(comparison), kind, _TEST)
    # The space keeps the heading apart from a run of the same name.
    rows = [{"Topic ": topic} | _best_in_bold(comparison.measure, row) for topic, row in comparison.topics.items()]
    return table_text(rows, kind)


def scores_table(scores: Sequence[Mapping[str, Any]], kind: str) -> str:
    """From a `run`, `topic`, `measure` and `value` for each score, to a column for each run."""
    runs = dict.fromkeys(score["run"] for score in scores)
    values: dict[tuple[str, str], dict[str, float | None]] = {}
    for score in scores:
        values.setdefault((score["topic"], score["measure"]), dict(runs))[score["run"]] = score["value"]
    by_topic = len({topic for topic, _ in values}) > 1
    rows = [
        {"Measure ": usual_name(measure)} | ({"Topic ": topic} if by_topic else {}) | _best_in_bold(measure, row)
        for (topic, measure), row in values.items()
    ]
    return table_text(rows, kind)
