"""Named arrays that grow at the end, and are read through memory maps.

A manifest, replaced atomically, says how many rows of each file count. Readers therefore need no
lock, and whatever a killed writer left past the end is ignored and then overwritten. It also holds
checksums, so that damage is noticed before it gives a wrong answer.
"""

import json
import math
import os
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

_MANIFEST = "manifest.json"
_ALWAYS_VERIFIED = 2**20  # bytes; a larger column is verified only if its file has been touched since it was written


class DamagedIndexError(Exception):
    """The files do not hold what the manifest says."""


class Columns:
    """The columns as they stood when this was opened, plus what this object has appended since."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._layout: dict[str, dict[str, Any]] = {}
        self.notes: dict[str, Any] = {}
        self._maps: dict[str, np.ndarray] = {}
        self._unsynced: set[str] = set()
        try:
            if (folder / _MANIFEST).exists():
                manifest = json.loads((folder / _MANIFEST).read_bytes())
                self._layout, self.notes = manifest["columns"], manifest["notes"]
                if manifest["sum"] != self._manifest_sum():
                    raise ValueError("the manifest is garbled")
            # Mapped now, so that they stay readable if a rebuild deletes the files.
            if damaged := [name for name in self._layout if self._is_doubtful(name) and not self._is_whole(name)]:
                raise ValueError(f"damaged columns: {', '.join(damaged[:5])}")
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise DamagedIndexError(f"{folder}: {error}") from error

    def __iter__(self) -> Iterator[str]:
        return iter(self._layout)

    def __contains__(self, name: str) -> bool:
        return name in self._layout

    def rows(self, name: str) -> int:
        return int(self._layout[name]["shape"][0]) if name in self._layout else 0

    def __getitem__(self, name: str) -> np.ndarray:
        """A read-only column; one that was never written is empty."""
        if name not in self._layout:
            return np.empty(0, np.int32)
        if name not in self._maps:
            shape, kind = tuple(self._layout[name]["shape"]), np.dtype(self._layout[name]["type"])
            if kind.hasobject:
                raise ValueError("a column may hold only numbers")
            mapped = np.memmap(self._path(name), kind, "r", shape=shape) if math.prod(shape) else np.empty(shape, kind)
            self._maps[name] = np.asarray(mapped)
        return self._maps[name]

    def append(self, columns: Mapping[str, np.ndarray]) -> None:
        """Add rows. Others see them after `commit`."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, rows in columns.items():
            if not len(rows):
                continue
            entry = self._layout.setdefault(name, {"type": rows.dtype.str, "shape": [0, *rows.shape[1:]], "sum": 0})
            if list(rows.shape[1:]) != entry["shape"][1:]:
                raise ValueError(f"rows of shape {rows.shape[1:]} do not fit the column {name}")
            data = np.ascontiguousarray(rows, entry["type"])
            self._path(name).touch()
            with self._path(name).open("r+b") as file:
                file.seek(math.prod(entry["shape"]) * data.itemsize)
                file.write(data.data)
            entry["shape"][0] += len(data)
            entry["sum"] = zlib.crc32(data.data, entry["sum"])
            self._maps.pop(name, None)
            self._unsynced.add(name)

    def commit(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        while self._unsynced:
            with self._path(self._unsynced.pop()).open("r+b") as file:
                os.fsync(file.fileno())
        for name, entry in self._layout.items():
            entry["stamp"] = self._stamp(name)
        draft = self.folder / f"{_MANIFEST}.draft"
        draft.write_text(json.dumps({"columns": self._layout, "notes": self.notes, "sum": self._manifest_sum()}))
        draft.replace(self.folder / _MANIFEST)

    def damaged(self) -> list[str]:
        """The columns whose bytes are not those that were written."""
        return [name for name in self._layout if not self._is_whole(name)]

    @property
    def is_slow_to_open(self) -> bool:
        """True after the files were copied or moved, until the next `commit`."""
        return any(self._stamp(name) != entry.get("stamp") for name, entry in self._layout.items())

    def _is_whole(self, name: str) -> bool:
        return bool(zlib.crc32(self[name].data) == self._layout[name]["sum"])

    def _is_doubtful(self, name: str) -> bool:
        return self[name].nbytes <= _ALWAYS_VERIFIED or self._stamp(name) != self._layout[name]["stamp"]

    def _stamp(self, name: str) -> list[int]:
        status = self._path(name).stat()
        return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]

    def _manifest_sum(self) -> int:
        return zlib.crc32(json.dumps([self._layout, self.notes]).encode())

    def _path(self, name: str) -> Path:
        return self.folder / Path(f"{name}.column").name
