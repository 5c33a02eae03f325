"""`about:` the meaning of what is said, by sentence vectors."""

from collections.abc import Sequence

import numpy as np

from hybrid.base.errors import ModelError
from hybrid.lexicon.directions import sigmoid
from hybrid.modalities.meaning.across import english_cosines, foreign_cosines
from hybrid.modalities.meaning.encoders import sentence_encoder, understands_only_english
from hybrid.modalities.meaning.wording import Wording, wording_of
from hybrid.scoring import calibration
from hybrid.scoring.channel import (
    Channel,
    Evidence,
    Judged,
    QuerySigns,
    Scoring,
    Span,
    best_by_shot,
    best_times,
    no_evidence,
)
from hybrid.scoring.regression import regress, strongest_pull
from hybrid.scoring.snapshot import Snapshot, members
from hybrid.syntax.tree import Term
from indexes.ranking import RESCORED, leaders
from indexes.vectors import VectorTable
lazy from hybrid.base.cache import fingerprint, made_once
lazy from hybrid.models.encoders import SentenceEncoder

# Talk about nothing in particular. An encoder's similarities have no natural zero, so these set one.
_SMALL_TALK = (
    "So that is what we are going to look at today, and I hope you find it useful. Let's get started.",
    "Well, I don't know. She told me that they would be here by now, but nobody has seen them since.",
    "The committee met on Tuesday and agreed to publish its report early next year, a spokesman said.",
    "You can see it over here on the left. Now take the other one, put it on top, and there you go.",
    "For thousands of years people have lived in this region, and much about it has never changed.",
    "Thank you all very much for coming. It was a great game and we are really happy with the result.",
)
_EDGE_HANDICAP = 0.01
_BY_WORDS = 0.4  # the part that a word-by-word translation has; set by hand


def small_talk(encoder: SentenceEncoder) -> np.ndarray:
    folder = made_once(
        encoder.model.folder / f"small-talk-{fingerprint(_SMALL_TALK)}",
        lambda draft: np.save(draft / "mean.npy", np.mean([encoder.passage(text) for text in _SMALL_TALK], 0)),
    )
    return np.asarray(np.load(folder / "mean.npy"))


def expect(snapshot: Snapshot, texts: Sequence[str]) -> None:
    if snapshot.columns.rows("passage.steps"):
        wordings = [wording_of(snapshot, text) for text in texts]
        sentence_encoder(snapshot.models, snapshot.options).question.expect(
            [one.english or one.text for one in wordings]
        )


def live_passages(snapshot: Snapshot) -> int:
    return snapshot.once("live passages", lambda: int(snapshot.live[snapshot.columns["passage.shot"]].sum()))


def score(scoring: Scoring, term: Term) -> Evidence:
    snapshot = scoring.snapshot
    passages = VectorTable(snapshot.columns, "passage")
    if not len(passages):
        return no_evidence(scoring)
    shots, which, centrality, times = (
        snapshot.columns[f"heard.{name}"] for name in ("shot", "passage", "centrality", "time")
    )
    wording = wording_of(snapshot, term.text)
    leads, notes = _leads(scoring, wording)
    heard = leads.take(which) + _EDGE_HANDICAP * (centrality - 1)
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

    is_heard, odds = (best > -1) & snapshot.live, calibration.meaning_odds(best, live_passages(snapshot))
    signs = QuerySigns(float(odds.max(initial=-60, where=is_heard)), calibration.standout(best[is_heard]))
    evidence = Evidence(sigmoid(odds) * (best > -1), locate=locate, spans=spans, signs=signs)
    evidence.readings, evidence.notes = wording.readings, (*wording.notes, *notes)
    return evidence


def _leads(scoring: Scoring, wording: Wording) -> tuple[np.ndarray, list[str]]:
    """Each passage's lead: how much nearer it is to the query than small talk is. Also notes on any failure."""
    snapshot, passages = scoring.snapshot, VectorTable(scoring.snapshot.columns, "passage")
    encoder = sentence_encoder(snapshot.models, snapshot.options)
    question = encoder.question(wording.english or wording.text)
    leads = passages.products(question, exact=scoring.exact)[:, 0]
    closest = leaders(leads, RESCORED)
    leads[closest] = passages.products(question, closest, exact=True)[:, 0]
    leads -= question @ small_talk(encoder)
    try:
        if wording.is_foreign and understands_only_english(snapshot.options):
            rows, cosines = english_cosines(snapshot, wording.text, leads)
            share = _BY_WORDS if wording.english else 0.0
            mixed = share * leads[rows] + (1 - share) * calibration.lead_of_cosine(cosines)
            np.minimum(leads, mixed.min(initial=1) - _EDGE_HANDICAP, out=leads)
            leads[rows] = mixed
        rows, cosines = foreign_cosines(snapshot, wording.text, exact=scoring.exact)
        leads[rows] = calibration.lead_of_cosine(cosines)
    except ModelError as error:
        return leads, [f"Meaning was not searched across languages, since {error}"]
    return leads, []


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
    reads=("meaning", "speech", "languages"),
    feedback=feedback,
    expect=expect,
    label="meaning",
)
