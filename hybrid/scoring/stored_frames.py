"""A library's frames, with the arrays that are slow to derive from them and so are kept beside the indexes."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from hybrid.base.cache import fingerprint
from hybrid.scoring.frames import LARGE, ROWS_AT_ONCE, Arrays, FrameTable, MemoryColumns, joined
from hybrid.store.database import Database
from hybrid.store.parts import read_still
from indexes.columns import Columns, DamagedIndexError
lazy from hybrid.models.loaded import LoadedModels


def _still(database: Database, part: str, file: int, time: float) -> bytes | None:
    return read_still(database, file, part, time)


class StoredFrames(FrameTable):
    """It only reads. `unsaved` has what was worked out and is worth keeping, by the folder where it belongs."""

    def __init__(
        self, database: Database, columns: Columns, options: Mapping[str, Any], models: Callable[[], LoadedModels]
    ) -> None:
        super().__init__(columns, options, models, partial(_still, database))
        self._generation = columns.folder
        self.unsaved: dict[Path, Arrays] = {}

    def folder_for(self, name: str, key: str) -> Path:
        return self._generation / fingerprint(name) / key

    def _obtain(self, name: str, key: str, compute: Callable[[np.ndarray], Arrays], costly: bool) -> Arrays:
        if len(self) < LARGE and not (costly and len(self)):
            return super()._obtain(name, key, compute, costly)
        return self.kept(name, key, compute, len(self), ROWS_AT_ONCE)

    def kept(self, name: str, key: str, compute: Callable[[np.ndarray], Arrays], count: int, at_once: int) -> Arrays:
        """Arrays for the rows of anything that only grows. Those that are not on disk yet are computed."""
        folder, kept, rows = self.folder_for(name, key), MemoryColumns(), 0
        with suppress(DamagedIndexError):
            columns = Columns(folder)
            kept.update({column: columns[column][:count] for column in columns})
            rows = columns.notes.get("rows", 0)
        if rows >= count:
            return kept
        new = self.computed(name, compute, range(rows, count, at_once))
        self.unsaved[folder] = arrays = joined([*([kept] if rows else []), *new])
        return arrays
