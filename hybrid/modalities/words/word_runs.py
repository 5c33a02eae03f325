"""The places at which a query's words are said, as the sentences that hold them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from hybrid.scoring.channel import Span
from hybrid.scoring.snapshot import Snapshot
from indexes.columns import Columns

NEAR_TOKENS = 6  # set by hand; benchmarks/search.py measures the outcome


class Occurrences(NamedTuple):
    """The rows of the tokens at which a term is said, in order, and the term's weight."""

    places: np.ndarray
    weight: float


def weight_near(places: np.ndarray, terms: Iterable[Occurrences], reach: int = NEAR_TOKENS) -> np.ndarray:
    """For each place, the weights of the terms that occur within a few words of it."""
    total = np.zeros(len(places))
    for others, weight in terms:
        if len(others):
            following = others.take(others.searchsorted(places - reach), mode="clip")
            total += weight * (np.abs(following - places) <= reach)
    return total


class WordRuns(NamedTuple):
    """Runs of tokens, each from one of `firsts` to the same one of `lasts`, in order."""

    firsts: np.ndarray
    lasts: np.ndarray

    @classmethod
    def joined(cls, several: Iterable[WordRuns]) -> WordRuns:
        firsts, lasts = (np.concatenate(side) for side in zip((np.empty(0, int),) * 2, *several, strict=True))
        order = firsts.argsort(kind="stable")
        return cls(firsts[order], lasts[order])

    def shots(self, snapshot: Snapshot) -> np.ndarray:
        """A mask of those in which one begins or ends."""
        mask, shot_of = np.zeros(snapshot.size, bool), snapshot.columns["token.shot"]
        mask[shot_of[self.firsts]] = mask[shot_of[self.lasts]] = True
        return mask

    def runs(self, snapshot: Snapshot, row: int) -> list[tuple[int, int]]:
        shot_of, in_file = snapshot.columns["token.shot"], _in_file(snapshot, row, self.firsts)
        firsts, lasts = self.firsts[in_file], self.lasts[in_file]
        own = (shot_of[firsts] <= row) & (row <= shot_of[lasts])
        return list(zip(firsts[own].tolist(), lasts[own].tolist(), strict=True))


def _in_file(snapshot: Snapshot, row: int, places: np.ndarray) -> slice:
    """Which of the sorted `places` are in the file of a shot."""
    shot_of, rows = snapshot.columns["token.shot"], snapshot.rows_of[int(snapshot.file[row])]
    tokens = shot_of.searchsorted(np.array([rows.start, rows.stop], shot_of.dtype))
    return slice(*places.searchsorted(tokens.astype(places.dtype)).tolist())


def all_together(terms: Sequence[Occurrences], reach: int) -> WordRuns:
    """Where every term is said within `reach` tokens of the rarest."""
    places = min((term.places for term in terms), key=len)
    counted = [Occurrences(term.places, 1.0) for term in terms]
    return WordRuns(*reach_of(places[weight_near(places, counted, reach) == len(terms)], terms, reach))


def around_the_best(snapshot: Snapshot, row: int, terms: Sequence[Occurrences]) -> list[tuple[int, int]]:
    """For a shot that holds only some of the words: where most of them are together."""
    shot_of = snapshot.columns["token.shot"]
    terms = [Occurrences(places[_in_file(snapshot, row, places)], weight) for places, weight in terms]
    own = [(place, weight) for places, weight in terms for place in places[shot_of[places] == row].tolist()]
    if not own:
        return []
    places, weights = (np.array(side) for side in zip(*sorted(own), strict=True))
    best = places[[(weight_near(places, terms) + weights / 100).argmax()]]
    first, last = reach_of(best, terms, NEAR_TOKENS)
    return [(int(first[0]), int(last[0]))]


def reach_of(places: np.ndarray, terms: Iterable[Occurrences], reach: int) -> tuple[np.ndarray, np.ndarray]:
    """For each place, the first and last of the terms' nearest occurrences that are within reach."""
    firsts = lasts = places
    for others, _ in terms:
        if len(others):
            at = others.searchsorted(places)
            before, after = others.take(at - 1, mode="clip"), others.take(at, mode="clip")
            nearest = np.where(np.abs(before - places) < np.abs(after - places), before, after)
            nearest = np.where(np.abs(nearest - places) <= reach, nearest, places)
            firsts, lasts = np.minimum(firsts, nearest), np.maximum(lasts, nearest)
    return firsts, lasts


def span_of(columns: Columns, first: int, last: int) -> Span:
    """The times of a run of tokens."""
    word_of, times, sentence_starts = columns["token.word"], columns["word.times"], columns["sentence.word"]
    # A number is one token of several words.
    words = np.array([word_of[first], max(word_of[last], word_of[last + 1] - 1)], sentence_starts.dtype)
    opening, closing = (sentence_starts.searchsorted(words, "right") - 1).tolist()
    said, whole = (float(times[words[0], 0]), float(times[words[1], 1])), columns["sentence.times"]
    return Span(min(float(whole[opening, 0]), said[0]), max(float(whole[closing, 1]), said[1]), said[0], said)
