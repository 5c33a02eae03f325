"""Groups of unit vectors, by average linkage, without being told how many there are."""

import numpy as np

_AT_ONCE = 2048


def grouped(vectors: np.ndarray, least: float) -> np.ndarray:
    """Each row's group, numbered by first appearance. Two groups join while their pairs' mean cosine is `least`."""
    labels, count = np.zeros(len(vectors), np.int64), 0
    # Neighbours first, since a recording repeats itself, and the time grows with the square of what is left.
    for first in range(0, len(vectors), _AT_ONCE):
        block = vectors[first : first + _AT_ONCE].astype(np.float32)
        labels[first : first + _AT_ONCE] = count + (own := _linked(block, np.ones(len(block), np.float32), least))
        count += int(own.max()) + 1
    if len(vectors) > _AT_ONCE:
        labels = _linked(totals(vectors, labels), np.bincount(labels).astype(np.float32), least)[labels]
    return labels


def totals(vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    sums = np.zeros((labels.max(initial=-1) + 1, vectors.shape[1]), np.float32)
    np.add.at(sums, labels, vectors)
    return sums


def _linked(sums: np.ndarray, sizes: np.ndarray, least: float) -> np.ndarray:
    """In each round, all pairs that are each other's nearest join. That gives what joining one by one would."""
    sums, roots, active = sums.copy(), np.arange(len(sums)), np.arange(len(sums))
    while len(active) > 1:
        nearest, likeness = _nearest(sums[active] / sizes[active, None])
        places, is_near = np.arange(len(active)), likeness >= least
        leads = is_near & (nearest[nearest] == places) & (places < nearest)
        if not leads.any():
            break
        kept, joined = active[leads], active[nearest[leads]]
        sums[kept] += sums[joined]
        sizes[kept] += sizes[joined]
        roots[joined], is_near[nearest[leads]] = kept, False
        # A group that is near no other never will be, since a mean of cosines is at most their largest.
        active = active[is_near]
    while (roots != roots[roots]).any():
        roots = roots[roots]
    return np.unique(roots, return_inverse=True)[1]


def _nearest(means: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    nearest, likeness = np.empty(len(means), np.int64), np.empty(len(means), np.float32)
    for first in range(0, len(means), _AT_ONCE // 4):
        some = slice(first, first + _AT_ONCE // 4)
        cosines = np.round(means[some] @ means.T, 5)  # so that a pair agrees on its cosine, and ties go to the first
        np.fill_diagonal(cosines[:, first:], -2)
        nearest[some], likeness[some] = cosines.argmax(1), cosines.max(1)
    return nearest, likeness
