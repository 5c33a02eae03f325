"""Gaussian mixtures against a garbage model, by likelihood ratio (Smith et al. 2001, section 2.4)."""

import warnings
from typing import Any

import numpy as np
lazy from sklearn.mixture import GaussianMixture

from hybrid.concepts.detector import Examples
from hybrid.concepts.methods.inputs import merge_regions, testing_points, training_points
from hybrid.lexicon.concepts import Detector
from hybrid.lexicon.directions import sigmoid
from hybrid.modalities.descriptors.tables import looks
from hybrid.scoring.frames import FrameTable

COMPONENTS = 5
FUSIONS = {"sum": np.mean, "max": np.max, "product": lambda each, axis: np.prod(each, axis) ** (1 / len(each))}


def _names(options: dict[str, Any]) -> list[str]:
    return ["color", "texture", "edge", "moments", *(["motion"] if options["temporal"] else [])]


def _with_series(
    frames: FrameTable, rows: np.ndarray, found: dict[str, np.ndarray], temporal: bool
) -> dict[str, np.ndarray]:
    """An event is a time series: each frame goes with its change since the one before, and until the next."""
    if not temporal:
        return found
    sides = [np.clip(rows + step, 0, len(frames) - 1) for step in (-1, 1)]
    before, after = (np.where(frames.shot[side] == frames.shot[rows], side, rows) for side in sides)
    return {
        name: np.hstack(
            [
                values,
                looks(frames, name)[rows] - looks(frames, name)[before],
                looks(frames, name)[after] - looks(frames, name)[rows],
            ]
        )
        for name, values in found.items()
    }


def fit(frames: FrameTable, examples: Examples, options: dict[str, Any]) -> Detector:
    owners, found = training_points(frames, examples, _names(options), options["regions"])
    arrays = {}
    for name, values in _with_series(frames, examples.rows[owners], found, options["temporal"]).items():
        floor = 0.1 * float(values.var(0).mean()) + 1e-6
        for side, chosen in (("present", examples.present[owners]), ("absent", ~examples.present[owners])):
            points = values[chosen].astype(np.float64)
            mixture = GaussianMixture(
                min(COMPONENTS, len(points)), covariance_type="diag", reg_covar=floor, random_state=0
            )
            with warnings.catch_warnings(action="ignore"):
                mixture.fit(points if len(points) > 1 else points.repeat(2, 0))
            for part in ("weights", "means", "covariances"):
                arrays[f"{name}.{side}.{part}"] = getattr(mixture, f"{part}_")
    return Detector(options, arrays)


def log_likelihood(values: np.ndarray, weights: np.ndarray, means: np.ndarray, variances: np.ndarray) -> np.ndarray:
    squares = values**2 @ (1 / variances).T - 2 * values @ (means / variances).T + (means**2 / variances).sum(1)
    total: np.ndarray = np.logaddexp.reduce(
        np.log(weights) - (squares + np.log(2 * np.pi * variances).sum(1)) / 2, axis=1
    )
    return total


def confidences(detector: Detector, frames: FrameTable, rows: np.ndarray) -> np.ndarray:
    facts, each = detector.facts, []
    owners, found = testing_points(frames, rows, _names(facts), facts["regions"])
    for name, values in _with_series(frames, rows[owners], found, facts["temporal"]).items():
        present, absent = (
            log_likelihood(
                values, *(detector.arrays[f"{name}.{side}.{part}"] for part in ("weights", "means", "covariances"))
            )
            for side in ("present", "absent")
        )
        # A descriptor's values are far from independent, so the raw ratio would be certain of everything.
        each.append(sigmoid((present - absent) / values.shape[1] ** 0.5))
    return merge_regions(owners, FUSIONS[facts["fusion"]](np.array(each), 0), len(rows), facts["merge"])  # type: ignore[operator]
