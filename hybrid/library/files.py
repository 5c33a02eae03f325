"""The catalogue of files: what is known of each, and where it was last seen."""

import json
import operator
import os
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from hybrid.base.errors import UsageError
from hybrid.base.globs import plain_path
from hybrid.base.records import MediaInfo
from hybrid.library.database import Database


@dataclass(frozen=True)
class File:
    """An analysed recording. `paths` are all the places where its content was seen."""

    id: int
    paths: tuple[str, ...]
    info: MediaInfo
    size: int
    shots: int
    words: int
    language: str
    transcript: str
    problems: tuple[str, ...]
    catalogue: dict[str, str]

    @property
    def path(self) -> str:
        """A place where the file is now, or else where it was."""
        return next(filter(os.path.exists, self.paths[:-1]), self.paths[-1]) if len(self.paths) > 1 else self.paths[0]

    @property
    def offline(self) -> bool:
        return not any(map(os.path.exists, self.paths))

    @property
    def metadata(self) -> dict[str, str]:
        """The file's own title, source and date, overlaid with an imported catalogue's columns."""
        own = {"title": self.info.title, "source": self.info.source, "date": self.info.date}
        return {name: value for name, value in (own | self.catalogue).items() if value}


def read_files(database: Database, only: int | None = None) -> list[File]:
    """Analysed files that have a path, in order of id."""
    rows = database.rows(
        f"""SELECT id, path, info, size, shots, words, language, transcript, problems, catalogue
        FROM files JOIN paths ON file = id WHERE revision > 0 AND {"? IS NULL" if only is None else "id = ?"}
        ORDER BY id, path""",
        only,
    )
    paths: dict[int, list[str]] = {}
    facts: dict[int, list[Any]] = {}
    for number, path, *facts[number] in rows:
        paths.setdefault(number, []).append(os.fsdecode(path))
    return [
        File(
            number,
            tuple(paths[number]),
            MediaInfo(**json.loads(info)),
            size,
            shots,
            words,
            language,
            transcript,
            tuple(json.loads(problems)),
            json.loads(catalogue),
        )
        for number, (info, size, shots, words, language, transcript, problems, catalogue) in facts.items()
    ]


def file_at(database: Database, path: str) -> int | None:
    """The id of the analysed content at `path`, unless the file has changed since."""
    path = os.path.abspath(os.path.expanduser(path))
    rows = database.rows(
        "SELECT id, stamp FROM paths JOIN files ON id = file WHERE path = ? AND revision > 0", os.fsencode(path)
    )
    fresh = rows and (not os.path.exists(path) or rows[0][1].split(" ")[0] == stamp_of(path))
    return int(rows[0][0]) if fresh else None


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
        if len(best) > 1:
            raise UsageError(f"{place and place + ': '}{len(best)} files are called {name}; give more of its path.")
        return best[0] if best else None


def stamp_of(path: str) -> str:
    """Changes whenever the file does. The change time catches an edit that kept the size and date."""
    status = os.stat(path)
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
