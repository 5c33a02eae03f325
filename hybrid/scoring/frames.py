"""The kept frames of a library, or of an example, as arrays."""

import threading
from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import nullcontext
from functools import cached_property
from typing import Any

import numpy as np
lazy import cv2

from hybrid.base.cache import fingerprint
from hybrid.base.processes import blas_threads, core_count
from hybrid.base.progress import Progress
from indexes.vectors import Source, VectorTable
lazy from hybrid.models.loaded import LoadedModels

Arrays = Mapping[str, np.ndarray]
LARGE = 20_000  # frames from which derived arrays are worth keeping on disk
ROWS_AT_ONCE = 4096
_MOST_KEPT = 1000
THUMBNAILS = "thumbnails"


class MemoryColumns(dict[str, np.ndarray]):
    def __missing__(self, name: str) -> np.ndarray:
        return np.empty(0, np.int32)

    def append(self, columns: Arrays) -> None:
        for name, rows in columns.items():
            self[name] = np.concatenate([self[name], rows]) if name in self else rows


def joined(blocks: Iterable[Arrays]) -> MemoryColumns:
    """The rows of each block, one after another."""
    blocks = list(blocks) or [{}]
    return MemoryColumns({name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]})


class Memo:
    def __init__(self) -> None:
        self._made: dict[Hashable, Any] = {}
        self._recently_made: dict[Hashable, Any] = {}
        self._lock = threading.Lock()

    def recently_made[T](self, key: Hashable, make: Callable[[], T]) -> T:
        """Like `once`, for values that each query makes. Only the latest are kept."""
        with self._lock:
            kept = self._recently_made.pop(key, None)
        made: T = make() if kept is None else kept
        with self._lock:
            self._recently_made[key] = made
            if len(self._recently_made) > _MOST_KEPT:
                del self._recently_made[next(iter(self._recently_made))]
        return made

    def once[T](self, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` gives, kept for as long as this object is."""
        if key not in self._made:
            self._made[key] = make()
        made: T = self._made[key]
        return made


class FrameTable(Memo):
    """`options` are the library's. `still` takes a part's name, a file and a time."""

    def __init__(
        self,
        columns: Source,
        options: Mapping[str, Any],
        models: Callable[[], LoadedModels],
        still: Callable[[str, int, float], bytes | None],
    ) -> None:
        super().__init__()
        self.columns, self.options, self._models, self._still = columns, options, models, still
        self.file, self.time, self.shot = (columns[f"frame.{name}"] for name in ("file", "time", "shot"))
        self.live = np.ones(len(self), bool)
        self._derived: dict[str, tuple[str, Arrays]] = {}

    def __len__(self) -> int:
        return len(self.time)

    @property
    def models(self) -> LoadedModels:
        return self._models()

    def vectors(self, name: str) -> VectorTable:
        """Empty if no frame has such a vector; otherwise a frame without one has zeros."""
        return VectorTable(self.columns, f"frame.{name}")

    @cached_property
    def epoch(self) -> int:
        """How many rows say what is typical. In a large library that changes only as it doubles."""
        return len(self) if len(self) < LARGE else LARGE << (len(self) // LARGE).bit_length() - 1

    def picture(self, row: int) -> np.ndarray:
        """Its thumbnail, which is black if there is none."""
        image = self._still(THUMBNAILS, int(self.file[row]), float(self.time[row])) or b"\0"
        decoded = cv2.imdecode(np.frombuffer(image, np.uint8), cv2.IMREAD_COLOR_RGB)
        return np.zeros((8, 8, 3), np.uint8) if decoded is None else decoded

    def derived(
        self, name: str, recipe: object, compute: Callable[[np.ndarray], Arrays], *, costly: bool = False
    ) -> Arrays:
        """Arrays with a row for each frame, computed once for each `recipe`."""
        key = fingerprint(recipe)
        if name not in self._derived or self._derived[name][0] != key:
            self._derived[name] = (key, self._obtain(name, key, compute, costly))
        return self._derived[name][1]

    def _obtain(self, name: str, key: str, compute: Callable[[np.ndarray], Arrays], costly: bool) -> Arrays:
        return joined(self.computed(name, compute, range(0, len(self), ROWS_AT_ONCE)))

    def computed(self, name: str, compute: Callable[[np.ndarray], Arrays], firsts: range) -> Iterable[Arrays]:
        """In blocks, from each of `firsts` to the next."""
        for first in firsts:
            last = min(first + firsts.step, firsts.stop)
            with blas_threads(core_count()) if len(firsts) > 10 else nullcontext():
                block = compute(np.arange(first, last))
            yield block
            if len(firsts) > 10:
                self.models.runtime.report(Progress(f"Working out {name} (once)", last, firsts.stop))
