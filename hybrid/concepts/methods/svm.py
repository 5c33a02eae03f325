"""RBF support vector machines on early-fused descriptors, or on model vectors (Natsev et al. 2004, 3.1 and 4.2)."""

from itertools import product
from typing import Any

import numpy as np
lazy from sklearn.linear_model import LogisticRegression
lazy from sklearn.svm import SVC

from hybrid.concepts.detector import Examples, average_precision, folds_by_file
from hybrid.concepts.methods.inputs import merge_regions, testing_points, training_points
from hybrid.concepts.space import zero_shot_vectors
from hybrid.lexicon.concepts import Detector
from hybrid.lexicon.directions import sigmoid
from hybrid.modalities.descriptors.spaces import COMBINED
from hybrid.scoring.frames import FrameTable

_DESCRIPTOR_SETS = (COMBINED, ("correlogram", "edge"), ("correlogram", "cooccurrence"))
# Training tries each pair of these, and keeps the best.
_WIDTHS = (1.0, 3.0)  # the kernel's gamma, as a multiple of one over the mean squared distance
_COSTS = (1.0, 10.0)


def _squared_distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    distances: np.ndarray = np.square(first).sum(1)[:, None] + np.square(second).sum(1) - 2 * first @ second.T
    return distances


def fit(frames: FrameTable, examples: Examples, options: dict[str, Any]) -> Detector:
    """Descriptors and parameters are chosen on a quarter of the files, which also calibrates the output."""

    def machine(kernel: np.ndarray, present: np.ndarray, cost: float) -> Any:
        return SVC(C=cost, kernel="precomputed", class_weight="balanced").fit(kernel, present)

    if options["method"] == "model-svm":
        sets: tuple[tuple[str, ...], ...] = (("models",),)
        owners, found = np.arange(len(examples.rows)), {"models": zero_shot_vectors(frames, examples.rows)}
    else:
        sets = _DESCRIPTOR_SETS
        owners, found = training_points(frames, examples, COMBINED, options["regions"])
    present, held = examples.present[owners], (folds_by_file(examples, 4) == 1)[owners]
    distances = {name: _squared_distances(values, values) for name, values in found.items()}
    trials = []
    for names, width in product(sets, _WIDTHS):
        fused = np.sum([distances[name] for name in names], 0)
        gamma = width / max(float(fused.mean()), 1e-9)
        kernel = np.exp(-gamma * fused[:, ~held])
        for cost in _COSTS:
            decisions = machine(kernel[~held], present[~held], cost).decision_function(kernel[held])
            trials.append((average_precision(decisions, present[held]), names, gamma, cost, decisions))
    _, names, gamma, cost, decisions = max(trials, key=lambda trial: trial[0])
    # The margins themselves are two more examples, which keeps the slope positive when there are few.
    platt = LogisticRegression(alpha=0.1).fit(
        np.append(decisions, [-1, 1])[:, None], np.append(present[held], [False, True])
    )
    final = machine(np.exp(-gamma * np.sum([distances[name] for name in names], 0)), present, cost)
    facts = {
        "descriptors": list(names),
        "gamma": gamma,
        "cost": cost,
        "intercept": float(final.intercept_[0]),
        "calibration": [max(float(platt.coef_[0, 0]), 0.5), float(platt.intercept_[0])],
    }
    support = np.hstack([found[name] for name in names])[final.support_]
    return Detector(
        options | facts, {"support": support.astype(np.float32), "coefficients": final.dual_coef_[0].astype(np.float32)}
    )


def confidences(detector: Detector, frames: FrameTable, rows: np.ndarray) -> np.ndarray:
    facts = detector.facts
    if facts["method"] == "model-svm":
        owners, found = np.arange(len(rows)), {"models": zero_shot_vectors(frames, rows)}
    else:
        owners, found = testing_points(frames, rows, facts["descriptors"], facts["regions"])
    kernel = np.exp(-facts["gamma"] * _squared_distances(np.hstack(list(found.values())), detector.arrays["support"]))
    slope, offset = facts["calibration"]
    decisions = kernel @ detector.arrays["coefficients"] + facts["intercept"]
    return merge_regions(owners, sigmoid(slope * decisions + offset), len(rows), facts["merge"])
