"""A library's folder: telling ours from someone else's, and making one."""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from hybrid.base.errors import UsageError
from hybrid.base.places import APPLICATION_ID, LIBRARY_FILE, is_library_file

# What file managers and file systems put into a folder that its owner thinks is empty.
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini", ".directory", "lost+found")


def holds_library(folder: Path) -> bool:
    """False where one could be made. A folder of other things is refused."""
    try:
        names = os.listdir(folder)
    except FileNotFoundError:
        return False
    except NotADirectoryError:
        how = f" To open a backup, copy it into an empty folder as {LIBRARY_FILE}." if is_library_file(folder) else ""
        raise UsageError(f"{folder} is a file, and a library is a folder.{how}") from None
    database = folder / LIBRARY_FILE
    if is_library_file(database) or (f"{LIBRARY_FILE}-wal" in names and _log_says_ours(database)):
        return True
    # An empty database is one that is being made, or whose making was interrupted.
    begun = database.is_file() and not database.is_symlink() and database.stat().st_size == 0
    others = set(names) - set(_LITTER) - ({LIBRARY_FILE, f"{LIBRARY_FILE}-journal"} if begun else set())
    if others and is_library_file(database):  # another process has just finished it
        return True
    if LIBRARY_FILE in others:
        database.open("rb").close()  # if it is merely unreadable, that is what to say
        raise UsageError(f"{database} is not a hybrid library, and was left untouched.")
    if others:
        raise UsageError(
            f"{folder} holds other files and no library. Name a new or empty folder, such as {folder / 'library'}."
        )
    return False


def _log_says_ours(database: Path) -> bool:
    """A young library of an earlier format may have its header only in the write-ahead log."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
        return bool(connection.execute("PRAGMA application_id").fetchone()[0] == int.from_bytes(APPLICATION_ID))
    return False


def begin_library(folder: Path) -> None:
    """Make the folder and an empty database in it, both private."""
    if not holds_library(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(PermissionError):  # a folder that a team shares may belong to someone else
            folder.chmod(0o700)
        (folder / LIBRARY_FILE).touch(0o600)


def is_writable(folder: Path) -> bool:
    return os.access(folder, os.W_OK) and os.access(folder / LIBRARY_FILE, os.W_OK)
