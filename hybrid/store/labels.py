"""Labels in and out of SQLite."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from hybrid.base.records import Box
from hybrid.store.database import Database


@dataclass(frozen=True)
class Label:
    """`origin` says whether a person gave it, confirmed a proposal, or imported it. `box` is on the keyframe."""

    concept: str
    file: int
    start: float
    end: float
    present: bool
    origin: str
    box: Box | None = None


def read_labels(database: Database, concept: str | None = None, file: int | None = None) -> list[Label]:
    """In the order in which they were given, so that a later one outranks an earlier."""
    tests = {"concept = ?": concept, "file = ?": file}
    tests = {test: value for test, value in tests.items() if value is not None}
    rows = database.rows(f"SELECT * FROM labels WHERE {' AND '.join(tests) or 1} ORDER BY rowid", *tests.values())
    return [
        Label(name, file, start, end, bool(present), origin, box and tuple(json.loads(box)))
        for name, file, start, end, present, origin, box in rows
    ]


def write_labels(database: Database, labels: Iterable[Label]) -> None:
    rows = (
        (one.concept, one.file, one.start, one.end, one.present, one.origin, one.box and json.dumps(one.box))
        for one in labels
    )
    database.write_many("INSERT OR REPLACE INTO labels VALUES (?, ?, ?, ?, ?, ?, ?)", rows)


def delete_labels(database: Database, labels: Iterable[Label]) -> None:
    sql = "DELETE FROM labels WHERE concept = ? AND file = ? AND start = ? AND end = ?"
    database.write_many(sql, ((one.concept, one.file, one.start, one.end) for one in labels))


def label_counts(database: Database) -> dict[str, tuple[int, int]]:
    """How many labels say that each concept is present, and absent."""
    rows = database.rows("SELECT concept, sum(present), sum(1 - present) FROM labels GROUP BY concept")
    return {name: (present, absent) for name, present, absent in rows}
