"""The `Library`: the way in to everything that is stored."""

import dataclasses
import json
import os
import threading
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, Literal, Self

from hybrid.base.errors import QueryError, UsageError
from hybrid.base.places import given_path
from hybrid.base.progress import Progress, Report, silent
from hybrid.base.records import Hit, Shot, Word
from hybrid.store import maintenance
from hybrid.store.database import Database
from hybrid.store.files import File, file_at, read_files
from hybrid.store.notebook import Notebook
from hybrid.api.settings import LIBRARY_DEFAULTS, Settings, default_library
lazy from hybrid.api.concepts import Concepts
lazy from hybrid.concepts.neighbours import catch_up
lazy from hybrid.kit import Kit
<<<<<<< HEAD
lazy from hybrid.store.catalogue import import_catalogue
lazy from hybrid.store.corrections import add_correction, corrected
lazy from hybrid.store.derive import current_columns
lazy from hybrid.store.indexer import IndexReport, analyse_alone, index_paths
lazy from hybrid.scoring.snapshot import Snapshot
lazy from hybrid.store.store import read_shots, read_thumbnail, read_transcript
=======
lazy from hybrid.library.catalogue import import_catalogue
lazy from hybrid.library.corrections import Correction, add_correction, corrected, read_corrections, remove_correction
lazy from hybrid.library.derive import current_columns
lazy from hybrid.library.indexer import IndexReport, analyse_alone, index_paths
lazy from hybrid.library.snapshot import Snapshot
lazy from hybrid.library.store import read_shots, read_thumbnail, read_transcript
>>>>>>> screen
lazy from hybrid.models.runtime import Model, Runtime
lazy from hybrid.search.planner import plan
lazy from hybrid.search.results import Results
lazy from hybrid.search.runner import Runner
lazy from hybrid.syntax.tree import Group, Query, Term, as_query

