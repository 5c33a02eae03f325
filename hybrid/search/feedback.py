"""Relevance feedback, in the spaces that the query has used: pictures, low-level features, or speech."""

from collections import Counter, defaultdict
from collections.abc import Callable

import numpy as np

from hybrid.channels.base import MATCH, Channel, Evidence, Search, best_by_shot, nothing
from hybrid.channels.looks import USUAL_WEIGHTS
from hybrid.channels.said import speech_index
from hybrid.lexicon.directions import sigmoid
from hybrid.store.snapshot import Snapshot, members
from hybrid.search.listing import Listing
from indexes.okapi import idf
from indexes.vectors import VectorTable

_PULL = 9.0  # log-odds for a shot just like a wanted one
_NOISE = 0.4
_UNWANTED = -0.3
_EXPANSION_TERMS = 15
_NEIGHBOURS = 1000
_MOST_EXAMPLES = 200

Judged = dict[int, bool]


def _regress(
    count: int, kernel: Callable[[slice, np.ndarray | None], np.ndarray], rows: np.ndarray, wanted: np.ndarray
) -> np.ndarray:
    """Kernel ridge regression from the judged `rows` to all `count`. Examples that repeat each other count once."""
    targets = np.where(wanted, 1.0, _UNWANTED if wanted.any() else -0.7)
    weights = np.linalg.solve(kernel(slice(None), rows) + _NOISE * np.eye(len(rows)), targets).astype(np.float32)
    total = np.zeros(count, np.float32)
    for first in range(0, len(rows), 10):
        total += kernel(slice(first, first + 10), None) @ weights[first : first + 10]
    return total


def _by_frames(search: Search, judged: Judged, source: str) -> np.ndarray | None:
    snapshot, frames = search.snapshot, search.snapshot.frames
    usable = frames.embedded if source == "picture" else frames.live
    keys = {
        int(snapshot.key[row]): wanted
        for row, wanted in judged.items()
        if snapshot.key[row] >= 0 and usable[snapshot.key[row]]
    }
    if not keys:
        return None
    rows = np.array(list(keys))

    def kernel(some: slice, among: np.ndarray | None) -> np.ndarray:
        if source == "picture":
            return np.asarray(
                np.exp(2.5 * (frames.centred_cosines(frames.pictures[rows[some]], among, exact=search.exact) - 1))
            )
        parts = (
            weight * frames.looks(name).squared_distances(frames.looks(name)[rows[some]], among, exact=search.exact)
            for name, weight in USUAL_WEIGHTS.items()
        )
        return np.asarray(np.exp(-3 / sum(USUAL_WEIGHTS.values()) * sum(parts)))

    pull = best_by_shot(
        snapshot.size, frames.shot, _regress(len(frames), kernel, rows, np.array(list(keys.values()))) * usable, -9
    )
    return np.where(pull > -9, pull, 0)


def _by_meaning(search: Search, judged: Judged) -> np.ndarray | None:
    columns = search.snapshot.columns
    passages, shots, which = VectorTable(columns, "passage"), columns["heard.shot"], columns["heard.passage"]
    places = {row: members(shots, np.array([row])) for row in judged}
    keys = {
        int(which[own[columns["heard.centrality"][own].argmax()]]): judged[row]
        for row, own in places.items()
        if len(own)
    }
    if not keys:
        return None
    rows = np.array(list(keys))

    def kernel(some: slice, among: np.ndarray | None) -> np.ndarray:
        return np.asarray(np.exp(-7 * passages.squared_distances(passages[rows[some]], among, exact=search.exact)))

    pull = best_by_shot(
        search.snapshot.size, shots, _regress(len(passages), kernel, rows, np.array(list(keys.values())))[which], -9
    )
    return np.where(pull > -9, pull, 0)


