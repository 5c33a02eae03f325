"""The best few of very many scores."""

import numpy as np

_SAMPLED = 37
RESCORED = 1000  # the rows that are scored again in full, since a quick scan's rounding reorders the best


def leaders(scores: np.ndarray, count: int, among: np.ndarray | None = None) -> np.ndarray:
    """The rows of the `count` highest scores and of all that tie with the last, in no order of score."""
    # The best of a sample set a floor, which spares looking twice at most rows.
    sample = scores[::_SAMPLED] if among is None else scores[::_SAMPLED][among[::_SAMPLED]]
    floor = np.partition(sample, -count)[-count] if 0 < count <= len(sample) else -np.inf
    rows = np.flatnonzero(scores >= floor if among is None else among & (scores >= floor))
    if not 0 < count < len(rows):
        return rows
    own = scores[rows]
    return np.asarray(rows[own >= np.partition(own, -count)[-count]])
