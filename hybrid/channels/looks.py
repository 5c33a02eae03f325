"""`looks:` low-level features, in any weighting (Smith et al. 2001, sections 2.2 and 3.1)."""

from collections import defaultdict

import numpy as np

from hybrid.base.errors import QueryError
from hybrid.channels.base import Channel, Evidence, Search, nothing, number
from hybrid.channels.examples import OPTIONS, example_frames, matched
from hybrid.channels.frames import candidate_frames
from hybrid.modalities.descriptors.spaces import COMBINED, DESCRIPTORS
from hybrid.syntax.tree import Term

USUAL_WEIGHTS = {"correlogram": 2.0, "edge": 1.0, "color": 0.5, "texture": 0.5}
_EVEN_DISTANCE = 0.35  # squared; unrelated pictures are about 1 apart


def _weights(term: Term) -> dict[str, float]:
    weights: dict[str, float] = defaultdict(float)
    for name, _ in term.options:
        for part in COMBINED if name == "combined" else [name] if name in DESCRIPTORS else []:
            weights[part] += number(term, name, 1) / (len(COMBINED) if name == "combined" else 1)
    if weights and not any(weights.values()):
        raise QueryError("At least one descriptor needs a weight above 0.", "[")
    total = sum((weights or USUAL_WEIGHTS).values())
    return {name: weight / total for name, weight in (weights or USUAL_WEIGHTS).items() if weight}


def score(search: Search, term: Term) -> Evidence:
    library, weights = search.snapshot.frames, _weights(term)
    examples = example_frames(search.snapshot, term, embedded=False)
    if not len(library):
        return nothing(search)
    queries = {name: np.concatenate([frames.looks(name)[rows] for frames, rows in examples]) for name in weights}
    candidates = candidate_frames(search)

    def closeness(some: slice) -> np.ndarray:
        total = sum(
            np.float32(-weight / _EVEN_DISTANCE)
            * library.looks(name).squared_distances(queries[name][some], candidates, exact=search.exact)
            for name, weight in weights.items()
        )
        return np.asarray(np.exp2(total))

    return matched(search, term, sum(len(rows) for _, rows in examples), closeness, candidates)


CHANNEL = Channel(
    "looks",
    "the colours, textures and edges of an example",
    score,
    "examples",
    "looks",
    (*OPTIONS, *DESCRIPTORS, "combined"),
)
