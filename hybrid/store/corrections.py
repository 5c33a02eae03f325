"""Corrections of misheard words. They are kept apart from transcripts, and applied as those are read."""

from dataclasses import dataclass

from hybrid.store.database import Database


@dataclass(frozen=True)
class Correction:
    """It holds everywhere, or in one `file`, or there only near `time`. `places` is how many it changes."""

    id: int
    file: int | None
    time: float | None
    wrong: str
    right: str
    any_case: bool = False
    places: int = 0


def read_corrections(database: Database, file: int | None = None) -> list[Correction]:
    """All of them, or those that hold in `file`, in the order in which they apply."""
    sql = "SELECT * FROM corrections WHERE ?1 IS NULL OR file IS NULL OR file = ?1 ORDER BY id"
    return [Correction(*row) for row in database.rows(sql, file)]


def write_correction(database: Database, correction: Correction) -> None:
    sql = "INSERT INTO corrections (file, time, wrong, correct) VALUES (?, ?, ?, ?)"
    database.write(sql, correction.file, correction.time, correction.wrong, correction.right)


def delete_correction(database: Database, correction: int) -> None:
    database.write("DELETE FROM corrections WHERE id = ?", correction)
