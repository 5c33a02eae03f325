"""Extends the indexes from SQLite, or builds them again. Nothing is decoded."""

import os
import shutil
from collections import Counter, defaultdict

import numpy as np
from filelock import FileLock

from hybrid.base.cache import fingerprint
from hybrid.base.errors import HybridError
from hybrid.base.progress import Progress
from hybrid.base.records import Record
from hybrid.kit import Kit
from hybrid.library.corrections import corrected
from hybrid.library.database import Database
from hybrid.library.frames import Arrays, frame_columns, looks_columns
from hybrid.library.store import read_record
from hybrid.library.text_columns import screen_columns, speech_columns
from hybrid.settings import LIBRARY_DEFAULTS
from indexes.columns import Columns, DamagedIndexError
from indexes.okapi import count_terms
from indexes.postings import seal
from indexes.vectors import encode

_LAYOUT = 1
_FLUSH_BYTES = 2**23
# Columns that count rows of another, and so move when they are appended after earlier files.
_COUNTS = {
    **dict.fromkeys(("frame.shot", "token.shot", "window.shot", "heard.shot", "segment.shot"), "shot.file"),
    **dict.fromkeys(("frame.from", "frame.until", "screen.frame", "shot.key"), "frame.time"),
    "token.window": "window.shot",
    "window.span": "token.form",
    "heard.passage": "passage.steps",
}


def current_columns(database: Database, kit: Kit, *, rebuild: bool = False) -> Columns:
    """Indexes that hold every record in the store."""
    folder = database.folder / "index"
    settings = {name: getattr(kit.settings, name) for name in LIBRARY_DEFAULTS}
    recipe = fingerprint(_LAYOUT, database.meta("identity"), settings)

    def opened() -> Columns | None:
        try:
            columns = Columns(folder)
        except DamagedIndexError:
            return None
        # An index newer than the store is left from before a backup was restored.
        fits = columns.notes.get("recipe") == recipe and columns.notes["revision"] <= database.meta("version")
        return columns if fits and not rebuild else None

    if (columns := opened()) and not _pending(database, columns):
        return columns
    try:
        with FileLock(database.folder / "index.lock"):
            columns = opened()
            if (
                columns is None
                or columns.rows("shot.file") > 2 * database.value("SELECT total(shots) FROM files") + 1000
            ):
                (folder / "manifest.json").unlink(missing_ok=True)
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir(mode=0o700, exist_ok=True)
                columns = Columns(folder)
                columns.notes = {"recipe": recipe, "revision": 0, "languages": [], "generation": os.urandom(4).hex()}
            _extend(database, columns, kit, settings)
    except OSError as error:
        raise HybridError(f"The library's indexes cannot be written: {error}") from error
    return columns


def _pending(database: Database, columns: Columns) -> list[tuple[int, int]]:
    return sorted(database.rows("SELECT id, revision FROM files WHERE revision > ?", columns.notes["revision"]))


class _Appender:
    """Gathers the columns of small files into few writes, and never holds much of a long one."""

    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        self._waiting = defaultdict[str, list[np.ndarray]](list)
        self._rows = Counter({name: columns.rows(name) for name in {*_COUNTS.values(), "picture.steps"}})
        self._bytes = 0
        self.embedding_width: int = columns["picture.codes"].shape[-1]

    def add(self, new: Arrays) -> None:
        moved = {name: self._moved(name, values) for name, values in new.items() if len(values)}
        for name, values in moved.items():
            self._waiting[name].append(values)
            self._rows[name] += len(values)
            self._bytes += values.nbytes
        if self._bytes > _FLUSH_BYTES:
            self.flush()

    def _moved(self, name: str, values: np.ndarray) -> np.ndarray:
        return np.where(values < 0, values, values + self._rows[_COUNTS[name]]) if name in _COUNTS else values

    def fill_pictures(self) -> None:
        """Frames without an embedding get zeros, once any frame has one, so that rows line up."""
        while self.embedding_width and (missing := self._rows["frame.time"] - self._rows["picture.steps"]) > 0:
            self.add(encode("picture", np.zeros((min(missing, 1024), self.embedding_width), np.float32)))

    def flush(self) -> None:
        self._columns.append({name: np.concatenate(parts) for name, parts in self._waiting.items()})
        self._waiting.clear()
        self._bytes = 0


def _extend(database: Database, columns: Columns, kit: Kit, settings: dict[str, str]) -> None:
    appender, pending = _Appender(columns), _pending(database, columns)
    for done, (file, revision) in enumerate(pending, 1):
        with database.transaction("DEFERRED"):
            if not database.value("SELECT 1 FROM files WHERE id = ?", file):
                continue
            record = read_record(database, file, settings)
            record.transcript = corrected(database, file, record.transcript)
            for block in record.blocks:
                appender.add(looks_columns(block))
        if record.embeddings is not None:
            appender.embedding_width = record.embeddings.shape[1]
        appender.fill_pictures()
        appender.add(_file_columns(record, file, revision, kit))
        if record.transcript and record.transcript.words:
            columns.notes["languages"] = sorted({*columns.notes["languages"], record.transcript.language})
        if len(pending) > 500:
            kit.runtime.report(Progress("Building the indexes", done, len(pending)))
    appender.fill_pictures()
    appender.flush()
    for name in ("token.term", "screen.word"):
        seal(columns, name)
    count_terms(columns)
    columns.notes["revision"] = max([columns.notes["revision"], *(revision for _, revision in pending)])
    columns.commit()


def _file_columns(record: Record, file: int, revision: int, kit: Kit) -> dict[str, np.ndarray]:
    shots = record.shots or []
    keyframes = np.array([shot.keyframe for shot in shots])
    keys = np.full(len(shots), -1) if record.frame_times is None else record.frame_times.searchsorted(keyframes)
    columns = {
        "segment.file": np.array([file]),
        "segment.revision": np.array([revision]),
        "segment.shot": np.array([0]),
        "shot.file": np.full(len(shots), file, np.int32),
        "shot.number": np.arange(1, len(shots) + 1, dtype=np.int32),
        "shot.start": np.array([shot.start for shot in shots], np.float64),
        "shot.end": np.array([shot.end for shot in shots], np.float64),
        "shot.keyframe": keyframes,
        "shot.key": keys.astype(np.int32),
    }
    return columns | frame_columns(record, file, kit) | speech_columns(record, kit.settings) | screen_columns(record)
