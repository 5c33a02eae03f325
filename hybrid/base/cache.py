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
            # The name is one that only this function makes, so what has it was left by a killed process.
            draft = folder.with_name(f".hybrid-draft-{fingerprint(folder.name)}")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            try:
                make(draft)
                draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    return folder
