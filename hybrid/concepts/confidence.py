"""How sure a concept's detector is of each frame."""

import math

import numpy as np

from hybrid.concepts.detector import method_named
from hybrid.lexicon.concepts import Concept, Detector, Lexicon, is_background
from hybrid.lexicon.directions import EVEN_MARGIN, STEEPNESS, directions, pooled, sigmoid
from hybrid.modalities.picture.embeddings import embeddings
from hybrid.scoring.frames import FrameTable
from indexes.ranking import RESCORED, leaders

# Set by hand, not by a script. benchmarks/papers.py measures the outcome.
_HANDICAP = 0.006  # a concept's short description is nearer to any picture than a query is
_BACKGROUND_ALLOWANCE = 0.017
SMALL_FAMILY = 4  # members for which a scan at each search is quick enough
_CHANCE = 0.011  # what a family's best score gains by chance, times the log of its size


def trained(concept: Concept, frames: FrameTable) -> Detector | None:
    """The concept's detector, unless it was trained on another model's vectors."""
    detector = concept.detector
    return detector if detector and detector.facts["model"] in ("", embeddings(frames).model_name) else None


def detected(name: str, detector: Detector, frames: FrameTable) -> np.ndarray:
    method, arrays = method_named(detector.facts["method"]), detector.arrays

    def compute(rows: np.ndarray) -> dict[str, np.ndarray]:
        if detector.facts["model"] and not len(embeddings(frames).table):
            return {"confidence": np.zeros(len(rows), np.float32)}
        confidences = method.confidences(detector, frames, rows).astype(np.float32)
        if "held.files" in arrays:
            # Leave-one-clip-out: a training clip is scored by the model that did not see it.
            held = zip(arrays["held.files"].tolist(), arrays["held.times"].tolist(), strict=True)
            scores = dict(zip(held, arrays["held.confidences"].tolist(), strict=True))
            places = zip(frames.file[rows].tolist(), frames.time[rows].tolist(), strict=True)
            confidences[:] = [scores.get(place, own) for place, own in zip(places, confidences, strict=True)]
        return {
            "confidence": confidences * embeddings(frames).present[rows] if detector.facts["model"] else confidences
        }

    costly = detector.facts["method"] != "linear"
    return frames.derived(f"concept {name}", detector.identity, compute, costly=costly)["confidence"]


def concept_confidence(lexicon: Lexicon, concept: Concept, frames: FrameTable, *, exact: bool = False) -> np.ndarray:
    """A trained detector is used alone. Without one, the evidence for the concept and those under it is pooled."""
    if detector := trained(concept, frames):
        return detected(concept.name, detector, frames)
    confidence = np.zeros(len(frames), np.float32)
    family = lexicon.family(concept.name)
    if len(embeddings(frames).table):
        described = [member for member in family if not trained(member, frames)]
        vectors = directions(embeddings(frames).encoder, [member.description for member in described])

        def compute(rows: np.ndarray) -> dict[str, np.ndarray]:
            return {"near": pooled(embeddings(frames).table.products(vectors, rows, exact=True))}

        if len(described) <= SMALL_FAMILY:
            near = pooled(embeddings(frames).table.products(vectors, exact=exact))
            if not exact and len(near) > RESCORED:
                best = leaders(near - embeddings(frames).baseline, RESCORED)
                near[best] = compute(best)["near"]
        else:
            near = frames.derived(f"family {concept.name}", [one.description for one in described], compute)["near"]
        lead = _BACKGROUND_ALLOWANCE * is_background(concept.name) - _HANDICAP - _CHANCE * math.log(len(described))
        confidence = (
            sigmoid(
                STEEPNESS * ((near - embeddings(frames).baseline) * embeddings(frames).scale[1] + (lead - EVEN_MARGIN))
            )
            * embeddings(frames).present
        )
    for member in family:
        if detector := trained(member, frames):
            confidence = np.maximum(confidence, detected(member.name, detector, frames))
    return confidence
