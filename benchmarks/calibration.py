"""The constants that turn a model's similarities into scores, derived again by logistic regression."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

import hybrid
from benchmarks.bench import Bench, Result
from hybrid.lexicon import directions
from hybrid.modalities.meaning import about

_DEPTH = 20  # the hits that people look at are those whose scores must be right


def _fitted(what: str, values: np.ndarray, right: list[bool], shipped: str) -> Result:
    model = LogisticRegression(C=1e9).fit(values[:, None], right)
    steepness = model.coef_[0, 0]
    return Result(what, f"even at {-model.intercept_[0] / steepness:.3f}, steepness {steepness:.0f}", shipped)


def scores(bench: Bench) -> Iterator[Result]:
    clips = bench.library("msrvtt", bench.data / "msrvtt200/clips")
    judged = [
        (hit.score, Path(hit.path).name == row["file"])
        for row in bench.table("msrvtt200/captions.tsv")
        for hit in clips.search(hybrid.term("seen", row["caption"]), _DEPTH, group="file")
    ]
    margins = logit([score for score, _ in judged]) / directions.STEEPNESS + directions.EVEN_MARGIN
    shipped = f"in use: {directions.EVEN_MARGIN}, {directions.STEEPNESS:.0f}"
    yield _fitted("`seen:`, on MSR-VTT's captions", margins, [right for _, right in judged], shipped)

    talks = bench.library("tutorials", bench.data / "tutorials/transcripts")
    judged = [
        (hit.score, Path(hit.path).name == row["file"] and float(row["start"]) <= hit.time <= float(row["end"]))
        for row in bench.table("tutorials/questions.tsv")
        for hit in talks.search(hybrid.term("about", row["question"]), _DEPTH)
    ]
    odds = logit([score for score, _ in judged])
    leads = odds / np.where(odds < 0, about.STEEPNESS_BELOW, about.STEEPNESS_ABOVE) + about.EVEN_LEAD
    shipped = f"in use: {about.EVEN_LEAD}, {about.STEEPNESS_BELOW:.0f} below and {about.STEEPNESS_ABOVE:.0f} above"
    yield _fitted("`about:`, on the tutorials' questions", leads, [right for _, right in judged], shipped)
