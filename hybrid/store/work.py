"""All that people have added to recordings: counting it, and moving it from one to another."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from hybrid.store.database import Database

_TABLES = {"labels": "label", "moments": "basket moment", "corrections": "correction", "names": "name"}


class PeoplesWork(NamedTuple):
    """How much there is of each kind. It is false when there is none, and prints as a list."""

    counts: dict[str, int]

    def __bool__(self) -> bool:
        return any(self.counts.values())

    def __str__(self) -> str:
        *first, last = [f"{count:,} {noun}{'s' * (count > 1)}" for noun, count in self.counts.items() if count] or [""]
        return f"{', '.join(first)} and {last}" if first else last


def work_on(database: Database, files: Iterable[int]) -> PeoplesWork:
    among, ids = "IN (SELECT value FROM json_each(?))", json.dumps(list(files))
    counts = {
        noun: database.value(f"SELECT count(*) FROM {table} WHERE file {among}", ids) for table, noun in _TABLES.items()
    }
    catalogued = database.value(f"SELECT count(*) FROM files WHERE catalogue != '{{}}' AND id {among}", ids)
    return PeoplesWork(counts | {"catalogue row": catalogued})


def move_work(database: Database, source: int, target: int) -> None:
    """Where both have the same label or catalogue column, the source's, which is the later, wins."""
    for table in _TABLES:
        database.write(f"UPDATE OR REPLACE {table} SET file = ? WHERE file = ?", target, source)
    later = database.value("SELECT catalogue FROM files WHERE id = ?", source)
    database.write("UPDATE files SET catalogue = json_patch(catalogue, ?) WHERE id = ?", later, target)
