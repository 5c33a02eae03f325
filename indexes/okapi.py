"""Okapi BM25 (Robertson et al. 1995) over windows of a column of terms."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

K1 = 1.2
B = 0.5


def idf(documents: int, holding: int) -> float:
    """The form that stays positive, even for a term in most of a tiny collection."""
    return math.log(1 + (documents - holding + 0.5) / (holding + 0.5))


class Okapi:
    """Windows are ordered, possibly overlapping, runs of rows of a column of terms, where 0 is no term.

    `latest` gives each row the last window that starts at or before it. `lengths` counts each
    window's terms, and `live` says which windows belong to the collection.
    """

    def __init__(
        self, terms: np.ndarray, latest: np.ndarray, spans: np.ndarray, lengths: np.ndarray, live: np.ndarray
    ) -> None:
        self._terms, self._latest, self._lengths, self._live = terms, latest, lengths, live
        self._starts, self._ends = np.ascontiguousarray(spans.reshape(-1, 2).T)
        self.count = int(live.sum())
        mean_length = float(lengths[live].mean()) if self.count else 1.0
        self._damping = np.where(live, K1 * (1 - B + B * lengths / max(mean_length, 1e-9)), np.inf)

    def holders(self, places: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        """Pairs of indexes into `places` and the windows that hold them: the latest, the one before, and so on."""
        which, windows, layers = np.arange(len(places)), self._latest[places], []
        while len(which):
            layers.append((which, windows))
            inside = np.flatnonzero((windows > 0) & (self._ends[windows - 1] > places))
            which, windows, places = which[inside], windows[inside] - 1, places[inside]
        return layers

    def scores(self, occurrences: Sequence[np.ndarray]) -> tuple[np.ndarray, list[float]]:
        """Each window's score for the terms that occur at these rows, and each term's weight."""
        scores, weights = np.zeros(len(self._live)), []
        for places in occurrences:
            windows, counts = self._frequencies(places)
            weights.append(idf(self.count, int(self._live.take(windows).sum())))
            np.add.at(scores, windows, weights[-1] * (K1 + 1) * counts / (counts + self._damping.take(windows)))
        return scores, weights

    def _frequencies(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The windows that hold any of `places`, and how many."""
        windows, layers = self._latest.take(places), []
        while len(windows):
            layers.append(windows)
            if not (inside := (windows > 0) & (self._ends.take(windows - 1) > places)).all():
                windows, places = windows[inside], places[inside]
            windows = windows - 1
        # Each layer is in order already, so a stable sort only merges them.
        held = np.sort(np.concatenate([windows, *layers]), kind="stable")
        lasts = np.flatnonzero(np.append(held[1:] != held[:-1], len(held) > 0))
        return held.take(lasts), lasts - np.append(-1, lasts[:-1])[: len(lasts)]

    def reference_scores(self, keys: Sequence[int]) -> np.ndarray:
        """The same scores from rank-bm25, which reads every window."""
        scores = np.zeros(len(self._live))
        if self._lengths[self._live].any():
            scores[self._live] = self._reference.get_scores(keys)
        return scores

    @cached_property
    def _reference(self) -> Any:
        from rank_bm25 import BM25Okapi

        class NonNegative(BM25Okapi):  # type: ignore[misc]
            def _calc_idf(self, holding: dict[int, int]) -> None:
                self.idf = {term: idf(self.corpus_size, count) for term, count in holding.items()}

        windows = (
            self._terms[start:end] for start, end in zip(self._starts[self._live], self._ends[self._live], strict=True)
        )
        return NonNegative([window[window != 0].tolist() for window in windows], k1=K1, b=B)
