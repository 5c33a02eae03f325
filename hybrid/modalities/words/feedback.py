"""More and less like some shots, by their words."""

from collections import Counter, defaultdict

import numpy as np

from hybrid.modalities.words.index import speech_index
from hybrid.scoring.channel import Judged, Scoring
from hybrid.scoring.regression import UNWANTED
from indexes.okapi import idf

_EXPANSION_TERMS = 15  # set by hand


def feedback(scoring: Scoring, judged: Judged) -> np.ndarray | None:
    """Rocchio: the terms that best tell the wanted shots from the unwanted and the rest."""
    snapshot = scoring.snapshot
    if not snapshot.columns.rows("token.term"):
        return None
    index, terms, sides = speech_index(snapshot), snapshot.columns["token.term"], Counter(judged.values())
    votes: dict[int, float] = defaultdict(float)
    places = np.flatnonzero(np.isin(index.shot, list(judged)))
    for row, wanted in judged.items():
        for key in set(terms[places[index.shot[places] == row]].tolist()) - {0}:
            votes[key] += (1 if wanted else UNWANTED) / sides[wanted]
    having = {
        key: np.unique(index.shot[index.postings.find(key)])
        for key in sorted(votes, key=lambda key: -abs(votes[key]))[:200]
    }
    having = {key: shots[snapshot.live[shots]] for key, shots in having.items()}
    # A term that only the examples have can find nothing new.
    merit = {
        key: votes[key] * idf(int(snapshot.live.sum()), len(shots))
        for key, shots in having.items()
        if set(shots[: len(judged) + 1].tolist()) - judged.keys()
    }
    chosen = sorted(merit, key=lambda key: -abs(merit[key]))[:_EXPANSION_TERMS]
    if not chosen:
        return None
    pull = np.zeros(snapshot.size, np.float32)
    for key in chosen:
        pull[having[key]] += merit[key]
    return pull / sum(abs(merit[key]) for key in chosen)
