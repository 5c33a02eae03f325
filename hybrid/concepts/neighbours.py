"""The HNSW graph over a large library's model vectors."""

import os
from pathlib import Path

import numpy as np

from hybrid.base.cache import fingerprint, made_once
from hybrid.base.places import cache_folder
from hybrid.base.progress import Progress
from hybrid.concepts.confidence import SMALL_FAMILY, concept_confidence
from hybrid.concepts.space import ModelSpace, model_space
from hybrid.modalities.picture.embeddings import embeddings
from hybrid.modalities.picture.margins import SKETCHED_FROM, short_codes
from hybrid.scoring.frames import LARGE
from hybrid.scoring.snapshot import Snapshot
from hybrid.store.index_folder import clear
from indexes.columns import DamagedIndexError
from indexes.graph import Graph, build_graph

# Set by hand, not by a script. benchmarks/scale.py measures the outcome.
_DEEPEST = 300  # past this a scan is as quick
_PROPOSED = (1500, 10)  # frames at least, and more for each shot that is wanted
_NEIGHBOURING_SHOTS = 3  # scored too, so that hits merge as they would after a scan


def _folder(snapshot: Snapshot, space: ModelSpace) -> Path:
    # New rows are a scanned tail, and join the graph each time the library grows by an eighth of its epoch.
    stride = max(snapshot.frames.epoch // 8, 1)
    return snapshot.frames.folder_for("graph", fingerprint(space.identity, len(snapshot.frames) // stride, _secret()))


def _secret() -> bytes:
    """hnswlib trusts every offset in its file, so only a graph that this user built is ever found."""
    folder = made_once(cache_folder() / "secret", lambda draft: (draft / "bytes").write_bytes(os.urandom(16)))
    return (folder / "bytes").read_bytes()


def prepare_large_library(snapshot: Snapshot) -> None:
    """Prepare a large library for its present concepts. Until it has its graph, searches scan."""
    if len(snapshot.frames) >= LARGE and len(embeddings(snapshot.frames).table):
        space, lexicon = model_space(snapshot), snapshot.lexicon

        def build(draft: Path) -> None:
            snapshot.models.runtime.report(Progress("Linking similar shots"))
            build_graph(space.table, draft)
            for concept in lexicon.values():
                if len(lexicon.family(concept.name)) > SMALL_FAMILY:
                    concept_confidence(lexicon, concept, snapshot.frames)
            snapshot.models.runtime.report(Progress("Linking similar shots", 1, 1))

        folder = made_once(_folder(snapshot, space), build)
        clear(folder.parent, but=folder.name)
        if len(snapshot.frames) >= SKETCHED_FROM:
            short_codes(snapshot.frames)


def graph_proposals(
    snapshot: Snapshot, space: ModelSpace, queries: np.ndarray, depth: int, candidates: np.ndarray
) -> np.ndarray | None:
    """Frames that should include those of the `depth` best candidate shots; None where a scan is better."""
    if len(snapshot.frames) < LARGE or depth * len(queries) > 4 * _DEEPEST or depth > _DEEPEST:
        return None
    if np.count_nonzero(candidates) < 0.8 * snapshot.size:
        return None
    if not (folder := snapshot.once("graph's folder", lambda: _folder(snapshot, space))).exists():
        return None
    try:
        graph = snapshot.once("graph", lambda: Graph(folder))
    except DamagedIndexError, OSError, KeyError:
        return None
    frames = graph.propose(queries, _PROPOSED[0] + _PROPOSED[1] * depth, len(snapshot.frames))
    if frames is None:
        return None
    shots = np.unique(snapshot.frames.shot[frames[frames < len(snapshot.frames)]])
    near = shots[:, None] + np.arange(-_NEIGHBOURING_SHOTS, _NEIGHBOURING_SHOTS + 1)
    return snapshot.frame_rows(np.unique(near.clip(0, snapshot.size - 1)))
