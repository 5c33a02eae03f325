"""What a searcher keeps: past queries, named searches, and the basket in use."""

from hybrid.base.records import Clip, Hit
from hybrid.store.baskets import Baskets
from hybrid.store.database import Database

_HISTORY = 500


class Notebook:
    def __init__(self, database: Database, baskets: Baskets) -> None:
        self._database, self._baskets = database, baskets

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
        """History is saved only in a library that exists and can be written, since nobody asked for it."""
        return self._database.exists and not self._database.is_read_only

    def searches(self) -> dict[str, str]:
        return dict(self._database.rows("SELECT name, query FROM searches ORDER BY name"))

    def save(self, name: str, query: str) -> None:
        self._database.write("INSERT OR REPLACE INTO searches VALUES (?, ?)", name, query)

    def forget(self, name: str) -> None:
        self._database.write("DELETE FROM searches WHERE name = ?", name)

    def basket(self) -> list[Clip]:
        """The moments of the basket that the screen has in use."""
        return self._baskets.moments()

    def collect(self, moment: Hit | Clip) -> None:
        self._baskets.add([moment])

    def discard(self, moment: Hit | Clip) -> None:
        self._baskets.remove([moment])

    def preference(self, name: str) -> str | None:
        value: str | None = self._database.meta(f"preference {name}")
        return value

    def prefer(self, name: str, value: str) -> None:
        if self._takes_notes:
            self._database.set_meta(f"preference {name}", value)
