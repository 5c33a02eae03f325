"""Counts of what a library holds."""

import os
from typing import Any

from hybrid.base.places import INDEX_MARK, LIBRARY_FILE
from hybrid.store.database import Database
from hybrid.store.files import read_copies, revisions

_LISTED = "revision AND id IN (SELECT file FROM copies)"


def status(database: Database) -> dict[str, Any]:
    totals = ", ".join(f"total(json_extract(facts, '$.{name}'))" for name in ("shots", "words", "duration"))
    partial = "total(EXISTS (SELECT 1 FROM json_each(problems) WHERE json_extract(value, '$[3]')))"
    [(files, shots, words, seconds, damaged)] = database.rows(
        f"SELECT count(*), {totals}, {partial} FROM files WHERE {_LISTED}"
    )
    online = {copy.file for copy in read_copies(database) if copy.is_there}
    return {
        "library": str(database.folder),
        "format": database.format,
        "files": files,
        "shots": int(shots),
        "words": int(words),
        "duration": round(seconds, 3),
        "offline": len(revisions(database).keys() - online),
        "replaced": database.value("SELECT count(*) FROM files WHERE revision") - files,
        "partial": int(damaged),
        "failed": database.value("SELECT count(*) FROM failures"),
        "labels": database.value("SELECT count(*) FROM labels"),
        "bytes": _bytes_on_disk(database),
    }


def _bytes_on_disk(database: Database) -> int:
    indexes = (path for mark in database.folder.glob(f"*/{INDEX_MARK}") for path in mark.parent.rglob("*.*"))
    return sum(os.path.getsize(path) for path in (database.folder / LIBRARY_FILE, *indexes) if path.is_file())
