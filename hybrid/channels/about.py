"""`about:` the meaning of what is said, by sentence vectors."""

import numpy as np

from hybrid.channels.base import Channel, Evidence, Search, best_by_shot, best_times, nothing
from hybrid.lexicon.directions import sigmoid
from hybrid.store.snapshot import members
from hybrid.syntax.tree import Term
from indexes.ranking import leaders
from indexes.vectors import VectorTable
lazy from hybrid.base.cache import fingerprint, made_once

# Talk about nothing in particular. An encoder's similarities have no natural zero, so these set one.
_SMALL_TALK = (
    "So that is what we are going to look at today, and I hope you find it useful. Let's get started.",
    "Well, I don't know. She told me that they would be here by now, but nobody has seen them since.",
    "The committee met on Tuesday and agreed to publish its report early next year, a spokesman said.",
    "You can see it over here on the left. Now take the other one, put it on top, and there you go.",
    "For thousands of years people have lived in this region, and much about it has never changed.",
    "Thank you all very much for coming. It was a great game and we are really happy with the result.",
)
_EVEN_LEAD = 0.105
# Steep below a match, so that chatter adds nothing to other channels; gentle above, so that they can still lift it.
_STEEPNESS_BELOW, _STEEPNESS_ABOVE = 45.0, 18.0
_EDGE_HANDICAP = 0.01
_RESCORED = 1000


def small_talk(search: Search) -> np.ndarray:
    encoder = search.snapshot.kit.sentences
    folder = made_once(
        encoder.model.folder / f"small-talk-{fingerprint(_SMALL_TALK)}",
        lambda draft: np.save(draft / "mean.npy", np.mean([encoder.passage(text) for text in _SMALL_TALK], 0)),
    )
    return np.asarray(np.load(folder / "mean.npy"))


def score(search: Search, term: Term) -> Evidence:
    snapshot = search.snapshot
    passages = VectorTable(snapshot.columns, "passage")
    if not len(passages):
        return nothing(search)
    shots, which, centrality, times = (
        snapshot.columns[f"heard.{name}"] for name in ("shot", "passage", "centrality", "time")
    )
    question = snapshot.kit.sentences.question(term.text)
    near = passages.products(question, exact=search.exact)[:, 0]
    # Sentence vectors lie so close together that a quick scan's rounding reorders the best.
    closest = leaders(near, _RESCORED)
    near[closest] = passages.products(question, closest, exact=True)[:, 0]
    heard = near.take(which) + _EDGE_HANDICAP * centrality
    heard -= question @ small_talk(search) + _EDGE_HANDICAP
    best = best_by_shot(snapshot.size, shots, heard, -1)

    def locate(rows: np.ndarray) -> np.ndarray:
        places = members(shots, rows)
        return best_times(rows, shots[places], heard[places], times[places])

    lead = best - _EVEN_LEAD
    odds = np.minimum(_STEEPNESS_BELOW * lead, _STEEPNESS_ABOVE * lead)
    return Evidence(sigmoid(odds) * (best > -1), locate=locate)


CHANNEL = Channel("about", "the meaning of what is said", score, source="speech")
