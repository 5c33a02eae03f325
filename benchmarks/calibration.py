"""Fits the numbers in `hybrid/scoring/calibration.py`, and measures "no good match" on other queries."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

import hybrid
from benchmarks.bench import Bench, Result, at_least
from benchmarks.labels import PRESENT, SHOWN
from benchmarks.photographs import labelled_concepts
from benchmarks.queries import NOT_SAID, NOT_SEEN, SAID
from benchmarks.search import mixed_library, question_halves
from hybrid.lexicon.directions import EVEN_MARGIN, STEEPNESS, directions
from hybrid.modalities.meaning.about import live_passages
from hybrid.modalities.picture.embeddings import embeddings
from hybrid.scoring import calibration
from hybrid.scoring.channel import QuerySigns, Scoring

_QUESTIONS = 100


def _queries(bench: Bench, half: int) -> dict[str, list[str]]:
    """Half 0 is for fitting, and half 1 is kept apart."""
    questions = question_halves(bench)[half]
    return {
        "things seen": PRESENT[half::2],
        "captions": [row["caption"] for row in bench.table("msrvtt200/captions.tsv")][half::2],
        "things not seen": NOT_SEEN[half::2],
        "names and abstract things said": [text for text, _ in SAID[half::2]],
        "questions": [row["question"] for row in questions[:: len(questions) // _QUESTIONS][:_QUESTIONS]],
        "things not said": NOT_SAID[half::2],
    }


def _signs(library: hybrid.Library, field: str, text: str) -> QuerySigns:
    snapshot = library.snapshot()
    scoring, term = Scoring(snapshot, snapshot.live), hybrid.term(field, text)
    return snapshot.once(term, lambda: hybrid.CHANNELS[field].score(scoring, term).signs)


def _best_values(library: hybrid.Library, field: str, texts: Sequence[str]) -> tuple[np.ndarray, float]:
    """Each query's best value, before any threshold, and the luck of a library of that size."""
    snapshot, is_seen = library.snapshot(), field == "seen"
    count = int(snapshot.frames.live.sum()) if is_seen else live_passages(snapshot)
    slopes = [calibration.PICTURE_STEEPNESS] * 2 if is_seen else calibration.MEANING_STEEPNESS
    odds = np.array([_signs(library, field, text).best for text in texts])
    now = calibration.PICTURE if is_seen else calibration.MEANING
    return odds / np.where(odds < 0, *slopes) + now.among(count), calibration.luck(count)


def _threshold(
    libraries: Sequence[hybrid.Library], field: str, present: list[str], absent: list[str], refused: float
) -> Result:
    """In a small library and in a larger one, it refuses this share of the absent things."""
    (small, few), (large, many) = (_best_values(library, field, absent) for library in libraries)
    growth = (large.mean() - small.mean()) / (many - few)
    level = np.quantile([*(small - growth * few), *(large - growth * many)], refused)
    ceiling = max(np.quantile(_best_values(libraries[1], field, present)[0], 0.25), level + growth * many)
    form, now = "{:.3f}, {:.3f}, {:.3f}", calibration.PICTURE if field == "seen" else calibration.MEANING
    return Result(
        f"`{field}:` threshold, its growth and its ceiling",
        form.format(level, growth, ceiling),
        f"in use: {form.format(*now)}",
    )


def _weighing(library: hybrid.Library, field: str, groups: dict[str, tuple[list[str], bool]]) -> Result:
    """Each kind of query counts alike, and so do the two answers."""
    rows, answers, weights = [], [], []
    for texts, answer in groups.values():
        for text in texts:
            rows.append((*_signs(library, field, text)[:2], _signs(library, "seen", text).visibility))
            answers.append(answer)
            weights.append(100 / len(texts) / sum(other == answer for _, other in groups.values()))
    model = LogisticRegression().fit(rows, answers, weights)
    fitted, now = (*model.intercept_, *model.coef_[0]), calibration.WEIGHINGS[field]
    listed = (", ".join(f"{value:.2f}" for value in values) for values in (fitted, now))
    return Result(
        f"`{field}:` in plain text: bias, best, standout, visibility", next(listed), f"in use: {next(listed)}"
    )


