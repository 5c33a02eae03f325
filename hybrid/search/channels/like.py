"""`like:` model vectors (Natsev et al. 2004, section 4.1)."""

from dataclasses import replace

import numpy as np

from hybrid.base.errors import QueryError, UsageError, suggestion
from hybrid.concepts.neighbours import graph_proposals
from hybrid.concepts.space import SELECTIONS, Basis, model_space
from hybrid.modalities.sounds.earshots import likeness_of_sounds
from hybrid.scoring.by_frame import candidate_frames
from hybrid.scoring.channel import Channel, Evidence, Scoring, choice, no_evidence, number
from hybrid.scoring.examples import OPTIONS, example_frames, example_rows, from_cosines, matched
from hybrid.scoring.snapshot import Snapshot
from hybrid.search.gaps import is_off, require_switched_on
from hybrid.syntax.tree import Term

_OWN_OPTIONS = (*OPTIONS, "min", "models", "select", "size", "validity", "decorrelate", "metric", "by", "sounds")
_SHARE_OF_SOUNDS = 0.3  # a choice


def _basis(snapshot: Snapshot, term: Term) -> Basis:
    weighted = [name for name, _ in term.options if name not in _OWN_OPTIONS]
    for name in weighted:
        try:
            snapshot.lexicon.named(name)
        except UsageError:
            hint = suggestion(name, [*_OWN_OPTIONS, *snapshot.lexicon])
            raise QueryError(f"{name} is neither an option of like: nor a concept to weight.{hint}", name) from None
    return Basis(
        dict(term.options).get("models", "all").lower(),
        choice(term, "select", sorted(SELECTIONS, reverse=True)),
        int(number(term, "size", 0)),
        choice(term, "validity", ("no", "yes")) == "yes",
        choice(term, "decorrelate", ("no", "yes")) == "yes",
        choice(term, "metric", ("inner", "euclidean")) == "euclidean",
        tuple((name, number(term, name, 1)) for name in weighted),
    )


def score(scoring: Scoring, term: Term) -> Evidence:
    """Where the library has sounds, their classes are a second part of the model vector."""
    snapshot = scoring.snapshot
    share = number(term, "sounds", 0 if is_off(snapshot, "sounds") else _SHARE_OF_SOUNDS, most=1)
    if share:
        require_switched_on(snapshot, "sounds")
    examples = [] if not share or choice(term, "by", ("example", "text")) == "text" else term.examples
    shots = [rows for example in examples if (rows := example_rows(snapshot, example))]
    if (heard := likeness_of_sounds(snapshot, shots)) is None:
        return _by_sight(scoring, term)
    if share == 1 or all(snapshot.key[rows[0]] < 0 for rows in shots):
        return Evidence(np.nan_to_num(heard), reads=("sounds",))
    seen = _by_sight(replace(scoring, depth=None), term)
    return replace(seen, score=np.where(np.isnan(heard), seen.score, seen.score + share * (heard - seen.score)))


def _by_sight(scoring: Scoring, term: Term) -> Evidence:
    snapshot = scoring.snapshot
    space = model_space(snapshot, _basis(snapshot, term))
    covered = space.covers(snapshot.frames)
    by_text = choice(term, "by", ("example", "text")) == "text"
    examples = [] if by_text else example_frames(snapshot, term, space.parts)
    if not covered.any():
        return no_evidence(scoring)
    if by_text:
        queries = np.array([space.of_text(example.source) for example in term.examples])
    else:
        queries = np.concatenate([space.vectors(frames, rows) for frames, rows in examples])
    candidates, proposed = candidate_frames(scoring), None
    if (
        candidates is None
        and scoring.depth
        and space.basis == Basis()
        and not by_text
        and choice(term, "match", ("any", "all")) == "any"
    ):
        candidates = proposed = graph_proposals(snapshot, space, queries, scoring.depth, scoring.candidates)

    def closeness(some: slice) -> np.ndarray:
        if not space.basis.euclidean:
            return from_cosines(space.table.products(queries[some], candidates, exact=scoring.exact))
        typical = 2 * float(np.square(space.table.sample).sum(1).mean()) + 1e-9
        return np.asarray(
            np.exp2(-2 / typical * space.table.squared_distances(queries[some], candidates, exact=scoring.exact))
        )

    def explain(row: int) -> str:
        vectors = space.table[snapshot.frame_rows(np.array([row]))]
        frame, query = np.unravel_index((vectors @ queries.T).argmax(), (len(vectors), len(queries)))
        shared = space.strongest(np.minimum(vectors[frame], queries[query]), 4)
        return "shares " + ", ".join(shared) if shared else ""

    evidence = matched(scoring, term, len(queries), closeness, candidates, covered)
    evidence.explain, evidence.access = explain, evidence.access if proposed is None else "graph"
    evidence.reads = space.parts
    return evidence


LIKE = Channel(
    "like",
    "the same concepts as an example",
    score,
    "examples",
    "picture",
    options=None,
    reads=("picture",),
    has_graph=True,
    label="same things",
)
