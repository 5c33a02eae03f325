"""Okapi BM25 (Robertson et al. 1995) over windows of a column of terms."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
lazy from rank_bm25 import BM25Okapi

from indexes.columns import Columns
from indexes.postings import Postings, Runs

# Set by hand, within the usual range. They were chosen on Vaswani and on half of TutorialVQA.
K1 = 1.2
B = 0.5
_COUNTED = "window.term"


class Doubtful(NamedTuple):
    places: np.ndarray
    shares: np.ndarray


def idf(documents: int, holding: int) -> float:
    """The form that stays positive, even for a term in most of a tiny collection."""
    return math.log(1 + (documents - holding + 0.5) / (holding + 0.5))


def holders(columns: Columns, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every pair of an index into `places` and a window that holds that row."""
    which, windows, ends = np.arange(len(places)), columns["token.window"].take(places), columns["window.span"][:, 1]
    layers = [(which, windows)]
    while len(which):
        inside = np.flatnonzero((windows > 0) & (ends[windows - 1] > places))
        which, windows, places = which[inside], windows[inside] - 1, places[inside]
        layers.append((which, windows))
    return np.concatenate([which for which, _ in layers]), np.concatenate([windows for _, windows in layers])


def count_terms(columns: Columns) -> None:
    """Store how often each term is in each of the newest windows, once those are many. All must be complete."""
    terms, runs = columns["token.term"], Runs(columns, _COUNTED)
    if runs.is_due(len(terms)):
        places = np.flatnonzero(terms[runs.covered :]) + runs.covered
        keys, numbers = np.unique(terms[places], return_inverse=True)
        which, windows = holders(columns, places)
        pairs, counts = np.unique(numbers[which] << 32 | windows, return_counts=True)
        entries = {"windows": pairs.astype(np.uint32), "counts": counts.astype(np.uint32)}
        runs.append(len(terms), keys[pairs >> 32], entries)


class Okapi:
    """Windows are ordered, possibly overlapping, runs of rows of the column `token.term`, where 0 is no term.

    `token.window` gives each row the last window that starts at or before it, `window.span` each window's
    rows, and `window.length` how many are terms. `live` says which windows belong to the collection.
    """

    def __init__(self, columns: Columns, live: np.ndarray) -> None:
        self._terms, self._lengths, self._live = columns["token.term"], columns["window.length"], live
        self._columns, self._runs = columns, Runs(columns, _COUNTED)
        self.postings = Postings(columns, "token.term")
        self.count = int(live.sum())
        mean_length = float(self._lengths[live].mean()) if self.count else 1.0
        self._damping = np.where(live, K1 * (1 - B + B * self._lengths / max(mean_length, 1e-9)), np.inf)

    def scores(
        self, keys: Sequence[int], doubtful: Mapping[int, Doubtful] = frozendict()
    ) -> tuple[np.ndarray, list[float]]:
        """Each window's score for these terms, and each term's weight.

        A term may also be at `doubtful` rows. Those count for a share, and only in windows that lack the term itself.
        """
        scores, weights = np.zeros(len(self._live)), []
        for key in keys:
            windows, counts = self._frequencies(key)
            holding, shares = self._live_among(windows), None
            if key in doubtful:
                others, their_counts, shares = self._doubtful_frequencies(doubtful[key], windows)
                holding = holding or self._live_among(others[shares == shares.max(initial=0)])
                windows, counts = np.concatenate([windows, others]), np.concatenate([counts, their_counts])
            weights.append(idf(self.count, holding))
            parts = self._damping.take(windows)
            parts += counts
            np.divide(counts, parts, parts)
            parts *= weights[-1] * (K1 + 1)
            if shares is not None:
                parts[len(parts) - len(shares) :] *= shares
            np.add.at(scores, windows, parts)
        return scores, weights

    def _live_among(self, windows: np.ndarray) -> int:
        return len(windows) if self.count == len(self._live) else int(self._live.take(windows).sum())

    def _doubtful_frequencies(self, doubtful: Doubtful, but: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        which, holding = holders(self._columns, doubtful.places)
        new = ~np.isin(holding, but)
        windows, numbers, counts = np.unique(holding[new], return_inverse=True, return_counts=True)
        shares = np.zeros(len(windows))
        np.maximum.at(shares, numbers, doubtful.shares[which[new]])
        return windows, counts, shares

    def _frequencies(self, key: int) -> tuple[np.ndarray, np.ndarray]:
        """The windows that hold a term, and how often. Only the newest have still to be counted."""
        windows, counts = (self._columns[f"{_COUNTED}.{part}"] for part in ("windows", "counts"))
        found = [(windows[some], counts[some]) for some in self._runs.find(key)]
        if len(newest := self.postings.find(key, self._runs.covered)) or not found:
            found.append(np.unique(holders(self._columns, newest)[1], return_counts=True))
        windows, counts = zip(*found, strict=True)
        return np.concatenate(windows, dtype=np.intp), np.concatenate(counts, dtype=np.float64)

    def reference_scores(self, keys: Sequence[int]) -> np.ndarray:
        """The same scores from rank-bm25, which reads every window."""
        scores = np.zeros(len(self._live))
        if self._lengths[self._live].any():
            scores[self._live] = self._reference.get_scores(keys)
        return scores

    @cached_property
    def _reference(self) -> Any:

        class NonNegative(BM25Okapi):  # type: ignore[misc]
            def _calc_idf(self, holding: dict[int, int]) -> None:
                self.idf = {term: idf(self.corpus_size, count) for term, count in holding.items()}

        windows = (self._terms[start:end] for start, end in self._columns["window.span"][self._live].tolist())
        return NonNegative([window[window != 0].tolist() for window in windows], k1=K1, b=B)
