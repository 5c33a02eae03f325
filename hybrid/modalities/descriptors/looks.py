"""`looks:` low-level features, in any weighting (Smith et al. 2001, sections 2.2 and 3.1)."""

from collections import defaultdict

import numpy as np

from hybrid.base.errors import QueryError
from hybrid.modalities.descriptors.spaces import COMBINED, DESCRIPTORS
from hybrid.modalities.descriptors.tables import described, looks
from hybrid.scoring.by_frame import candidate_frames
from hybrid.scoring.channel import Channel, Evidence, Judged, Scoring, no_evidence, number
from hybrid.scoring.examples import OPTIONS, example_frames, matched
from hybrid.scoring.regression import pull_of_keyframes
from hybrid.syntax.tree import Term
from indexes.ranking import RESCORED, leaders

DEFAULT_WEIGHTS = {"correlogram": 2.0, "edge": 1.0, "color": 0.5, "texture": 0.5}
# Set by hand, not by a script. benchmarks/photographs.py measures the outcome.
_EVEN_DISTANCE = 0.35  # squared; unrelated pictures are about 1 apart


def _weights(term: Term) -> dict[str, float]:
    weights: dict[str, float] = defaultdict(float)
    for name, _ in term.options:
        for part in COMBINED if name == "combined" else [name] if name in DESCRIPTORS else []:
            weights[part] += number(term, name, 1) / (len(COMBINED) if name == "combined" else 1)
    if weights and not any(weights.values()):
        raise QueryError("At least one descriptor needs a weight above 0.", "[")
    total = sum((weights or DEFAULT_WEIGHTS).values())
    return {name: weight / total for name, weight in (weights or DEFAULT_WEIGHTS).items() if weight}


def score(scoring: Scoring, term: Term) -> Evidence:
    library, weights = scoring.snapshot.frames, _weights(term)
    examples = example_frames(scoring.snapshot, term, ("descriptors",))
    if not (usable := described(library)).any():
        return no_evidence(scoring)
    queries = {name: np.concatenate([looks(frames, name)[rows] for frames, rows in examples]) for name in weights}
    candidates = candidate_frames(scoring)

    def among(rows: np.ndarray | None, some: slice) -> np.ndarray:
        total = sum(
            np.float32(-weight / _EVEN_DISTANCE)
            * looks(library, name).squared_distances(queries[name][some], rows, exact=scoring.exact)
            for name, weight in weights.items()
        )
        return np.asarray(np.exp2(total))

    def closeness(some: slice) -> np.ndarray:
        values = among(candidates, some)
        if candidates is None and not scoring.exact and len(values) > RESCORED:
            best = leaders(values.max(1), RESCORED)
            values[best] = among(best, some)
        return values

    return matched(scoring, term, sum(len(rows) for _, rows in examples), closeness, candidates, usable)


def feedback(scoring: Scoring, judged: Judged) -> np.ndarray | None:
    frames = scoring.snapshot.frames

    def kernel(rows: np.ndarray, among: np.ndarray | None) -> np.ndarray:
        parts = (
            weight * looks(frames, name).squared_distances(looks(frames, name)[rows], among, exact=scoring.exact)
            for name, weight in DEFAULT_WEIGHTS.items()
        )
        return np.asarray(np.exp(-3 / sum(DEFAULT_WEIGHTS.values()) * sum(parts)))

    return pull_of_keyframes(scoring, judged, described(frames) & frames.live, kernel)


LOOKS = Channel(
    "looks",
    "the colours, textures and edges of an example",
    score,
    takes="examples",
    label="same look",
    side="looks",
    options=(*OPTIONS, *DESCRIPTORS, "combined"),
    reads=("descriptors",),
    feedback=feedback,
)
