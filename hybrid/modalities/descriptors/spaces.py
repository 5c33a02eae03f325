"""Descriptors as points, placed so that Euclidean distance means the same in each of them."""

from collections.abc import Callable, Mapping

import numpy as np


def _root_of_shares(values: np.ndarray) -> np.ndarray:
    """Distances between these are Hellinger distances between the histograms."""
    rooted: np.ndarray = np.sqrt(values / np.maximum(values.sum(-1, keepdims=True), 1e-9))
    return rooted


# The factors put two unrelated pictures about 1 apart.
_PLACES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "color": _root_of_shares,
    "grid": lambda values: 0.8 * _root_of_shares(values),
    "texture": lambda values: 0.22 * np.log(values + 0.002),
    "edge": lambda values: 2 * _root_of_shares(values),
    "moments": lambda values: 3 * values,
    "motion": lambda values: 2 * np.sqrt(values),
    "correlogram": _root_of_shares,
    "cooccurrence": lambda values: 0.6 * (values - 0.5),
    "shape": lambda values: 2 * np.sign(values) * np.sqrt(np.abs(values)),
}
DESCRIPTORS = tuple(_PLACES)
# The 332 values of Natsev et al. (2004, section 5.2).
COMBINED = ("correlogram", "cooccurrence", "edge", "shape")


def points(name: str, descriptors: Mapping[str, np.ndarray]) -> np.ndarray:
    """One point for each row of the descriptor `name`, which may also be `combined`."""
    if name == "combined":
        return np.asarray(np.concatenate([points(part, descriptors) for part in COMBINED], axis=-1) / 2)
    return _PLACES[name](descriptors[name].astype(np.float32)).astype(np.float32)
