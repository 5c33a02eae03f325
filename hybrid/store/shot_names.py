"""The ids that a master shot reference gave, in place of the library's own."""

from collections.abc import Sequence

from hybrid.base.errors import MediaError
from hybrid.store.database import Database


def check_names(database: Database, file: int, names: Sequence[str | None]) -> None:
    for name in filter(None, names):
        if database.value("SELECT 1 FROM shot_names WHERE name = ? AND file != ?", name, file):
            raise MediaError(f"its shot id {name} is already used by another file")


def write_names(database: Database, file: int, names: Sequence[str | None]) -> None:
    database.write("DELETE FROM shot_names WHERE file = ?", file)
    rows = ((name, file, number) for number, name in enumerate(names, 1) if name)
    database.write_many("INSERT OR REPLACE INTO shot_names VALUES (?, ?, ?)", rows)


def has_names(database: Database) -> bool:
    return bool(database.value("SELECT 1 FROM shot_names LIMIT 1"))


def name_of(database: Database, file: int, number: int) -> str | None:
    name: str | None = database.value("SELECT name FROM shot_names WHERE file = ? AND number = ?", file, number)
    return name


def shots_named(database: Database, name: str) -> list[tuple[int, int]]:
    """The file and number of the shot with this name, if there is one."""
    return database.rows("SELECT file, number FROM shot_names WHERE name = ?", name) if name.isprintable() else []
