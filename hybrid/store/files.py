"""The library's recordings: what is known of each, and where its copies were last seen."""

import json
import os
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hybrid.base.errors import HybridError
from hybrid.base.records import MediaInfo, Problem
from hybrid.base.stamps import digest_of, stamp_of
from hybrid.store.database import Database


class Copy(NamedTuple):
    """A place where a recording was seen. It is `displaced` if something else has been seen there since."""

    path: str
    file: int
    digest: str
    stamp: str
    displaced: bool = False
    shift: float = 0.0

    @property
    def is_there(self) -> bool:
        return not self.displaced and os.path.exists(self.path)

    def is_unchanged(self) -> bool:
        """The bytes are read only if the file looks touched, as it does after a remount or a restore."""
        try:
            stamp = stamp_of(self.path)
            same_size = stamp.partition(":")[0] == self.stamp.partition(":")[0]
            return stamp == self.stamp or (same_size and digest_of(self.path) == self.digest)
        except OSError:
            return False


@dataclass(frozen=True)
class File:
    """A recording. `parts` are those that it has; `notes` say what was passed over in it, at no loss."""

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
    parts: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    facts: dict[str, Any] = field(default_factory=dict, repr=False)
    copies: tuple[Copy, ...] = field(default=(), repr=False)

    @property
    def path(self) -> str:
        """A place where the file is now, or else where it was."""
        if len(self.paths) == 1:
            return self.paths[0]
        return next((copy.path for copy in self.copies if copy.is_there), self.paths[-1])

    @property
    def offline(self) -> bool:
        return not any(copy.is_there for copy in self.copies)

    @property
    def provisional(self) -> bool:
        """Whether it has had only a first look, so that its shots and their ids will change."""
        return "provisional" in self.facts

    @property
    def metadata(self) -> dict[str, str]:
        """The file's own title, source and date, overlaid with an imported catalogue's columns."""
        own = {"title": self.info.title, "source": self.info.source, "date": self.info.date}
        return {name: value for name, value in (own | self.catalogue).items() if value}

    def unchanged_copy(self) -> Copy:
        """One that still holds what was indexed, so that the library's times are right for it."""
        if copy := next(filter(Copy.is_unchanged, self.copies), None):
            return copy
        if self.offline:
            raise HybridError(f"{self.path} is offline")
        raise HybridError(f"{self.path} has changed since it was indexed; index it again")


_COPIES = "SELECT path, copies.file, digest, stamp, displaced, shift FROM copies JOIN contents USING (digest)"


def read_copies(database: Database, file: int | None = None) -> list[Copy]:
    rows = database.rows(f"{_COPIES} WHERE {'? IS NULL' if file is None else 'copies.file = ?'} ORDER BY path", file)
    return [Copy(os.fsdecode(path), *rest) for path, *rest in rows]


def read_files(database: Database, only: int | None = None) -> list[File]:
    """Recordings that have had shots and are not replaced, in order of id."""
    copies: dict[int, list[Copy]] = {}
    for copy in read_copies(database, only):
        copies.setdefault(copy.file, []).append(copy)
    columns = "id, info, facts, problems, catalogue"
    rows = database.rows(
        f"SELECT {columns} FROM files WHERE revision AND {'? IS NULL' if only is None else 'id = ?'}", only
    )
    return [_file(number, copies[number], *map(json.loads, rest)) for number, *rest in rows if number in copies]


def _file(
    number: int, copies: list[Copy], info: Any, facts: dict[str, Any], problems: list[Any], catalogue: dict[str, str]
) -> File:
    found = [Problem(*problem) for problem in problems]
    return File(
        number,
        tuple(copy.path for copy in copies),
        MediaInfo(**info | {"duration": facts.get("duration", info["duration"])}),
        int(copies[0].stamp.partition(":")[0] or 0),
        facts.get("shots", 0),
        facts.get("words", 0),
        facts.get("language", ""),
        facts.get("transcript", ""),
        tuple(str(problem) for problem in found if problem.is_loss),
        catalogue,
        tuple(facts.get("parts", ())),
        tuple(str(problem) for problem in found if not problem.is_loss),
        facts,
        tuple(copies),
    )


def file_at(database: Database, path: str) -> int | None:
    """The id of the recording at `path`, unless the file has changed since it was indexed."""
    path = os.path.abspath(os.path.expanduser(path))
    sql = "SELECT id, stamp FROM copies JOIN files ON id = file WHERE path = ? AND revision ORDER BY displaced"
    rows = database.rows(sql, os.fsencode(path))
    return next((file for file, stamp in rows if not os.path.exists(path) or stamp == stamp_of(path)), None)


def revisions(database: Database) -> dict[int, int]:
    """Each listed recording's revision."""
    sql = "SELECT id, revision FROM files WHERE revision AND EXISTS (SELECT 1 FROM copies WHERE file = id)"
    return dict(database.rows(sql))


def revision_of(database: Database, file: int) -> int | None:
    revision: int | None = database.value("SELECT revision FROM files WHERE id = ?", file)
    return revision


def revise(database: Database, file: int) -> None:
    """Note that what the indexes hold of a recording is out of date."""
    database.write("UPDATE files SET revision = random() | 1 WHERE id = ?", file)
    database.changed()


def shot_count(database: Database) -> int:
    sql = "SELECT total(json_extract(facts, '$.shots')) FROM files WHERE id IN (SELECT file FROM copies)"
    return int(database.value(sql))


def digests_and_durations(database: Database) -> list[tuple[str, int, float]]:
    """Each content's digest, with its recording and that one's length. Replaced ones too; the newest last."""
    return database.rows(
        """SELECT digest, file, coalesce(json_extract(facts, '$.duration'), 0) FROM contents JOIN files ON id = file
        WHERE revision ORDER BY contents.rowid"""
    )
