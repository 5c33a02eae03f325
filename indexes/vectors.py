"""Vectors kept as bytes, and scanned at the speed of memory."""

from collections.abc import Mapping
from functools import cached_property
from typing import Protocol

import numpy as np
import simsimd

# Below this many values, floats cost no time that anyone would notice.
_SMALL_SCAN = 4_000_000
_BLOCK_VALUES = 2**19
_RESTS_A_STEP = 254  # with these, a value is kept at least as finely as in a 16-bit float


class Source(Protocol):
    def __getitem__(self, name: str, /) -> np.ndarray:
        """A column by name."""


def encode(name: str, vectors: np.ndarray) -> Mapping[str, np.ndarray]:
    """The columns that hold `vectors`: 8-bit codes, each row's step and squared length, and what rounding lost."""
    codes, steps = quantised(turned := _hartley(vectors * _signs(vectors.shape[1])))
    return {
        f"{name}.codes": codes.astype(np.int8),
        f"{name}.steps": steps,
        f"{name}.squares": np.einsum("ij,ij->i", turned, turned),
        f"{name}.rests": np.rint((turned / steps[:, None] - codes) * _RESTS_A_STEP).astype(np.int8),
    }


def _signs(size: int) -> np.ndarray:
    return 1 - 2 * ((np.arange(size) ** 2 * 2654435761 >> 13) & 1).astype(np.float32)


def _hartley(vectors: np.ndarray) -> np.ndarray:
    """A rotation that is its own inverse. It spreads a few large values over all, so bytes lose less."""
    half = np.fft.rfft(vectors.astype(np.float32, copy=False), norm="ortho")
    mirrored = half[:, (vectors.shape[1] - 1) // 2 : 0 : -1]
    return np.hstack([half.real - half.imag, mirrored.real + mirrored.imag])


def quantised(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    steps = np.maximum(np.abs(vectors).max(1), np.float32(1e-12)) / np.float32(127)
    return np.rint(vectors / steps[:, None]), steps


def byte_products(codes: np.ndarray, queries: np.ndarray) -> np.ndarray:
    """Rows by queries, with the queries rounded to bytes too."""
    rounded, steps = quantised(queries)
    products = np.asarray(simsimd.cdist(codes, rounded.astype(np.int8), "dot", threads=0, out_dtype="float32"))
    products *= steps
    return products


class VectorTable:
    def __init__(self, source: Source, name: str) -> None:
        self._codes, self._steps, self.squares, self._rests = (
            source[f"{name}.{part}"] for part in ("codes", "steps", "squares", "rests")
        )

    def __len__(self) -> int:
        return len(self._codes)

    def __getitem__(self, rows: np.ndarray | slice) -> np.ndarray:
        vectors: np.ndarray = _hartley(self._in_steps(rows) * self._steps[rows, None]) * _signs(self._codes.shape[1])
        return vectors

    def _in_steps(self, rows: np.ndarray | slice) -> np.ndarray:
        values: np.ndarray = self._rests[rows] * np.float32(1 / _RESTS_A_STEP)
        values += self._codes[rows]
        return values

    def products(self, queries: np.ndarray, rows: np.ndarray | None = None, *, exact: bool = False) -> np.ndarray:
        """Rows by queries of inner products. Unless `exact`, a large scan reads only bytes, and rounds the queries."""
        steps, width = self._steps if rows is None else self._steps[rows], self._codes.shape[1]
        queries = _hartley(np.atleast_2d(queries) * _signs(width))
        is_fine = exact or len(steps) * width <= _SMALL_SCAN
        if is_fine or len(queries) > 12:
            products, count = np.empty((len(steps), len(queries)), np.float32), max(_BLOCK_VALUES // width, 1)
            for block in (slice(first, first + count) for first in range(0, len(steps), count)):
                some = block if rows is None else rows[block]
                values = self._in_steps(some) if is_fine else self._codes[some].astype(np.float32)
                np.matmul(values, queries.T, products[block])
        else:
            codes = self._codes if rows is None else self._codes.take(rows, 0)
            products = byte_products(codes, queries)
        products *= steps[:, None]
        return products

    def squared_distances(
        self, queries: np.ndarray, rows: np.ndarray | None = None, *, exact: bool = False
    ) -> np.ndarray:
        distances = self.products(-2 * queries, rows, exact=exact)
        distances += (self.squares if rows is None else self.squares[rows])[:, None]
        distances += np.square(queries).sum(1)
        return np.asarray(np.maximum(distances, 0, out=distances))

    @cached_property
    def sample(self) -> np.ndarray:
        """Evenly spread rows that are not empty, from which to learn what is usual."""
        filled = np.flatnonzero(self.squares > 0)
        return self[filled[:: max(len(filled) // 2048, 1)]]
