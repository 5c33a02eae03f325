"""The names that people gave to faces, voices and sounds. Each is tied to a recording and a time, and to no vector."""

from collections.abc import Iterable
from typing import NamedTuple

from hybrid.store.database import Database


class Naming(NamedTuple):
    """`where` tells apart what shares those seconds: a face's box, or a sound track."""

    file: int
    start: float
    end: float
    where: str
    name: str


def read_names(database: Database, modality: str, file: int | None = None) -> list[Naming]:
    which = "? IS NULL" if file is None else "file = ?"
    sql = f"SELECT file, start, end, box, name FROM names WHERE modality = ? AND {which} ORDER BY rowid"
    return [Naming(*row) for row in database.rows(sql, modality, file)]


def distinct_names(database: Database, modality: str) -> list[str]:
    return [name for (name,) in database.rows("SELECT DISTINCT name FROM names WHERE modality = ?", modality)]


def change_names(database: Database, modality: str, old: Iterable[Naming], new: Iterable[Naming]) -> None:
    with database.transaction():
        sql = "DELETE FROM names WHERE (modality, file, start, end, box) = (?, ?, ?, ?, ?)"
        database.write_many(sql, ((modality, *one[:4]) for one in old))
        database.write_many("INSERT OR REPLACE INTO names VALUES (?, ?, ?, ?, ?, ?)", ((modality, *one) for one in new))
        database.changed()
