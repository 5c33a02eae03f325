"""Where hybrid keeps its own things, and how a path that someone gives is read."""

import os
from pathlib import Path

import platformdirs

from hybrid.base.errors import UsageError

LIBRARY_FILE = "library.sqlite"
APPLICATION_ID = b"HYBR"  # at byte 68 of a library's SQLite file
INDEX_MARK = "made-by-hybrid"  # a file in each folder of indexes
_DATABASE_ENDINGS = ("", "-journal", "-wal", "-shm")


def given_path(path: str | os.PathLike[str]) -> Path:
    """An empty path is what an unset variable leaves in a script, so it never means the current folder."""
    if not (text := os.fspath(path)):
        raise UsageError("A path is empty. For the current folder, write a dot.")
    if "\0" in text:
        raise UsageError("A path cannot contain a NUL character.")
    return Path(os.path.expanduser(text))


def is_library_file(path: Path) -> bool:
    try:
        with open(path, "rb", opener=lambda name, flags: os.open(name, flags | getattr(os, "O_NONBLOCK", 0))) as file:
            return file.read(72)[68:] == APPLICATION_ID
    except OSError:
        return False


def is_in_a_library(path: Path) -> bool:
    """Whether `path` is a library's database, its journal or one of its indexes."""
    path = path.resolve()
    in_database = path.name.startswith(LIBRARY_FILE) and path.name.removeprefix(LIBRARY_FILE) in _DATABASE_ENDINGS
    return (in_database and is_library_file(path.with_name(LIBRARY_FILE))) or any(
        (folder / INDEX_MARK).exists() for folder in path.parents
    )


def settings_path() -> Path:
    return platformdirs.user_config_path("hybrid", appauthor=False) / "settings.toml"


def data_folder() -> Path:
    return platformdirs.user_data_path("hybrid", appauthor=False)


def cache_folder() -> Path:
    """Where converted models and language tables live. Everything in it can be made again."""
    return Path(os.environ.get("HYBRID_CACHE") or platformdirs.user_cache_path("hybrid", appauthor=False))
