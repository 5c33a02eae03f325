"""The library's SQLite file: opening it, its format, and transactions."""

import errno
import json
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any
lazy import shutil
lazy import tempfile

from hybrid.base.errors import HybridError
from hybrid.base.places import APPLICATION_ID, LIBRARY_FILE
from hybrid.store.folder import begin_library, holds_library, is_writable

SQLITE_VERSION = sqlite3.sqlite_version
FORMAT = 3
_PATIENCE = 600  # seconds to wait for another process, which may be migrating or backing up a large library


class Database:
    """One connection, shared by threads under a lock. Other processes have their own.

    Until something is written, a library that does not exist is an empty one in memory. There is no write-ahead
    log, so that the one file always holds all that was committed, and can be read where nothing can be written.
    `migrate` is called, inside a transaction, on a library of an earlier format.
    """

    def __init__(self, folder: Path, migrate: Callable[[Database], None]) -> None:
        self.folder, self.exists, self.is_read_only = folder, False, False
        self._migrate, self._lock = migrate, threading.RLock()
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._connection = _connect(":memory:")
        try:
            with self._guarded():
                if holds_library(folder):
                    self._open()
                else:
                    self.create_tables()
        except HybridError:
            self.close()
            raise

    def _open(self) -> None:
        path, self.exists, self.is_read_only = self.folder / LIBRARY_FILE, True, not is_writable(self.folder)
        self._connection.close()
        if self.is_read_only and _needs_writing(path):
            for own in self.folder.glob(f"{LIBRARY_FILE}*"):
                shutil.copyfile(own, self.scratch / own.name)
            path = self.scratch / LIBRARY_FILE
        self._connection = _connect(path)
        if (found := self.format) > FORMAT:
            raise HybridError(
                f"The library at {self.folder} has format {found}, and this release reads up to {FORMAT}. "
                "It was left untouched; upgrade hybrid to open it."
            )
        if found < FORMAT:
            self._bring_up_to_date()
        if self.value("PRAGMA journal_mode") == "wal":
            with suppress(sqlite3.OperationalError):  # another process has it open; the next one will do it
                self._connection.execute("PRAGMA journal_mode = DELETE")

    def _bring_up_to_date(self) -> None:
        with self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            if self.format == 0:
                self.create_tables()
            elif self.format < FORMAT:
                self._migrate(self)

    def create_tables(self) -> None:
        for statement in Path(__file__).with_name("schema.sql").read_text().split(";\n"):
            self._connection.execute(statement)
        self._connection.execute("INSERT INTO meta VALUES ('version', 0)")
        self._connection.execute(f"PRAGMA application_id = {int.from_bytes(APPLICATION_ID)}")
        self._connection.execute(f"PRAGMA user_version = {FORMAT}")

    @cached_property
    def scratch(self) -> Path:
        """A folder for what cannot be written to a read-only library. It goes when the library is closed."""
        self._scratch = tempfile.TemporaryDirectory(prefix="hybrid-", ignore_cleanup_errors=True)
        return Path(self._scratch.name)

    @property
    def format(self) -> int:
        return int(self.value("PRAGMA user_version"))

    def close(self) -> None:
        with self._lock:
            self._connection.close()
            if self._scratch:
                self._scratch.cleanup()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (sqlite3.Error, OSError) as error:
                raise HybridError(f"The library at {self.folder} cannot be used: {_cause(error)}") from error

    def _notice_creation(self) -> None:
        if not self.exists and not self._connection.in_transaction and holds_library(self.folder):
            self._open()

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self._guarded():
            self._notice_creation()
            return self._connection.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def write(self, sql: str, *values: object) -> int:
        """Returns the id of the row that was inserted, if one was."""
        with self.transaction():
            return self._connection.execute(sql, values).lastrowid or 0

    def write_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        if rows := list(rows):
            with self.transaction():
                self._connection.executemany(sql, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. Inner ones join the outer."""
        with self._guarded():
            if self._connection.in_transaction:
                yield
                return
            if not self.exists:
                begin_library(self.folder)
                self._open()
            if self.is_read_only:
                raise HybridError(f"The library at {self.folder} is read-only, so it cannot be changed.")
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE")
                yield

    def copy_to(self, path: Path) -> None:
        """The library as it stands at one moment, whoever else is writing."""
        with self._lock:
            try:
                with closing(sqlite3.connect(path)) as copy:
                    self._connection.backup(copy)
                    copy.execute("PRAGMA journal_mode = DELETE")
            except sqlite3.Error as error:
                raise HybridError(f"The backup could not be made: {_cause(error)}") from error

    def meta(self, name: str) -> Any:
        return self.value("SELECT value FROM meta WHERE name = ?", name)

    def set_meta(self, name: str, value: object) -> None:
        self.write("INSERT OR REPLACE INTO meta VALUES (?, ?)", name, value)

    @property
    def options(self) -> dict[str, Any]:
        """Those that the library keeps from run to run."""
        return dict(json.loads(self.meta("settings") or "{}"))

    def keep_options(self, options: dict[str, Any]) -> None:
        self.set_meta("settings", json.dumps(options))
        self.changed()

    @property
    def version(self) -> int:
        return int(self.meta("version"))

    def changed(self) -> None:
        """Note that searches may now give other results. No number is reused, even after a backup is restored."""
        self.write("UPDATE meta SET value = max(value + 1, ?) WHERE name = 'version'", time.time_ns() // 1000)

    def integrity_faults(self) -> list[str]:
        return [line for (line,) in self.rows("PRAGMA integrity_check") if line != "ok"]


def _connect(path: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=_PATIENCE, isolation_level=None, check_same_thread=False)
    connection.setconfig(sqlite3.SQLITE_DBCONFIG_TRUSTED_SCHEMA, False)
    connection.setconfig(sqlite3.SQLITE_DBCONFIG_ENABLE_FKEY, True)
    return connection


def _needs_writing(path: Path) -> bool:
    """Whether it has an earlier format, a write-ahead log, or an interrupted transaction to take back."""
    with path.open("rb") as file:
        header = file.read(64)
    return int.from_bytes(header[60:]) < FORMAT or header[18] == 2 or os.path.exists(f"{path}-journal")


def _cause(error: sqlite3.Error | OSError) -> str:
    name = getattr(error, "sqlite_errorname", "")
    if name == "SQLITE_FULL" or getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full. What was finished is kept; make room, and try again."
    if name.startswith("SQLITE_IOERR"):
        return "the disk is full or failing. What was finished is kept; make room, and try again."
    if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return f"{LIBRARY_FILE} is damaged. Restore it from a backup."
    return getattr(error, "strerror", None) or str(error)