_MAY_NEED_A_GRAPH = 2000  # shots; below this an unchanged library is left alone, without importing NumPy
Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class Library:
    """A folder that holds what is known of some recordings. It is made if it does not exist.

    `options` are the fields of `Settings`. `progress` is called during long work. One object may be
    shared by threads, and it sees what other processes add.
    """

    def __init__(
        self, path: str | os.PathLike[str] | None = None, *, progress: Report = silent, **options: Any
    ) -> None:
        self.path = given_path(default_library() if path is None else path).absolute()
        self.settings = Settings.load(**options)
        self.progress = progress
        self.database = Database(self.path)
        self.notebook = Notebook(self.database)
        self.lock = threading.RLock()
        self._kit: Kit | None = None
        self._runner: Runner | None = None

    def close(self) -> None:
        with self.lock:
            self._runner = self._kit = None
            self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def index(self, paths: Paths, **options: Any) -> IndexReport:
        """Add new and changed files, and fill in what was skipped before. A file that fails is reported, not raised."""
        settings = dataclasses.replace(self.settings, **options)
        named = [str(given_path(path)) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        kept = self._kept_settings()
        wanted = kept | {name: value for name in kept if (value := getattr(settings, name)) is not None}
        if self.database.meta("settings") is None:
            # Recorded even when they are the defaults, which a later release may change.
            self.database.set_meta("settings", json.dumps(kept))
        if changed := [name for name in kept if wanted[name] != kept[name]]:
            self._adopt(wanted, changed)
            if any(name.endswith("model") for name in changed):
                named += [file.path for file in self.files() if not file.offline]
        result = index_paths(self.database, named, dataclasses.replace(settings, **wanted), self.progress, self._derive)
        if result.indexed or self.database.value("SELECT total(shots) FROM files") > _MAY_NEED_A_GRAPH:
            catch_up(self.snapshot())
        return result

    def _adopt(self, settings: dict[str, Any], changed: list[str]) -> None:
        """Make these the library's settings, once each new model has proved to be one."""
        for name, family in (("picture_model", "siglip"), ("sentence_model", "sentences")):
            if name in changed:
                Model(family, settings[name], Runtime(report=self.progress))
        with self.database.transaction():
            self.database.set_meta("settings", json.dumps(settings))
            self.database.changed()

    def _kept_settings(self) -> dict[str, Any]:
        if (stored := self.database.meta("settings")) is None:
            return dict(LIBRARY_DEFAULTS)
        return {name: json.loads(stored)[name] for name in LIBRARY_DEFAULTS}

    def _derive(self) -> None:
        current_columns(self.database, self.kit)

    @property
    def kit(self) -> Kit:
        """The library's own models, on the CPU: one query is too little work to wait for a GPU."""

        def report(progress: Progress) -> None:
            self.progress(progress)

        settings = dataclasses.replace(self.settings, **self._kept_settings())
        if self._kit is None or self._kit.settings != settings:
            self._kit = Kit(settings, Runtime(report=report))
        return self._kit

    def _current(self) -> Runner:
        with self.lock:
            if self._runner is None or self._runner.snapshot.version != self.version:
                self._runner = Runner(Snapshot(self.database, self.kit))
            return self._runner

    def snapshot(self) -> Snapshot:
        return self._current().snapshot

    @property
    def version(self) -> int:
        """Grows whenever a search might give another result."""
        return int(self.database.meta("version"))

    def query(
        self,
        query: str | Term | Group | Query,
        *,
        exact: bool = False,
        merge: bool = True,
        per_file: int | None = None,
        depth: int | None = None,
    ) -> Results:
        """The whole ranking, to be read page by page. A `depth` promises not to read past that many hits."""

        tree = as_query(query)
        try:
            steps = plan(tree, None if per_file else depth, exact=exact)
            with self.lock:
                runner = self._current()
                return Results(tree, runner.snapshot, *runner.run(steps, exact=exact), merge=merge, per_file=per_file)
        except QueryError as error:
            raise error.within(query if isinstance(query, str) else str(tree)) from None

    def search(
        self,
        query: str | Term | Group | Query,
        limit: int | None = 20,
        *,
        exact: bool = False,
        merge: bool = True,
        per_file: int | None = None,
        group: Literal["shot", "file"] = "shot",
    ) -> list[Hit]:
        """The best moments, or with `group="file"` each file's best. A mistake raises `QueryError`."""
        return self.query(
            query, exact=exact, merge=merge, per_file=1 if group == "file" else per_file, depth=limit
        ).hits(limit)

    def moments(self, shots: Iterable[str]) -> list[Hit]:
        """Shots by their ids, as hits with no score. An id that this library lacks is left out."""
        snapshot = self.snapshot()
        rows = [row for row in map(snapshot.row_of, shots) if row is not None]
        return snapshot.hits(rows, [0.0] * len(rows))

    def files(self) -> list[File]:
        return read_files(self.database)

    def media_paths(self) -> Iterator[str]:
        """Every place where a recording of this library was seen."""
        for file in self.files():
            yield from file.paths

    def file(self, file: int) -> File:
        if not (found := read_files(self.database, file)):
            raise UsageError(f"There is no file {file} in this library.")
        return found[0]

    def file_named(self, name: str, place: str = "") -> File | None:
        """A file as a table names it: by path, name or stem. Namesakes are an error, which begins with `place`."""
        return self.snapshot().finder.find(name, place)

    def shots(self, file: int | str | os.PathLike[str]) -> list[Shot]:
        """The shots of a file, by its id or path. One that is not indexed is analysed, and nothing is stored."""
        if (known := self._id(file)) and not self.settings.shots:
            return read_shots(self.database, known)
        return analyse_alone(str(file), {"shots"}, self.settings, self.progress).shots or []

    def transcript(self, file: int | str | os.PathLike[str]) -> list[Word]:
        """A file's words, with corrections. One that is not indexed is analysed, and nothing is stored."""
        known = self._id(file)
        transcript = corrected(self.database, known, read_transcript(self.database, known)) if known else None
        if transcript is None and not isinstance(file, int):
            transcript = analyse_alone(str(file), {"speech"}, self.settings, self.progress).transcript
        return list(transcript.words) if transcript else []

    def _id(self, file: int | str | os.PathLike[str]) -> int | None:
        return file if isinstance(file, int) else file_at(self.database, str(given_path(file)))

    def thumbnail(self, file: int, time: float) -> bytes | None:
        """A WebP picture of the shot showing at `time`; None for a file with no picture."""
        return read_thumbnail(self.database, file, time)

    def correct(self, wrong: str, right: str, file: int | None = None, time: float | None = None) -> int:
        """Replace misheard words: everywhere, in one file, or once near `time`. Returns how many places changed."""
        return add_correction(self.database, wrong, right, file, time)

    def corrections(self) -> list[Correction]:
        """The corrections, oldest first."""
        return read_corrections(self.database)

    def undo_correction(self, id: int) -> None:
        remove_correction(self.database, id)

    def import_catalogue(self, path: str | os.PathLike[str]) -> tuple[int, list[str]]:
        """Attach a table's columns to files. Returns how many files it reached, and the names that matched none."""
        return import_catalogue(self.database, given_path(path))

    @cached_property
    def concepts(self) -> Concepts:
        return Concepts(self)

    def status(self) -> dict[str, Any]:
        return maintenance.status(self.database) | self._kept_settings()

    def failures(self) -> dict[str, str]:
        """The files that could not be indexed, each with its cause."""
        return {os.fsdecode(path): cause for path, cause in self.database.rows("SELECT * FROM failures")}

    def find_files(self, patterns: Iterable[str]) -> list[File]:
        """Indexed files by path, folder or glob."""
        return maintenance.find_files(self.database, [str(given_path(pattern)) for pattern in patterns])

    def label_count(self, files: Iterable[File], *, replaced: bool = False) -> int:
        """How many labels `remove` would take with these files."""
        sql = """SELECT count(*) FROM labels
        WHERE file IN (SELECT value FROM json_each(?)) OR (? AND file NOT IN (SELECT file FROM paths))"""
        return int(self.database.value(sql, json.dumps([file.id for file in files]), replaced))

    def remove(self, files: Iterable[File], *, replaced: bool = False) -> None:
        """Forget files with their labels, and with `replaced` the older contents of edited files."""
        maintenance.remove(self.database, [file.id for file in files], replaced=replaced)

    def check(self) -> list[dict[str, Any]]:
        """Verify the store and the indexes, repair what can be, and return what was wrong."""
        with self.lock:
            self._runner = None
            return maintenance.check(self.database, self.kit)