def _by_words(search: Search, judged: Judged) -> np.ndarray | None:
    """Rocchio: the terms that best tell the wanted shots from the unwanted and the rest."""
    snapshot = search.snapshot
    if not snapshot.columns.rows("token.term"):
        return None
    index, terms, sides = speech_index(snapshot), snapshot.columns["token.term"], Counter(judged.values())
    votes: dict[int, float] = defaultdict(float)
    for row, wanted in judged.items():
        for key in set(terms[members(index.shot, np.array([row]))].tolist()) - {0}:
            votes[key] += (1 if wanted else _UNWANTED) / sides[wanted]
    holders = {
        key: np.unique(index.shot[index.postings.find(key)])
        for key in sorted(votes, key=lambda key: -abs(votes[key]))[:200]
    }
    holders = {key: shots[snapshot.live[shots]] for key, shots in holders.items()}
    # A term that only the examples have can find nothing new.
    merit = {
        key: votes[key] * idf(int(snapshot.live.sum()), len(shots))
        for key, shots in holders.items()
        if set(shots[: len(judged) + 1].tolist()) - judged.keys()
    }
    chosen = sorted(merit, key=lambda key: -abs(merit[key]))[:_EXPANSION_TERMS]
    if not chosen:
        return None
    pull = np.zeros(snapshot.size, np.float32)
    for key in chosen:
        pull[holders[key]] += merit[key]
    return pull / sum(abs(merit[key]) for key in chosen)


def _sources(base: Listing, judged: Judged) -> set[str]:
    """The sides of the recordings on which the query found these shots."""
    rows = np.array(list(judged))
    strength: dict[str, float] = {}
    for leaf in (leaf for part in base.evidence for leaf in part.leaves() if leaf.channel and leaf.channel.source):
        source = str(leaf.channel and leaf.channel.source).replace("screen", "picture")
        strength[source] = max(strength.get(source, 0.0), float(leaf.score[rows].max()))
    return {source for source, best in strength.items() if best >= 0.5 * max(strength.values())} or {
        "picture",
        "speech",
    }


def _pulls(search: Search, judged: Judged, sources: set[str]) -> list[np.ndarray]:
    found = [_by_frames(search, judged, source) for source in sorted(sources - {"speech"})]
    if "speech" in sources:
        found += [_by_meaning(search, judged), _by_words(search, judged)]
    return [pull for pull in found if pull is not None]


def with_feedback(snapshot: Snapshot, base: Listing, judged: Judged, *, exact: bool) -> Listing:
    """Move each shot's log-odds towards the wanted examples and away from the unwanted."""
    search, recent = Search(snapshot, snapshot.live, exact), dict(list(judged.items())[-_MOST_EXAMPLES:])
    pulls = (
        _pulls(search, recent, _sources(base, recent))
        or _pulls(search, recent, {"picture", "speech"})
        or _pulls(search, recent, {"looks"})
    )
    pull = np.mean(pulls, 0) if pulls else np.zeros(snapshot.size, np.float32)
    before = (
        np.where(base.kept, base.score, 0.02).clip(1e-6, 0.999) if base.evidence else np.where(base.kept, 0.1, 0.02)
    )
    # Scaled down first, so that the sum stays where a float can still tell scores apart.
    score = sigmoid(0.5 * (np.log(before / (1 - before)) + _PULL * (pull - 0.15))).astype(np.float32)
    neighbours = Listing(snapshot.live & (pull > 0.15), pull, base.matches, ()).best(snapshot, _NEIGHBOURS)
    kept = base.kept.copy()
    kept[neighbours] = True
    for row, wanted in judged.items():
        kept[row], score[row] = kept[row] or wanted, float(wanted)
    evidence = Evidence(pull.clip(0, 1), channel=_FEEDBACK)
    return Listing(kept, score, score >= MATCH, (*base.evidence, evidence), sequels=base.sequels)


_FEEDBACK = Channel("feedback", "likeness to the shots marked more and less", lambda search, term: nothing(search))
