"""A library at one moment, as arrays with a row for each shot. Searches run on this."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from hybrid.base.errors import HybridError
from hybrid.base.records import Clip, Hit
from hybrid.scoring.frames import FrameTable, Memo
from hybrid.scoring.stored_frames import StoredFrames
from hybrid.store.database import Database
from hybrid.store.files import File, read_files
from hybrid.store.finder import FileFinder
from hybrid.store.shot_names import has_names, name_of, shots_named
from indexes.columns import Columns
lazy from hybrid.lexicon.concepts import Lexicon
lazy from hybrid.models.loaded import LoadedModels
lazy from hybrid.store.lexicon import read_lexicon

# Gives the frames of a file outside the library: of its path or a clip of it, with the named parts.
type Examine = Callable[[str, tuple[float, float] | None, Collection[str]], FrameTable]
_FRAME_LEAD = 1.5  # seconds; half of the usual time between kept frames
_SHOT_ID = re.compile(r"shot([1-9]\d{0,8})_([1-9]\d{0,8})", re.ASCII)


class Snapshot(Memo):
    """It only reads. Rows that are not `live` belong to a file that was since removed, replaced or analysed again.

    `revisions` says which segment of each file counts, and `options` are those that the library keeps.
    """

    def __init__(
        self,
        database: Database,
        columns: Columns,
        revisions: Mapping[int, int],
        options: Mapping[str, Any],
        models: Callable[[], LoadedModels],
        examine: Examine,
    ) -> None:
        super().__init__()
        self.database, self.columns, self.options, self.examine = database, columns, options, examine
        self.file, self.number, self.start, self.end, self.keyframe, self.key = (
            columns[f"shot.{name}"] for name in ("file", "number", "start", "end", "keyframe", "key")
        )
        self.size = len(self.file)
        edges = [*columns["segment.shot"].tolist(), self.size]
        segments = zip(columns["segment.file"].tolist(), columns["segment.revision"].tolist(), strict=True)
        self.rows_of = {
            file: range(edges[at], edges[at + 1])
            for at, (file, revision) in enumerate(segments)
            if revisions.get(file) == revision and edges[at] < edges[at + 1]
        }
        self.live = self.mask_of(self.rows_of)
        self.frames = StoredFrames(database, columns, options, models)
        if not self.live.all():
            self.frames.live = self.live[self.frames.shot]
        self.info = lru_cache(4096)(self._info)

    @property
    def models(self) -> LoadedModels:
        return self.frames.models

    def mask_of(self, files: Iterable[int]) -> np.ndarray:
        mask = np.zeros(self.size, bool)
        for file in files:
            rows = self.rows_of.get(file, range(0))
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
    def provisional(self) -> set[int]:
        """The files that have had only a first look."""
        marks = self.columns["shot.provisional"]
        return {file for file, rows in self.rows_of.items() if marks[rows.start]} if len(marks) else set()

    @cached_property
    def finder(self) -> FileFinder:
        return FileFinder(self.files)

    @cached_property
    def lexicon(self) -> Lexicon:
        return read_lexicon(self.database)

    @cached_property
    def _has_names(self) -> bool:
        return has_names(self.database)

    def shot_id(self, row: int) -> str:
        file, number = int(self.file[row]), int(self.number[row])
        return (self._has_names and name_of(self.database, file, number)) or f"shot{file}_{number}"

    def shot_ids(self, rows: np.ndarray) -> list[str]:
        if self._has_names:
            return [self.shot_id(row) for row in rows.tolist()]
        return [
            f"shot{file}_{number}"
            for file, number in zip(self.file[rows].tolist(), self.number[rows].tolist(), strict=True)
        ]

    def row_of(self, shot: str) -> int | None:
        places = shots_named(self.database, shot) if self._has_names else []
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

    def frame_standing_for(self, file: int, time: float) -> float:
        """The time of a kept frame in the shot that shows then. One stands for what follows it, and a little before."""
        times = self.frames.time[self.frame_rows(np.array(self.rows_between(file, time, time)))]
        if not len(times):
            return time
        at = max(int(times.searchsorted(time + 1e-3)) - 1, 0)
        is_next_nearer = at + 1 < len(times) and times[at + 1] - time < min(time - times[at], _FRAME_LEAD)
        return float(times[at + is_next_nearer])

    def frame_inside(self, moment: Hit | Clip) -> float:
        """The time of a kept frame, or where none lies inside, the moment's middle."""
        times = self.frames.time[self.frame_rows(np.array(self.rows_between(moment.file, moment.start, moment.end)))]
        times = times[(moment.start <= times) & (times < moment.end)]
        return float(times[np.abs(times - moment.time).argmin()]) if len(times) else (moment.start + moment.end) / 2

    def hits(self, rows: Iterable[int], scores: Iterable[float]) -> list[Hit]:
        """Shots that no query found, as hits in the given order."""
        hits = []
        for rank, (row, score) in enumerate(zip(rows, scores, strict=True), 1):
            file, shot = self.info(int(self.file[row])), self.shot_id(row)
            start, end, time = (float(column[row]) for column in (self.start, self.end, self.keyframe))
            hit = Hit(rank, shot, file.path, start, end, time, float(score), {}, "", offline=file.offline, file=file.id)
            hits.append(replace(hit, provisional=True) if file.provisional else hit)
        return hits


def members(owners: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The places in the sorted column `owners` that hold any of `rows`."""
    rows = rows.astype(owners.dtype)
    return ranges(owners.searchsorted(rows), owners.searchsorted(rows, "right"))


def ranges(firsts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """The numbers of several ranges, one after another."""
    counts = stops - firsts
    return np.asarray(np.repeat(firsts - counts.cumsum() + counts, counts) + np.arange(counts.sum()))
