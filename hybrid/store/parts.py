"""Parts in and out of SQLite. The store knows no modality: a part is a name, a recipe and stretches of data."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from hybrid.base.errors import HybridError
from hybrid.base.records import Problem
from hybrid.store.database import Database
lazy from hybrid.formats.packing import unpack


class DamagedPartError(HybridError):
    def __init__(self, file: int, name: str) -> None:
        super().__init__(f"The stored {name} of file {file} is damaged. Run `hybrid check`.")


class PartRow(NamedTuple):
    """`options` and `problems` are JSON. The `recipe` names all that the part is made from."""

    id: int
    file: int
    name: str
    recipe: str
    options: str
    state: Literal["begun", "done", "failed"]
    current: bool
    stretches: int
    problems: str


_SELECT = f"SELECT {', '.join(PartRow._fields)} FROM parts"


def read_parts(database: Database, file: int) -> list[PartRow]:
    """The oldest first."""
    return [PartRow(*row) for row in database.rows(f"{_SELECT} WHERE file = ? ORDER BY id", file)]


def all_parts(database: Database) -> dict[int, list[PartRow]]:
    by_file: dict[int, list[PartRow]] = {}
    for row in database.rows(f"{_SELECT} ORDER BY id"):
        by_file.setdefault(row[1], []).append(PartRow(*row))
    return by_file


def files_lacking(
    database: Database, name: str, kinds: Sequence[str], *, with_sound: bool
) -> list[tuple[int, str | None]]:
    """Each listed file that has no current part of this name, with its facts as JSON if it is of the named sort."""
    return database.rows(
        """SELECT id, iif(
            json_extract(info, '$.kind') IN (SELECT value FROM json_each(?))
            AND (NOT ? OR json_extract(info, '$.has_sound')), facts, NULL
        ) FROM files WHERE revision
        AND id NOT IN (SELECT file FROM parts WHERE name = ? AND current) AND id IN (SELECT file FROM copies)""",
        *(json.dumps(kinds), with_sound, name),
    )


def begin_part(database: Database, file: int, name: str, recipe: str, options: str) -> int | None:
    """The part's id, or None if its recording has been removed. Unfinished parts of other recipes go."""
    if not database.value("SELECT 1 FROM files WHERE id = ?", file):
        return None
    where = "WHERE file = ? AND name = ?"
    database.write(f"DELETE FROM parts {where} AND recipe != ? AND state != 'done'", file, name, recipe)
    database.write(
        "INSERT OR IGNORE INTO parts (file, name, recipe, options) VALUES (?, ?, ?, ?)", file, name, recipe, options
    )
    return int(database.value(f"SELECT id FROM parts {where} AND recipe = ?", file, name, recipe))


def is_unfinished(database: Database, part: int) -> bool:
    return bool(database.value("SELECT state != 'done' FROM parts WHERE id = ?", part))


def add_stretch(database: Database, part: int, number: int, data: bytes, stills: Iterable[tuple[float, bytes]]) -> None:
    """Analysis repeats, so a stretch that another run has stored already is the same one."""
    database.write("INSERT OR REPLACE INTO stretches VALUES (?, ?, ?)", part, number, data)
    rows = ((part, time, zlib.crc32(image), image) for time, image in stills)
    database.write_many("INSERT OR REPLACE INTO stills VALUES (?, ?, ?, ?)", rows)


def set_bookmark(database: Database, part: int, stretches: int, bookmark: bytes, problems: Sequence[Problem]) -> None:
    sql = "UPDATE parts SET stretches = ?, bookmark = ?, problems = ?, state = 'begun' WHERE id = ?"
    database.write(sql, stretches, bookmark, json.dumps(problems), part)


def read_bookmark(database: Database, part: int) -> bytes | None:
    bookmark: bytes | None = database.value("SELECT bookmark FROM parts WHERE id = ?", part)
    return bookmark


def finish_part(database: Database, part: int, stretches: int, problems: Sequence[Problem]) -> None:
    """It takes the place of its recording's other parts of that name."""
    database.write("DELETE FROM stretches WHERE part = ? AND number >= ?", part, stretches)
    sql = "UPDATE parts SET state = 'done', stretches = ?, bookmark = NULL, problems = ? WHERE id = ?"
    database.write(sql, stretches, json.dumps(problems), part)
    database.write(
        "DELETE FROM parts WHERE id != ?1 AND (file, name) = (SELECT file, name FROM parts WHERE id = ?1)", part
    )


def fail_part(database: Database, part: int, failure: Problem) -> None:
    """What it has so far is kept, for the next run to go on from."""
    earlier = json.loads(database.value("SELECT problems FROM parts WHERE id = ?", part))
    problems = [*(problem for problem in earlier if problem[0] != failure.kind), failure]
    database.write("UPDATE parts SET state = 'failed', problems = ? WHERE id = ?", json.dumps(problems), part)


def mark_current(database: Database, file: int, parts: Iterable[int]) -> None:
    sql = "UPDATE parts SET current = id IN (SELECT value FROM json_each(?)) WHERE file = ?"
    database.write(sql, json.dumps(list(parts)), file)


def set_recipe(database: Database, part: int, recipe: str, options: str) -> None:
    database.write("UPDATE parts SET recipe = ?, options = ? WHERE id = ?", recipe, options, part)


def drop_parts(database: Database, parts: Iterable[int]) -> None:
    database.write_many("DELETE FROM parts WHERE id = ?", ((part,) for part in parts))


def packed_stretches(database: Database, part: PartRow) -> Iterator[bytes]:
    """One query for each, so that a long part is never all in memory, and no writer waits."""
    for number in range(part.stretches):
        data = database.value("SELECT data FROM stretches WHERE part = ? AND number = ?", part.id, number)
        if not isinstance(data, bytes):
            raise DamagedPartError(part.file, part.name)
        yield data


def read_stretches(database: Database, part: PartRow) -> Iterator[tuple[Any, dict[str, Any]]]:
    for data in packed_stretches(database, part):
        try:
            stretch = unpack(data)
        except (zlib.error, ValueError) as error:
            raise DamagedPartError(part.file, part.name) from error
        yield stretch


def read_still(database: Database, file: int, name: str, time: float) -> bytes | None:
    """The last picture at or before `time`, or else the first. A damaged one is none."""
    part = "part = (SELECT id FROM parts WHERE file = ? AND name = ? AND current)"
    sql = f"SELECT checksum, image FROM stills WHERE {part} AND time BETWEEN ? AND ? ORDER BY time"
    rows = database.rows(f"{sql} DESC LIMIT 1", file, name, -1, time + 1e-3)
    if not rows:
        rows = database.rows(f"{sql} LIMIT 1", file, name, time, 1e12)
    return next((image for checksum, image in rows if _is_whole(checksum, image)), None)


def _is_whole(checksum: int, image: object) -> bool:
    return isinstance(image, bytes) and zlib.crc32(image) == checksum


def is_damaged(database: Database, part: PartRow) -> bool:
    try:
        for _ in read_stretches(database, part):
            pass
        if bookmark := read_bookmark(database, part.id):
            unpack(bookmark)
    except DamagedPartError, zlib.error, ValueError, TypeError:
        return True
    sql, last = "SELECT time, checksum, image FROM stills WHERE part = ? AND time > ? ORDER BY time LIMIT 256", -1.0
    while rows := database.rows(sql, part.id, last):
        if not all(_is_whole(checksum, image) for _, checksum, image in rows):
            return True
        last = rows[-1][0]
    return False
