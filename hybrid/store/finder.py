"""Finding a file by a name that a person wrote."""

import fnmatch
import operator
import os
import re
import unicodedata
from collections.abc import Callable
from itertools import takewhile

from hybrid.base.errors import UsageError
from hybrid.store.files import File


def _plain(path: str) -> str:
    return unicodedata.normalize("NFC", path.casefold()).replace("\\", "/")


class FileFinder:
    """Finds a file as a table or a topic names it: by path, name or bare stem, in any letter case."""

    def __init__(self, files: list[File]) -> None:
        self._by_name: dict[str, list[tuple[str, File]]] = {}
        for file in files:
            for path in file.paths:
                name = _plain(path).rpartition("/")[2]
                for key in {name, os.path.splitext(name)[0]}:
                    self._by_name.setdefault(key, []).append((_plain(path), file))

    def find(self, name: str, place: str = "") -> File | None:
        """Among namesakes, the one whose folders agree longest with `name`'s."""
        parts = _plain(name).split("/")[::-1]
        agreement: dict[int, dict[int, File]] = {}
        for path, file in self._by_name.get(parts[0], ()):
            shared = takewhile(bool, map(operator.eq, parts[1:], path.split("/")[-2::-1]))
            agreement.setdefault(sum(shared), {})[file.id] = file
        best = list(agreement[max(agreement)].values()) if agreement else []
        if len(best) > 1:
            raise UsageError(f"{place and place + ': '}{len(best)} files are called {name}; give more of its path.")
        return best[0] if best else None


def glob_matcher(pattern: str) -> Callable[[str], bool]:
    """Tests a path's name, its last folders or all of it, in any letter case. `*` crosses `/`."""
    pattern = _plain(os.path.expanduser(pattern)).removeprefix("./")
    # Brackets in a pattern may be a class of letters, or just part of a name.
    forms = [prefix + form for form in (pattern, pattern.replace("[", "[[]")) for prefix in ("", "*/")]
    matches = re.compile("|".join(map(fnmatch.translate, forms))).match
    return lambda path: matches(_plain(path)) is not None
