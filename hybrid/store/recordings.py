"""What indexing writes of a recording besides its parts: its contents, copies, sidecars and sources."""

import dataclasses
import json
import os
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from hybrid.base.records import MediaInfo, Problem
from hybrid.store.database import Database
from hybrid.store.files import Copy, revise
from hybrid.store.work import move_work


class Recording(NamedTuple):
    """`info` is None until its file has been opened. `is_listed` once it has had shots."""

    id: int
    info: MediaInfo | None
    sources: dict[str, str]
    is_listed: bool
    predecessor: int | None


class Content(NamedTuple):
    """`streams` is JSON, or None until they have been read."""

    digest: str
    file: int
    size: int
    streams: str | None
    shift: float = 0.0


class Sidecar(NamedTuple):
    file: int
    path: str
    beside: str
    digest: str
    stamp: str
    chosen: bool


def read_recordings(database: Database, only: int | None = None) -> dict[int, Recording]:
    sql = (
        f"SELECT id, info, sources, revision, predecessor FROM files WHERE {'? IS NULL' if only is None else 'id = ?'}"
    )
    return {
        file: Recording(file, info and MediaInfo(**json.loads(info)), json.loads(sources), bool(revision), predecessor)
        for file, info, sources, revision, predecessor in database.rows(sql, only)
    }


def with_predecessors(database: Database) -> set[int]:
    return {file for (file,) in database.rows("SELECT id FROM files WHERE predecessor")}


def new_recording(database: Database) -> int:
    """No number is ever used twice."""
    return database.write("INSERT INTO files DEFAULT VALUES")


def set_info(database: Database, file: int, info: MediaInfo) -> None:
    database.write("UPDATE files SET info = ? WHERE id = ?", json.dumps(dataclasses.asdict(info)), file)


def set_sources(database: Database, file: int, sources: dict[str, str]) -> None:
    database.write("UPDATE files SET sources = json_patch(sources, ?) WHERE id = ?", json.dumps(sources), file)


def set_summary(database: Database, file: int, facts: dict[str, Any], problems: Sequence[Problem]) -> None:
    database.write(
        "UPDATE files SET facts = ?, problems = ? WHERE id = ?", json.dumps(facts), json.dumps(problems), file
    )


def set_predecessor(database: Database, file: int, predecessor: int | None) -> None:
    database.write("UPDATE files SET predecessor = ? WHERE id = ?", predecessor, file)


def read_contents(database: Database) -> dict[str, Content]:
    return {row[0]: Content(*row) for row in database.rows("SELECT * FROM contents ORDER BY rowid")}


def write_content(database: Database, content: Content) -> None:
    database.write("INSERT OR REPLACE INTO contents VALUES (?, ?, ?, ?, ?)", *content)


def forget_contents(database: Database, file: int) -> None:
    """For a recording whose streams have changed: its earlier bytes, and their places, no longer stand for it."""
    for table in ("contents", "copies"):
        database.write(f"DELETE FROM {table} WHERE file = ?", file)


def place(database: Database, copy: Copy) -> None:
    """Whatever else was at its path is displaced."""
    path = os.fsencode(copy.path)
    database.write("UPDATE copies SET displaced = 1 WHERE path = ?", path)
    database.write("INSERT OR REPLACE INTO copies VALUES (?, ?, ?, ?, 0)", path, copy.file, copy.digest, copy.stamp)


def forget_copies(database: Database, copies: Iterable[Copy]) -> None:
    rows = ((os.fsencode(copy.path), copy.file) for copy in copies)
    database.write_many("DELETE FROM copies WHERE path = ? AND file = ?", rows)


def read_sidecars(database: Database) -> dict[int, list[Sidecar]]:
    by_file: dict[int, list[Sidecar]] = {}
    for file, path, beside, *rest in database.rows("SELECT * FROM sidecars"):
        by_file.setdefault(file, []).append(Sidecar(file, os.fsdecode(path), os.fsdecode(beside), *rest))
    return by_file


def write_sidecars(database: Database, file: int, sidecars: Iterable[Sidecar]) -> None:
    database.write("DELETE FROM sidecars WHERE file = ?", file)
    rows = ((file, os.fsencode(one.path), os.fsencode(one.beside), *one[3:]) for one in sidecars)
    database.write_many("INSERT OR REPLACE INTO sidecars VALUES (?, ?, ?, ?, ?, ?)", rows)


def replace_contents(database: Database, successor: int, file: int) -> None:
    """`file` keeps its id and its people's work, and takes everything else from `successor`, which goes."""
    move_work(database, successor, file)
    for table in ("contents", "copies", "sidecars", "parts", "shot_names"):
        database.write(f"DELETE FROM {table} WHERE file = ?", file)
        database.write(f"UPDATE {table} SET file = ? WHERE file = ?", file, successor)
    columns = "info, sources, facts, problems"
    database.write(
        f"UPDATE files SET ({columns}) = (SELECT {columns} FROM files WHERE id = ?) WHERE id = ?", successor, file
    )
    database.write("DELETE FROM files WHERE id = ?", successor)
    revise(database, file)


def read_failures(database: Database) -> dict[str, str]:
    return {os.fsdecode(path): cause for path, cause in database.rows("SELECT * FROM failures")}


def write_failures(database: Database, cleared: Iterable[str], failures: dict[str, str]) -> None:
    database.write_many("DELETE FROM failures WHERE path = ?", ((os.fsencode(path),) for path in cleared))
    rows = ((os.fsencode(path), cause.encode(errors="backslashreplace").decode()) for path, cause in failures.items())
    database.write_many("INSERT OR REPLACE INTO failures VALUES (?, ?)", rows)


def read_folders(database: Database) -> list[str]:
    """The paths that have been given to `index`."""
    return [os.fsdecode(path) for (path,) in database.rows("SELECT path FROM folders")]


def remember_folders(database: Database, paths: Iterable[str]) -> None:
    new = set(paths) - set(read_folders(database))
    database.write_many("INSERT OR IGNORE INTO folders VALUES (?)", ((os.fsencode(path),) for path in new))