def scores(bench: Bench) -> Iterator[Result]:
    library, queries = mixed_library(bench), _queries(bench, 0)
    seen, captions, not_seen, names, questions, not_said = queries.values()
    now = f"in use: {calibration.USUAL_HUBNESS:.3f}, {calibration.USUAL_SPREAD:.3f}"
    yield Result(
        "The usual hubness and spread", "{:.3f}, {:.3f}".format(*embeddings(library.snapshot().frames).usual), now
    )
    libraries = bench.library("footage", bench.data / "footage"), library
    # A like thing is often taken for an absent one in a picture, so to refuse more would lose too many that are there.
    yield _threshold(libraries, "seen", seen + captions, not_seen, 0.88)
    yield _threshold(libraries, "about", questions, not_said + not_seen, 0.97)
    groups = {name: (texts, name in ("things seen", "captions")) for name, texts in queries.items()}
    yield _weighing(library, "seen", groups)
    groups = {
        name: (texts, texts in (names, questions)) for name, texts in queries.items() if texts not in (seen, captions)
    }
    yield _weighing(library, "about", groups)
    described, talk = seen + captions + not_seen, names + questions + not_said
    visibilities = [[_signs(library, "seen", text).visibility] for text in described + talk]
    model = LogisticRegression().fit(visibilities, [True] * len(described) + [False] * len(talk))
    fitted, now = (*model.intercept_, *model.coef_[0]), "in use: {:.2f}, {:.2f}".format(*calibration.DESCRIPTION)
    yield Result("That words describe a picture: bias, visibility", "{:.2f}, {:.2f}".format(*fitted), now)


def _curve(what: str, margins: Sequence[float], shown: Sequence[bool]) -> Result:
    # In hundredths, so that the fit's usual penalty on large weights is slight.
    model = LogisticRegression(class_weight="balanced").fit(100 * np.array(margins)[:, None], shown)
    slope = 100 * model.coef_[0, 0]
    return Result(
        f"`concept:` even margin and steepness, {what}",
        f"{-model.intercept_[0] / slope:.3f}, {slope:.0f}",
        f"in use: {EVEN_MARGIN:.3f}, {STEEPNESS:.0f}",
    )


def concepts(bench: Bench) -> Iterator[Result]:
    """The curve from a description's margin to a concept's confidence, by a logistic fit."""
    pictures = embeddings(bench.library("footage", bench.data / "footage").snapshot().frames)
    things = PRESENT + NOT_SEEN
    margins = pictures.table.products(directions(pictures.encoder, things)) - pictures.baseline[:, None]
    yield _curve(f"from {len(things)} things in or not in the footage", margins.max(0), np.isin(things, PRESENT))
    scores, shown = map(np.concatenate, zip(*labelled_concepts(bench, SHOWN, range(1, 169, 2)).values(), strict=True))
    margins = np.log(scores / (1 - scores)) / STEEPNESS + EVEN_MARGIN
    yield _curve("from five common concepts in half of the labelled MSR-VTT shots", margins, shown)


def no_match(bench: Bench, half: int = 1) -> Iterator[Result]:
    library, shares = mixed_library(bench), {}
    for name, texts in _queries(bench, half).items():
        is_absent = "not" in name.split()
        shares[name] = np.mean([bool(library.query(text).matches) != is_absent for text in texts])
        verdict = 'get "no good match"' if is_absent else "match"
        yield at_least(f"Of {len(texts)} {name}, those that {verdict}", shares[name], 0.9)
    firsts = [
        Path(library.search(text, 1)[0].path).name[:3] == file and bool(library.search(text, 1)[0].snippet)
        for text, file in SAID[half::2]
    ]
    yield Result(
        "Of those names and abstract things, the first hit is speech in the right file", f"{np.mean(firsts):.3f}"
    )
