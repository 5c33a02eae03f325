"""Where hybrid keeps its own things, and how a path that someone gives is read."""

import os
from pathlib import Path

import platformdirs

from hybrid.base.errors import UsageError


def given_path(path: str | os.PathLike[str]) -> Path:
    """An empty path is what an unset variable leaves in a script, so it never means the current folder."""
    if not (text := os.fspath(path)):
        raise UsageError("A path is empty. For the current folder, write a dot.")
    if "\0" in text:
        raise UsageError("A path cannot hold a NUL character.")
    return Path(os.path.expanduser(text))


def settings_path() -> Path:
    return platformdirs.user_config_path("hybrid", appauthor=False) / "settings.toml"


def data_folder() -> Path:
    return platformdirs.user_data_path("hybrid", appauthor=False)


def cache_folder() -> Path:
    """Where converted models and language tables live. Everything in it can be made again."""
    return Path(os.environ.get("HYBRID_CACHE") or platformdirs.user_cache_path("hybrid", appauthor=False))
