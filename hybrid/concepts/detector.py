"""What every way of training a detector is given, and must give."""

import importlib
from typing import Any, NamedTuple, Protocol

import numpy as np

from hybrid.base.errors import UsageError
from hybrid.base.records import Box
from hybrid.lexicon.concepts import Detector
from hybrid.scoring.frames import FrameTable

# Each method's module has `fit` and `confidences`, as in `Method`.
METHODS = {"linear": "linear", "gmm": "mixtures", "svm": "svm", "model-svm": "svm"}


class Examples(NamedTuple):
    """Rows of frames to learn from. `assumed` marks negatives that nobody gave; a box is None for the whole frame."""

    rows: np.ndarray
    present: np.ndarray
    assumed: np.ndarray
    files: np.ndarray
    boxes: list[Box | None]

    def only(self, chosen: np.ndarray) -> Examples:
        boxes = [box for box, kept in zip(self.boxes, chosen, strict=True) if kept]
        return Examples(self.rows[chosen], self.present[chosen], self.assumed[chosen], self.files[chosen], boxes)


class Method(Protocol):
    def fit(self, frames: FrameTable, examples: Examples, options: dict[str, Any]) -> Detector:
        """Learn from `examples`. The detector's facts include `options`."""

    def confidences(self, detector: Detector, frames: FrameTable, rows: np.ndarray) -> np.ndarray:
        """From 0 to 1 for each row, where 0.5 is as likely as not."""


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise UsageError(f"{name!r} is not a kind of detector. Choose from {', '.join(METHODS)}.")
    return importlib.import_module(f"hybrid.concepts.methods.{METHODS[name]}")


def average_precision(scores: np.ndarray, relevant: np.ndarray) -> float:
    """Equation 4 of Natsev et al. (2004)."""
    ranked = relevant[np.argsort(-scores, kind="stable")]
    return float((ranked.cumsum() / np.arange(1, len(ranked) + 1))[ranked].mean()) if ranked.any() else 0.0


def folds_by_file(examples: Examples, count: int) -> np.ndarray:
    """Each example's fold. Files stay whole, and those with positives are dealt out evenly."""
    files, places = np.unique(examples.files, return_inverse=True)
    order = np.argsort(-np.bincount(places, examples.present), kind="stable")
    folds = np.empty(len(files), int)
    folds[order] = np.arange(len(files)) % count
    return folds[places]
