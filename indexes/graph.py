"""An HNSW graph that proposes a vector's neighbours in a table, for exact scoring afterwards."""

import zlib
from pathlib import Path
from typing import Any

import numpy as np
lazy import hnswlib

from indexes.columns import Columns, DamagedIndexError
from indexes.vectors import VectorTable

# hnswlib loads and saves its whole graph as floats, so the graph holds only the main directions.
_DIMENSIONS = 64
_GRAPH = "graph.hnsw"


class Graph:
    """Covers the table's first `covered` rows. Later rows are always proposed."""

    def __init__(self, folder: Path) -> None:
        columns = Columns(folder)
        self.covered: int = columns.notes["covered"]
        self._axes = columns["axes"]
        # hnswlib trusts every offset in its file.
        if _checksum(folder / _GRAPH) != columns.notes["sum"]:
            raise DamagedIndexError(f"{folder}: the graph has changed")
        self._index: Any = hnswlib.Index("l2", self._axes.shape[1])
        self._index.load_index(str(folder / _GRAPH))

    def propose(self, query: np.ndarray, count: int, rows: int) -> np.ndarray | None:
        """Rows likely to hold the `count` nearest; None where the graph cannot reach that many."""
        self._index.set_ef(count)
        try:
            near = self._index.knn_query(query @ self._axes, count, num_threads=1)[0].ravel()
        except RuntimeError:
            return None
        return np.concatenate([near.astype(np.int64), np.arange(self.covered, rows)])


def build_graph(table: VectorTable, folder: Path) -> None:
    sample = table.sample
    axes = np.linalg.svd(sample, full_matrices=False)[2][:_DIMENSIONS].T.astype(np.float32)
    filled = np.flatnonzero(table.squares > 0)
    index = hnswlib.Index("l2", axes.shape[1])
    index.init_index(len(filled), M=12, ef_construction=64, random_seed=0)
    for first in range(0, len(filled), 20_000):
        rows = filled[first : first + 20_000]
        index.add_items(table[rows] @ axes, rows)
    index.save_index(str(folder / _GRAPH))
    columns = Columns(folder)
    columns.append({"axes": axes})
    columns.notes = {"covered": len(table), "sum": _checksum(folder / _GRAPH)}
    columns.commit()


def _checksum(path: Path) -> int:
    total = 0
    with path.open("rb") as file:
        while block := file.read(2**22):
            total = zlib.crc32(block, total)
    return total
