"""A library at one moment, as arrays with a row for each shot. Searches run on this."""

import re
import shutil
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from hybrid.base.cache import fingerprint
from hybrid.base.errors import HybridError
from hybrid.base.progress import Progress
from hybrid.base.records import Hit
from hybrid.formats.packing import pack
from hybrid.kit import Kit
from hybrid.lexicon.concepts import Lexicon
from hybrid.store.corrections import corrected
from hybrid.store.database import Database
from hybrid.store.derive import current_columns
from hybrid.store.files import File, FileFinder, read_files
from hybrid.store.frames import LARGE, ROWS_AT_ONCE, Arrays, FrameTable, Loose
from hybrid.store.lexicon import read_lexicon
from hybrid.store.store import read_part, read_thumbnail, read_transcript, write_part
from indexes.columns import Columns, DamagedIndexError

_SHOT_ID = re.compile(r"shot([1-9]\d{0,8})_([1-9]\d{0,8})", re.ASCII)


class Snapshot:
    """Rows that are not `live` belong to a file that was since removed, replaced or analysed again."""

    def __init__(self, database: Database, kit: Kit) -> None:
        self.database, self.kit = database, kit
        self.version = database.meta("version")
        self.columns = columns = current_columns(database, kit)
        self.file, self.number, self.start, self.end, self.keyframe, self.key = (
            columns[f"shot.{name}"] for name in ("file", "number", "start", "end", "keyframe", "key")
        )
        self.size = len(self.file)
        present = {file for (file,) in database.rows("SELECT DISTINCT file FROM paths")}
        edges = [*columns["segment.shot"].tolist(), self.size]
        # A later segment of a file replaces an earlier one.
        self.rows_of = {
            file: range(edges[at], edges[at + 1])
            for at, file in enumerate(columns["segment.file"].tolist())
            if file in present
        }
        self.live = self.mask_of(list(self.rows_of))
        self.frames = StoredFrames(self)
        self._made: dict[Hashable, Any] = {}
        self.transcript = lru_cache(64)(lambda file: corrected(database, file, read_transcript(database, file)))
        self.info = lru_cache(4096)(self._info)

    def once[T](self, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` gives, kept for as long as this snapshot is."""
        if key not in self._made:
            self._made[key] = make()
        made: T = self._made[key]
        return made

    def mask_of(self, files: list[int]) -> np.ndarray:
        mask = np.zeros(self.size, bool)
        for file in files:
            rows = self.rows_of[file]
            mask[rows.start : rows.stop] = True
        return mask

    def _info(self, file: int) -> File:
        if not (found := read_files(self.database, file)):
            raise HybridError("A file was removed while it was being searched; search again.")
        return found[0]

    @cached_property
    def files(self) -> list[File]:
        return [file for file in read_files(self.database) if file.id in self.rows_of]

    @cached_property
    def finder(self) -> FileFinder:
        return FileFinder(self.files)

    @cached_property
    def lexicon(self) -> Lexicon:
        return read_lexicon(self.database)

    @cached_property
    def _has_names(self) -> bool:
        return bool(self.database.value("SELECT 1 FROM shot_names LIMIT 1"))

    def shot_id(self, row: int) -> str:
        file, number = int(self.file[row]), int(self.number[row])
        sql = "SELECT name FROM shot_names WHERE file = ? AND number = ?"
        return (self._has_names and self.database.value(sql, file, number)) or f"shot{file}_{number}"

    def shot_ids(self, rows: np.ndarray) -> list[str]:
        if self._has_names:
            return [self.shot_id(row) for row in rows.tolist()]
        return [
            f"shot{file}_{number}"
            for file, number in zip(self.file[rows].tolist(), self.number[rows].tolist(), strict=True)
        ]

    def row_of(self, shot: str) -> int | None:
        sql = "SELECT file, number FROM shot_names WHERE name = ?"
        places = self.database.rows(sql, shot) if self._has_names and shot.isprintable() else []
        if not places and (match := _SHOT_ID.fullmatch(shot)):
            places = [(int(match[1]), int(match[2]))]
        for file, number in places:
            if number <= len(rows := self.rows_of.get(file, ())) and self.shot_id(rows[number - 1]) == shot:
                return int(rows[number - 1])
        return None

    def rows_between(self, file: int, start: float, end: float) -> range:
        """The file's shots that share time with a range, or the one showing at an instant."""
        rows = self.rows_of.get(file, range(0))
        starts = self.start[rows.start : rows.stop]
        if not rows or start > self.end[rows[-1]] + 1e-3:
            return range(0)
        first = max(int(starts.searchsorted(start + 1e-3, "right")) - 1, 0)
        return rows[first : max(int(starts.searchsorted(end - 1e-3)), first + 1)]

    def frame_rows(self, rows: np.ndarray) -> np.ndarray:
        """The frames of some shots."""
        return members(self.frames.shot, rows)

    def hits(self, rows: Iterable[int], scores: Iterable[float]) -> list[Hit]:
        """Shots that no query found, as hits in the given order."""
        hits = []
        for rank, (row, score) in enumerate(zip(rows, scores, strict=True), 1):
            file, shot = self.info(int(self.file[row])), self.shot_id(row)
            start, end, time = (float(column[row]) for column in (self.start, self.end, self.keyframe))
            hit = Hit(rank, shot, file.path, start, end, time, float(score), {}, "", offline=file.offline, file=file.id)
            hits.append(hit)
        return hits


def members(owners: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The places in the sorted column `owners` that hold any of `rows`."""
    rows = rows.astype(owners.dtype)
    firsts = owners.searchsorted(rows)
    counts = owners.searchsorted(rows, "right") - firsts
    places: np.ndarray = np.repeat(firsts - counts.cumsum() + counts, counts) + np.arange(counts.sum())
    return places


class StoredFrames(FrameTable):
    """A library's frames. What is slow to derive from them is kept, and extended as files are added."""

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot.columns, snapshot.kit, self._stored_thumbnail)
        self._database = snapshot.database
        self._folder: Path = snapshot.columns.folder / fingerprint(snapshot.columns.notes["generation"])
        if not snapshot.live.all():
            self.live = snapshot.live[self.shot]

    def _stored_thumbnail(self, row: int) -> bytes:
        return read_thumbnail(self._database, int(self.file[row]), float(self.time[row])) or b"\0"

    def folder_for(self, name: str, key: str) -> Path:
        """Where one recipe of `name` is kept. Those of other recipes are deleted."""
        parent = self._folder / fingerprint(name)
        for other in parent.glob("*"):
            if not other.name.startswith(key):
                shutil.rmtree(other, ignore_errors=True)
        return parent / key

    def _compute(self, name: str, key: str, compute: Callable[[np.ndarray], Arrays], costly: bool) -> Arrays:
        if len(self) < LARGE and not (costly and len(self)):
            return super()._compute(name, key, compute, costly)
        self._folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self._folder / f"{fingerprint(name)}.lock"):
            folder = self.folder_for(name, key)
            try:
                columns = Columns(folder)
            except DamagedIndexError:
                shutil.rmtree(folder)
                columns = Columns(folder)
            firsts = range(columns.notes.get("rows", 0), len(self), ROWS_AT_ONCE)
            for first in firsts:
                last = min(first + ROWS_AT_ONCE, len(self))
                columns.append(block := compute(np.arange(first, last)))
                columns.notes = {"rows": last, "names": list(block)}
                if len(firsts) > 10:
                    self.kit.runtime.report(Progress(f"Working out {name} (once)", last, len(self)))
            if firsts:
                columns.commit()
        return Loose({column: columns[column][: len(self)] for column in columns.notes["names"]})

    def _regions_of(self, row: int) -> dict[str, np.ndarray]:
        file, name = int(self.file[row]), f"regions {self.time[row]}"
        if stored := read_part(self._database, file, name):
            return stored[1]
        regions = super()._regions_of(row)
        if self.live[row]:
            write_part(self._database, file, name, pack(None, regions))
        return regions
