"""What a searcher keeps: past queries, named searches, and a basket of moments."""

from collections.abc import Iterable

from hybrid.base.records import Clip, Hit
from hybrid.store.database import Database
from hybrid.store.files import read_files

_HISTORY = 500


class Notebook:
    def __init__(self, database: Database) -> None:
        self._database = database

    def history(self) -> list[str]:
        """Past queries, the latest last."""
        return [query for (query,) in self._database.rows("SELECT query FROM history ORDER BY rowid")]

    def remember(self, query: str) -> None:
        if self._takes_notes:
            with self._database.transaction():
                self._database.write("INSERT OR REPLACE INTO history VALUES (?)", query)
                self._database.write(
                    "DELETE FROM history WHERE rowid <= (SELECT max(rowid) FROM history) - ?", _HISTORY
                )

    @property
    def _takes_notes(self) -> bool:
        """What nobody asked to keep is no reason to make a library, or to complain of a read-only one."""
        return self._database.exists and not self._database.is_read_only

    def searches(self) -> dict[str, str]:
        return dict(self._database.rows("SELECT name, query FROM searches ORDER BY name"))

    def save(self, name: str, query: str) -> None:
        self._database.write("INSERT OR REPLACE INTO searches VALUES (?, ?)", name, query)

    def forget(self, name: str) -> None:
        self._database.write("DELETE FROM searches WHERE name = ?", name)

    def basket(self) -> list[Clip]:
        """The collected moments, in the order in which they were collected or arranged."""
        sql = "SELECT file, start, end, time, track FROM moments WHERE basket = 1 ORDER BY position"
        return [
            Clip(found.path, start, end, time, file=file, track=track)
            for file, start, end, time, track in self._database.rows(sql)
            for found in read_files(self._database, file)
        ]

    def collect(self, moment: Hit | Clip) -> None:
        self._database.write(
            """INSERT OR IGNORE INTO moments (basket, position, file, start, end, time, track)
            VALUES (1, (SELECT coalesce(max(position), 0) + 1 FROM moments), ?, ?, ?, ?, ?)""",
            *(moment.file, moment.start, moment.end, moment.time, moment.track),
        )

    def discard(self, moment: Hit | Clip) -> None:
        sql = "DELETE FROM moments WHERE basket = 1 AND file = ? AND start = ? AND end = ?"
        self._database.write(sql, moment.file, moment.start, moment.end)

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
        if self._takes_notes:
            self._database.set_meta(f"preference {name}", value)
