"""Finding a file by a name that a person wrote."""

import operator
import os
from itertools import takewhile

from hybrid.base.errors import UsageError
from hybrid.base.globs import plain_path
from hybrid.store.files import File


class FileFinder:
    """Finds a file as a table or a topic names it: by path, name or bare stem, in any letter case."""

    def __init__(self, files: list[File]) -> None:
        self._by_name: dict[str, list[tuple[str, File]]] = {}
        for file in files:
            for path in file.paths:
                name = plain_path(path).rpartition("/")[2]
                for key in {name, os.path.splitext(name)[0]}:
                    self._by_name.setdefault(key, []).append((plain_path(path), file))

    def find(self, name: str, place: str = "") -> File | None:
        """Among namesakes, the one whose folders agree longest with `name`'s."""
        parts = plain_path(name).split("/")[::-1]
        agreement: dict[int, dict[int, File]] = {}
        for path, file in self._by_name.get(parts[0], ()):
            shared = takewhile(bool, map(operator.eq, parts[1:], path.split("/")[-2::-1]))
            agreement.setdefault(sum(shared), {})[file.id] = file
        best = list(agreement[max(agreement)].values()) if agreement else []
        # Where another recording has taken an earlier one's path, the name means the one that is there.
        best = [file for file in best if not all(copy.displaced for copy in file.copies)] or best
        if len(best) > 1:
            raise UsageError(f"{place and place + ': '}{len(best)} files are called {name}; give more of its path.")
        return best[0] if best else None
