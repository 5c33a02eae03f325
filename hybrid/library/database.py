"""The library's SQLite file: opening it, its format version, and transactions."""

import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

lazy from filelock import FileLock

from hybrid.base.errors import HybridError

FORMAT = 2
FILE_NAME = "library.sqlite"
_APPLICATION_ID = 0x48594252  # "HYBR"


class Database:
    """One connection, shared by threads under a lock. Other processes have their own."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.RLock()
        path = folder / FILE_NAME
        with self._guarded():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():
                # A folder that was there for other things is not ours to close off.
                if not any(folder.iterdir()):
                    folder.chmod(0o700)
                os.close(os.open(path, os.O_CREAT | os.O_RDONLY, 0o600))
            self._connection = sqlite3.connect(path, timeout=120, isolation_level=None, check_same_thread=False)
        try:
            self._prepare()
        except HybridError:
            self.close()
            raise

    def _prepare(self) -> None:
        for pragma in ("trusted_schema = OFF", "foreign_keys = ON", "synchronous = NORMAL"):
            self.rows(f"PRAGMA {pragma}")
        if not self.value("SELECT count(*) FROM sqlite_master"):
            self._create()
        if self.value("PRAGMA application_id") != _APPLICATION_ID:
            raise HybridError(f"{self.folder / FILE_NAME} is not a hybrid library.")
        if (found := self.format) > FORMAT:
            raise HybridError(
                f"The library at {self.folder} has format {found}, and this release reads up to {FORMAT}. "
                "It was left untouched; upgrade hybrid to open it."
            )

    def _create(self) -> None:
        # Two processes that switch to WAL at once get an error rather than a wait.
        with FileLock(self.folder / "create.lock"), self._guarded():
            if not self.value("SELECT count(*) FROM sqlite_master"):
                self._connection.executescript(
                    f"""PRAGMA journal_mode = WAL; BEGIN;
                    {Path(__file__).with_name("schema.sql").read_text()}
                    INSERT INTO meta VALUES ('version', 0), ('identity', hex(randomblob(8)));
                    PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {FORMAT}; COMMIT;"""
                )

    @property
    def format(self) -> int:
        return int(self.value("PRAGMA user_version"))

    def upgrade(self) -> None:
        """Format 1 is format 2 with each file's frames in one block, so only the number has to change."""
        if self.format < FORMAT:
            self.rows(f"PRAGMA user_version = {FORMAT}")

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (sqlite3.Error, OSError) as error:
                raise HybridError(f"The library at {self.folder} cannot be used: {error}") from error

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self._guarded():
            return self._connection.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction():
            self._connection.executemany(sql, rows)

    @contextmanager
    def transaction(self, kind: str = "IMMEDIATE") -> Iterator[None]:
        """All or nothing; `DEFERRED` gives a reader one unchanging view. Inner ones join the outer."""
        with self._guarded():
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute(f"BEGIN {kind}")
            with self._connection:
                yield

    def meta(self, name: str) -> Any:
        return self.value("SELECT value FROM meta WHERE name = ?", name)

    def set_meta(self, name: str, value: object) -> None:
        self.rows("INSERT OR REPLACE INTO meta VALUES (?, ?)", name, value)

    def changed(self) -> int:
        """Note that searches may now give other results, and return the library's new version."""
        with self.transaction():
            self.rows("UPDATE meta SET value = value + 1 WHERE name = 'version'")
            return int(self.meta("version"))
