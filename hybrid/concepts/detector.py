"""A trained detector: plain facts and arrays, whichever method made it."""

import importlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from hybrid.cache import fingerprint
from hybrid.errors import UsageError
from hybrid.library.frames import FrameTable
from hybrid.packing import pack, unpack
from hybrid.records import Box

# Each method's module has `fit` and `confidences`, as in `Method`.
METHODS = {"linear": "linear", "gmm": "mixtures", "svm": "svm", "model-svm": "svm"}


@dataclass(frozen=True, eq=False)
class Detector:
    """`facts` always has `method`, `positives`, `negatives`, `model`, and `validity` (None if unmeasured)."""

    facts: dict[str, Any]
    arrays: dict[str, np.ndarray]

    def to_bytes(self) -> bytes:
        return pack(self.facts, self.arrays)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Detector":
        return cls(*unpack(data))

    @cached_property
    def identity(self) -> str:
        return fingerprint(self.facts, *(array.tobytes() for array in self.arrays.values()))


class Examples(NamedTuple):
    """Rows of frames to learn from. `assumed` marks negatives that nobody gave; a box is None for the whole frame."""

    rows: np.ndarray
    present: np.ndarray
    assumed: np.ndarray
    files: np.ndarray
    boxes: list[Box | None]

    def only(self, chosen: np.ndarray) -> "Examples":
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
