"""`similar:` the image-text model's own embeddings."""

import numpy as np

from hybrid.channels.base import Channel, Evidence, Search, nothing
from hybrid.channels.examples import OPTIONS, example_frames, from_cosines, matched
from hybrid.channels.frames import candidate_frames
from hybrid.syntax.tree import Term


def score(search: Search, term: Term) -> Evidence:
    library = search.snapshot.frames
    examples = example_frames(search.snapshot, term, embedded=True)
    if not len(library.pictures):
        return nothing(search)
    queries, candidates = np.concatenate([frames.pictures[rows] for frames, rows in examples]), candidate_frames(search)

    def closeness(some: slice) -> np.ndarray:
        return from_cosines(library.centred_cosines(queries[some], candidates, exact=search.exact))

    return matched(search, term, len(queries), closeness, candidates, library.embedded)


CHANNEL = Channel("similar", "the same subject as an example", score, "examples", "picture", OPTIONS)
