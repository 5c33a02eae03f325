"""The parts that a library makes only because its user asked for them, and erasing those again."""

import json
from collections.abc import Iterable

from hybrid.store.database import Database


def switched_on(database: Database) -> frozenset[str]:
    return frozenset(json.loads(database.meta("with") or "[]"))


def set_switches(database: Database, names: Iterable[str]) -> None:
    if (wanted := frozenset(names)) != switched_on(database):
        with database.transaction():
            database.set_meta("with", json.dumps(sorted(wanted)))
            database.changed()


def delete_parts_named(database: Database, names: Iterable[str]) -> set[int]:
    """Returns the files that had one."""
    where, listed = "WHERE name IN (SELECT value FROM json_each(?))", json.dumps(list(names))
    files = {file for (file,) in database.rows(f"SELECT file FROM parts {where}", listed)}
    database.write(f"DELETE FROM parts {where}", listed)
    return files


def write_anew(database: Database) -> None:
    """Rewrites the database, so that its file holds no trace of anything that was deleted."""
    database.rows("VACUUM")
