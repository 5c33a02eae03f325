"""Where a library's indexes lie. Only files of our own kinds, in folders that we named, are deleted there."""

import json
import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from hybrid.base.places import INDEX_MARK

_OUR_FOLDER = re.compile(r"[0-9a-f]{16}(\.draft)?|\.hybrid-draft-[0-9a-f]{16}")
_OUR_FILE = re.compile(r".+\.column|manifest\.json(\.draft)?|graph\.hnsw|[0-9a-f]{16}\.lock")
_MARK_TEXT = "hybrid derives this folder from library.sqlite, and builds it again if it is lost.\n"


class IndexFolder:
    """`index/`, or another name if someone has that one. Each build is a generation, in a folder of its own.

    Readers map a generation's files, and on Windows a mapped file cannot be replaced.
    """

    def __init__(self, library: Path) -> None:
        names = (library / (f"index-{number}" if number > 1 else "index") for number in count(1))
        marked = sorted(library.glob(f"index*/{INDEX_MARK}"))
        self.path = marked[0].parent if marked else next(filter(_is_free, names))
        self.lock, self._pointer = self.path / "lock", self.path / "current"

    def claim(self) -> None:
        self.path.mkdir(mode=0o700, exist_ok=True)
        if not (self.path / INDEX_MARK).exists():
            (self.path / INDEX_MARK).write_text(_MARK_TEXT)

    def current(self) -> Path | None:
        with suppress(OSError, ValueError):
            if (self.path / INDEX_MARK).exists() and _OUR_FOLDER.fullmatch(name := self._pointer.read_text()):
                return self.path / name
        return None

    def new_generation(self) -> Path:
        return self.path / os.urandom(8).hex()

    def publish(self, generation: Path) -> None:
        """Readers take this generation from now on, and the others go."""
        (draft := self.path / "current.draft").write_text(generation.name)
        draft.replace(self._pointer)
        clear(self.path, but=generation.name)


def _is_free(path: Path) -> bool:
    if not os.path.lexists(path):
        return True
    with suppress(OSError, ValueError, KeyError, TypeError):
        # One that holds a manifest of ours is from before the folder was marked.
        return not path.is_symlink() and (
            os.listdir(path) in ([], [INDEX_MARK])
            or {"recipe", "generation"} <= json.loads((path / "manifest.json").read_bytes())["notes"].keys()
        )
    return False


def clear(folder: Path, but: str | None = None) -> None:
    """Delete our own files under `folder`, and the folders that this leaves empty. Those in use wait for next time."""
    for path in folder.glob("*"):
        with suppress(OSError):
            if path.is_symlink() or (but and path.name.startswith(but)):
                continue
            if path.is_dir() and _OUR_FOLDER.fullmatch(path.name):
                clear(path)
                path.rmdir()
            elif _OUR_FILE.fullmatch(path.name):
                path.unlink()
