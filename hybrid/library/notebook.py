"""What a searcher keeps: past queries, named searches, and a basket of moments."""

from collections.abc import Iterable

from hybrid.base.records import Clip, Hit
from hybrid.library.database import Database
from hybrid.library.files import read_files

_HISTORY = 500


class Notebook:
    def __init__(self, database: Database) -> None:
        self._database = database

    def history(self) -> list[str]:
        """Past queries, the latest last."""
        return [query for (query,) in self._database.rows("SELECT query FROM history ORDER BY rowid")]

    def remember(self, query: str) -> None:
        with self._database.transaction():
            self._database.rows("INSERT OR REPLACE INTO history VALUES (?)", query)
            self._database.rows("DELETE FROM history WHERE rowid <= (SELECT max(rowid) FROM history) - ?", _HISTORY)

    def searches(self) -> dict[str, str]:
        return dict(self._database.rows("SELECT name, query FROM searches ORDER BY name"))

    def save(self, name: str, query: str) -> None:
        self._database.rows("INSERT OR REPLACE INTO searches VALUES (?, ?)", name, query)

    def forget(self, name: str) -> None:
        self._database.rows("DELETE FROM searches WHERE name = ?", name)

    def basket(self) -> list[Clip]:
        """The collected moments, in the order in which they were collected or arranged."""
        rows = self._database.rows("SELECT file, start, end, time FROM basket ORDER BY rowid")
        return [
            Clip(found.path, start, end, time, file=file)
            for file, start, end, time in rows
            for found in read_files(self._database, file)
        ]

    def collect(self, moment: Hit | Clip) -> None:
        self._database.rows(
            "INSERT OR IGNORE INTO basket VALUES (?, ?, ?, ?)", moment.file, moment.start, moment.end, moment.time
        )

    def discard(self, moment: Hit | Clip) -> None:
        self._database.rows(
            "DELETE FROM basket WHERE file = ? AND start = ? AND end = ?", moment.file, moment.start, moment.end
        )

    def arrange(self, moments: Iterable[Hit | Clip]) -> None:
        """Put these at the end of the basket, in this order."""
        with self._database.transaction():
            for moment in moments:
                self.discard(moment)
                self.collect(moment)

    def preference(self, name: str) -> str | None:
        value: str | None = self._database.meta(f"preference {name}")
        return value

    def prefer(self, name: str, value: str) -> None:
        self._database.set_meta(f"preference {name}", value)
