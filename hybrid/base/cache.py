"""Folders that are made once, by one process, and are either whole or absent."""

import hashlib
import re
import shutil
from collections.abc import Callable
from pathlib import Path

lazy from filelock import FileLock


def fingerprint(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=8).hexdigest()


def slug(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9.]+", "-", text).strip("-.")[-60:]


def made_once(folder: Path, make: Callable[[Path], object]) -> Path:
    """`folder`, which `make` fills under another name first if it does not exist yet."""
    if folder.exists():
        return folder

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(folder.name + ".lock")):
        if not folder.exists():
            draft = folder.with_name(folder.name + ".draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            make(draft)
            draft.rename(folder)
    return folder
