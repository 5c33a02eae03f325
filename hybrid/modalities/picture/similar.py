"""`similar:` the image-text model's own embeddings."""

import numpy as np

from hybrid.modalities.picture.embeddings import embeddings
from hybrid.scoring.by_frame import candidate_frames
from hybrid.scoring.channel import Channel, Evidence, Scoring, no_evidence
from hybrid.scoring.examples import OPTIONS, example_frames, from_cosines, matched
from hybrid.syntax.tree import Term


def score(scoring: Scoring, term: Term) -> Evidence:
    library = embeddings(scoring.snapshot.frames)
    examples = example_frames(scoring.snapshot, term, ("picture",))
    if not len(library.table):
        return no_evidence(scoring)
    queries, candidates = (
        np.concatenate([embeddings(frames).table[rows] for frames, rows in examples]),
        candidate_frames(scoring),
    )

    def closeness(some: slice) -> np.ndarray:
        return from_cosines(library.centred_cosines(queries[some], candidates, exact=scoring.exact))

    return matched(scoring, term, len(queries), closeness, candidates, library.present)


SIMILAR = Channel("similar", "the same subject as an example", score, "examples", "picture", OPTIONS, ("picture",))
