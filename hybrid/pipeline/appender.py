"""Adds files' rows to the columns."""

from collections import Counter, defaultdict
from typing import Protocol

import numpy as np

from hybrid.pipeline.findings import Findings
from hybrid.pipeline.modality import Modalities, NewColumns, RowsOf

_FLUSH_BYTES = 2**23
_FILLER_ROWS = 4096
# Each column with one of these prefixes has as many rows as the one named here.
_LEADERS = {"frame": "frame.time", "shot": "shot.file"}


class Sink(Protocol):
    def append(self, columns: dict[str, np.ndarray], /) -> None:
        """Add rows to each."""


class Appender:
    """Gathers the rows of small files into few writes, and never holds much of a long one."""

    def __init__(self, sink: Sink, existing: dict[str, np.ndarray]) -> None:
        self._sink, self._bytes = sink, 0
        self._waiting = defaultdict[str, list[np.ndarray]](list)
        self._rows = Counter({name: len(column) for name, column in existing.items()})
        self._samples = {name: column[:0] for name, column in existing.items()}
        self._firsts: Counter[str] = Counter()

    def add_file(self, file: int, revision: int, findings: Findings, modalities: Modalities) -> None:
        self._firsts = self._rows.copy()
        self._add(_timeline_columns(file, revision, findings))
        for modality in modalities:
            for columns in (
                modality.columns(findings) if findings.has(modality.name) and findings.timeline.shots else ()
            ):
                self._add(columns)

    def finish(self) -> None:
        for name in list(self._samples):
            self._fill(name, self._rows)
        self._flush()

    def _add(self, columns: NewColumns) -> None:
        for name, values in columns.items():
            if isinstance(values, RowsOf):
                rows = np.where(values.rows < 0, values.rows, values.rows + self._firsts[values.column])
            else:
                rows = values
            if len(rows):
                self._samples.setdefault(name, rows[:0])
                self._fill(name, self._firsts)
                self._append(name, rows)

    def _fill(self, name: str, counts: Counter[str]) -> None:
        """Zeros for the files that gave none."""
        leader, sample = _LEADERS.get(name.partition(".")[0], name), self._samples[name]
        while (missing := counts[leader] - self._rows[name]) > 0:
            self._append(name, np.zeros((min(missing, _FILLER_ROWS), *sample.shape[1:]), sample.dtype))

    def _append(self, name: str, rows: np.ndarray) -> None:
        self._waiting[name].append(rows)
        self._rows[name] += len(rows)
        self._bytes += rows.nbytes
        if self._bytes > _FLUSH_BYTES:
            self._flush()

    def _flush(self) -> None:
        self._sink.append({name: np.concatenate(parts) for name, parts in self._waiting.items()})
        self._waiting.clear()
        self._bytes = 0


def _timeline_columns(file: int, revision: int, findings: Findings) -> NewColumns:
    """A segment is one revision of one file."""
    timeline = findings.timeline
    shots, times = timeline.shots, timeline.frame_times
    keyframes = np.array([shot.keyframe for shot in shots], np.float64)
    keys = times.searchsorted(keyframes) if len(times) else np.full(len(shots), -1)
    return {
        "segment.file": np.array([file]),
        "segment.revision": np.array([revision]),
        "segment.shot": RowsOf("shot.file", np.array([0])),
        "shot.file": np.full(len(shots), file, np.int32),
        "shot.number": np.arange(1, len(shots) + 1, dtype=np.int32),
        "shot.start": timeline.starts,
        "shot.end": np.array([shot.end for shot in shots], np.float64),
        "shot.keyframe": keyframes,
        "shot.key": RowsOf("frame.time", keys.astype(np.int32)),
        "frame.time": times,
        "frame.file": np.full(len(times), file, np.int32),
        "frame.shot": RowsOf("shot.file", timeline.shots_at(times)),
    }
