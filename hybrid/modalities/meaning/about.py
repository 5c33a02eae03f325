"""`about:` the meaning of what is said, by sentence vectors."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from hybrid.lexicon.directions import sigmoid
from hybrid.scoring.channel import Channel, Evidence, Judged, Scoring, Span, best_by_shot, best_times, nothing
from hybrid.scoring.regression import regress, strongest_pull
from hybrid.scoring.snapshot import members
from hybrid.syntax.tree import Term
from indexes.ranking import leaders
from indexes.vectors import VectorTable
lazy from hybrid.base.cache import fingerprint, made_once
lazy from hybrid.models.encoders import SentenceEncoder
lazy from hybrid.models.loaded import LoadedModels

# Talk about nothing in particular. An encoder's similarities have no natural zero, so these set one.
_SMALL_TALK = (
    "So that is what we are going to look at today, and I hope you find it useful. Let's get started.",
    "Well, I don't know. She told me that they would be here by now, but nobody has seen them since.",
    "The committee met on Tuesday and agreed to publish its report early next year, a spokesman said.",
    "You can see it over here on the left. Now take the other one, put it on top, and there you go.",
    "For thousands of years people have lived in this region, and much about it has never changed.",
    "Thank you all very much for coming. It was a great game and we are really happy with the result.",
)
# benchmarks/calibration.py fits such a curve, to set beside this one.
EVEN_LEAD = 0.105
# Steep below a match, so that chatter adds nothing to other channels; gentle above, so that they can still lift it.
STEEPNESS_BELOW, STEEPNESS_ABOVE = 45.0, 18.0
_EDGE_HANDICAP = 0.01
_RESCORED = 1000


def sentence_encoder(models: LoadedModels, options: Mapping[str, Any]) -> SentenceEncoder:
    return models.get(SentenceEncoder, options["sentence_model"])


def small_talk(encoder: SentenceEncoder) -> np.ndarray:
    folder = made_once(
        encoder.model.folder / f"small-talk-{fingerprint(_SMALL_TALK)}",
        lambda draft: np.save(draft / "mean.npy", np.mean([encoder.passage(text) for text in _SMALL_TALK], 0)),
    )
    return np.asarray(np.load(folder / "mean.npy"))


def score(scoring: Scoring, term: Term) -> Evidence:
    snapshot = scoring.snapshot
    passages = VectorTable(snapshot.columns, "passage")
    if not len(passages):
        return nothing(scoring)
    shots, which, centrality, times = (
        snapshot.columns[f"heard.{name}"] for name in ("shot", "passage", "centrality", "time")
    )
    encoder = sentence_encoder(snapshot.models, snapshot.options)
    question = encoder.question(term.text)
    near = passages.products(question, exact=scoring.exact)[:, 0]
    # Sentence vectors lie so close together that a quick scan's rounding reorders the best.
    closest = leaders(near, _RESCORED)
    near[closest] = passages.products(question, closest, exact=True)[:, 0]
    heard = near.take(which) + _EDGE_HANDICAP * centrality
    heard -= question @ small_talk(encoder) + _EDGE_HANDICAP
    best = best_by_shot(snapshot.size, shots, heard, -1)

    def locate(rows: np.ndarray) -> np.ndarray:
        places = members(shots, rows)
        return best_times(rows, shots[places], heard[places], times[places])

    def spans(row: int) -> list[Span]:
        first, stop = shots.searchsorted(np.array([row, row + 1], shots.dtype)).tolist()
        if first == stop:
            return []
        place = first + int(heard[first:stop].argmax())
        start, end = snapshot.columns["passage.times"][which[place]].tolist()
        return [Span(start, end, float(times[place]) if start <= times[place] <= end else (start + end) / 2)]

    lead = best - EVEN_LEAD
    odds = np.minimum(STEEPNESS_BELOW * lead, STEEPNESS_ABOVE * lead)
    return Evidence(sigmoid(odds) * (best > -1), locate=locate, spans=spans)


def feedback(scoring: Scoring, judged: Judged) -> np.ndarray | None:
    """Each judged shot stands for the passage to which it is most central."""
    columns = scoring.snapshot.columns
    passages, shots, which = VectorTable(columns, "passage"), columns["heard.shot"], columns["heard.passage"]
    places = {row: own for row in judged if len(own := members(shots, np.array([row])))}
    keys = {int(which[own[columns["heard.centrality"][own].argmax()]]): judged[row] for row, own in places.items()}

    def kernel(rows: np.ndarray, among: np.ndarray | None) -> np.ndarray:
        return np.asarray(np.exp(-7 * passages.squared_distances(passages[rows], among, exact=scoring.exact)))

    return strongest_pull(scoring, shots, regress(len(passages), kernel, keys)[which]) if keys else None


ABOUT = Channel(
    "about",
    "the meaning of what is said",
    score,
    side="speech",
    reads=("meaning", "speech"),
    feedback=feedback,
    label="meaning",
)
