"""Logistic regression on embeddings, which starts from the description's direction."""

from typing import Any

import numpy as np

from hybrid.concepts.detector import Examples
from hybrid.lexicon.concepts import Detector
from hybrid.lexicon.directions import EVEN_MARGIN, STEEPNESS, directions, sigmoid
from hybrid.modalities.picture.embeddings import embeddings
from hybrid.scoring.frames import FrameTable

# Set by hand, not by a script. benchmarks/photographs.py measures the outcome.
_DIRECTION_FREEDOM = 40.0  # the prior variance of each weight
_ASSUMED_WEIGHT = 3.0  # all the assumed negatives together count as this many, or as the positives do


def fit(frames: FrameTable, examples: Examples, options: dict[str, Any]) -> Detector:
    vectors = embeddings(frames).table[examples.rows].astype(np.float64)
    centre = embeddings(frames).centre
    described = directions(embeddings(frames).encoder, [options["description"]])[0]
    prior = STEEPNESS * (vectors @ described - embeddings(frames).baseline[examples.rows] - EVEN_MARGIN)
    # Besides the direction, the bias may move freely, and the trust in the description a little.
    inputs = np.column_stack([(vectors - centre) * _DIRECTION_FREEDOM**0.5, np.full(len(vectors), 2.0), 0.2 * prior])
    assumed_total = max(_ASSUMED_WEIGHT, float(examples.present.sum()))
    # A shot that nobody labelled, but which fits the description, is more likely a positive that was not seen.
    assumed_counts = min(assumed_total / max(examples.assumed.sum(), 1), 1) * np.minimum(2 * sigmoid(-prior), 1) ** 2
    counts = np.where(examples.assumed, assumed_counts, 1.0)
    # The solution lies in the span of the examples, which is small when they are few.
    basis = np.linalg.qr(inputs.T)[0] if len(inputs) < inputs.shape[1] else np.eye(inputs.shape[1])
    inputs, solution = inputs @ basis, np.zeros(basis.shape[1])
    for _ in range(15):
        chance = sigmoid(prior + inputs @ solution)
        slope = inputs.T @ (counts * (chance - examples.present)) + solution
        # The floor on the curvature keeps Newton's steps from overshooting on confident mistakes.
        curvature = (inputs.T * (counts * np.maximum(chance * (1 - chance), 0.03))) @ inputs + np.eye(len(solution))
        solution -= np.linalg.solve(curvature, slope)
    *learned, bias, trust = basis @ solution
    shift, steepness = np.array(learned) * _DIRECTION_FREEDOM**0.5, STEEPNESS * (1 + 0.2 * trust)
    facts = {"steepness": float(steepness), "bias": float(2 * bias - shift @ centre - steepness * EVEN_MARGIN)}
    return Detector(options | facts, {"direction": (steepness * described + shift).astype(np.float32)})


def confidences(detector: Detector, frames: FrameTable, rows: np.ndarray) -> np.ndarray:
    products = embeddings(frames).table.products(detector.arrays["direction"], rows, exact=True)[:, 0]
    return sigmoid(products - detector.facts["steepness"] * embeddings(frames).baseline[rows] + detector.facts["bias"])
