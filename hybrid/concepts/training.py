"""Training one concept's detector from its labels, and measuring how good it is."""

from typing import Any

import numpy as np

from hybrid.base.errors import UsageError, suggestion
from hybrid.concepts.detector import Examples, Method, average_precision, folds_by_file, method_named
from hybrid.concepts.labels import examples_of
from hybrid.lexicon.concepts import Concept, Detector
from hybrid.modalities.descriptors.tables import described
from hybrid.modalities.picture.embeddings import embeddings
from hybrid.scoring.frames import FrameTable
from hybrid.scoring.snapshot import Snapshot

# The least positive labels, and the least files that they and the negatives must each be in.
_NEEDS = {"linear": (1, 0), "gmm": (5, 1), "svm": (6, 3), "model-svm": (6, 3)}
_MOST_CLIPS = 50  # past this, clips are left out in groups


def train(
    snapshot: Snapshot,
    concept: Concept,
    method: str,
    *,
    fusion: str = "sum",
    merge: str = "max",
    regions: bool | None = None,
    leave_one_out: bool = False,
) -> Detector:
    """With `regions` unset, a concept is regional if any of its labels has a box."""
    learner, frames = method_named(method), snapshot.frames
    for value, choices in ((fusion, ("sum", "max", "product")), (merge, ("max", "product"))):
        if value not in choices:
            raise UsageError(f"{value!r} is not a way to combine confidences.{suggestion(value, choices)}")
    on_embeddings = method in ("linear", "model-svm")
    examples = examples_of(
        snapshot,
        concept.name,
        embeddings(frames).present if on_embeddings else described(frames) & frames.live,
        closed_world=method != "linear",
    )
    if shortfall := _shortfall(examples, method):
        raise UsageError(f"{concept.name} has too few labels for the {method} method: it needs {shortfall}.")
    options = {
        "method": method,
        "model": embeddings(snapshot.frames).model_name if on_embeddings else "",
        "description": concept.description,
        "positives": int(examples.present.sum()),
        "negatives": int((~examples.present & ~examples.assumed).sum()),
        "fusion": fusion,
        "merge": merge,
        "regions": any(examples.boxes) if regions is None else regions,
        "temporal": snapshot.lexicon.kind(concept.name) == "event",
    }
    detector = learner.fit(frames, examples, options)
    if not leave_one_out:
        held = folds_by_file(examples, 5) == 1
        return Detector(
            detector.facts | {"validity": _validity(learner, frames, examples, held, options)}, detector.arrays
        )
    rows, confidences = _left_out(learner, frames, examples, options)
    scored = np.isin(examples.rows, rows)
    validity = average_precision(confidences[rows.searchsorted(examples.rows[scored])], examples.present[scored])
    held_out = {"held.files": frames.file[rows], "held.times": frames.time[rows], "held.confidences": confidences}
    return Detector(detector.facts | {"validity": validity}, detector.arrays | held_out)


def _shortfall(examples: Examples, method: str) -> str:
    least, least_files = _NEEDS[method]
    positives = int(examples.present.sum())
    if positives < least:
        return f"{least} {'shot' if least == 1 else 'shots'} with a picture of it, and has {positives}"
    for side, chosen in (("show it", examples.present), ("do not show it", ~examples.present)):
        if (files := len(np.unique(examples.files[chosen]))) < least_files:
            return f"shots that {side} in {least_files} different files, and has them in {files}"
    return ""


def _validity(
    learner: Method, frames: FrameTable, examples: Examples, held: np.ndarray, options: dict[str, Any]
) -> float | None:
    """Average precision on files that had no part in training or in choosing parameters."""
    present = examples.present[held]
    if present.all() or not present.any() or _shortfall(examples.only(~held), options["method"]):
        return None
    detector = learner.fit(frames, examples.only(~held), options)
    return average_precision(learner.confidences(detector, frames, examples.rows[held]), present)


def _left_out(
    learner: Method, frames: FrameTable, examples: Examples, options: dict[str, Any]
) -> tuple[np.ndarray, np.ndarray]:
    """Smith et al. (2001, 2.4.5): each clip's frames, scored by a detector trained on the other clips."""
    folds = folds_by_file(examples, _MOST_CLIPS)
    confidences = np.full(len(frames), np.nan, np.float32)
    for fold in np.unique(folds):
        others = examples.only(folds != fold)
        if not _shortfall(others, options["method"]):
            rows = np.flatnonzero(np.isin(frames.file, examples.files[folds == fold]) & frames.live)
            confidences[rows] = learner.confidences(learner.fit(frames, others, options), frames, rows)
    rows = np.flatnonzero(~np.isnan(confidences))
    if not len(rows):
        raise UsageError("To score a file by the others alone, those need more labels. Label shots in more files.")
    return rows, confidences[rows]
