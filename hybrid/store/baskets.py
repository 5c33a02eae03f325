"""Baskets: named, ordered lists of moments. Every change to them can be undone, from any process."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from hybrid.base.errors import UsageError, suggestion
from hybrid.base.records import Clip, Hit
from hybrid.store.database import Database
from hybrid.store.files import read_files

_MOST_UNDONE = 50
_IN_USE, _CHANGES = "basket in use", "basket changes"
_SAME_PLACE = "basket = ? AND file = ? AND start = ? AND end = ?"
type Rows = dict[str, dict[int, list[Any]]]


class Baskets:
    """Wherever a basket's `name` is None, the one in use is meant. `said_in` gives a moment's words."""

    def __init__(self, database: Database, said_in: Callable[[Clip], str]) -> None:
        self._database, self._said_in, self._is_changing = database, said_in, False

    def names(self) -> dict[str, int]:
        """Each basket, the oldest first, with how many moments it holds."""
        sql = "SELECT name, (SELECT count(*) FROM moments WHERE basket = baskets.id) FROM baskets ORDER BY id"
        return dict(self._database.rows(sql))

    @property
    def in_use(self) -> str:
        sql = "SELECT name FROM baskets ORDER BY id IS NOT ?, id LIMIT 1"
        return str(self._database.value(sql, int(self._database.meta(_IN_USE) or 0)))

    def use(self, name: str) -> None:
        """It is made if it is new."""
        with self.together():
            self._database.set_meta(_IN_USE, self._id(name, make=True))

    def _find(self, name: str) -> int | None:
        rows = self._database.rows("SELECT id, name FROM baskets ORDER BY name != ?", name)
        return next((number for number, own in rows if own.casefold() == name.casefold()), None)

    def _id(self, name: str | None, *, make: bool = False) -> int:
        name = self.in_use if name is None else _tidied(name)
        if (number := self._find(name)) is None and not make:
            raise UsageError(f"There is no basket called {name}.{suggestion(name, list(self.names()))}")
        return number or self._database.write("INSERT INTO baskets (name) VALUES (?)", name)

    def moments(self, name: str | None = None, *, with_words: bool = True) -> list[Clip]:
        """In order. Each one's `snippet` is what is said in it."""
        sql = "SELECT file, start, end, time, track, words, note FROM moments WHERE basket = ? ORDER BY position, id"
        clips = [
            Clip(found.path, start, end, time, "", file, track, tuple(json.loads(words or "[]")) or None, note)
            for file, start, end, time, track, words, note in self._database.rows(sql, self._id(name))
            for found in read_files(self._database, file)
        ]
        return [replace(clip, snippet=self._said_in(clip)) for clip in clips] if with_words else clips

    def add(self, moments: Iterable[Hit | Clip], name: str | None = None) -> int:
        """At the end of a basket, which is made if it is new. Returns how many were not in it already."""
        with self.together():
            basket, before = self._id(name, make=True), sum(self.names().values())
            self._database.write_many(
                """INSERT OR IGNORE INTO moments (basket, file, start, end, time, track, words, note, position)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, (SELECT coalesce(max(position), 0) + 1 FROM moments))""",
                ((*_place(basket, clip), *_details(clip)) for clip in map(Clip.of, moments)),
            )
            return sum(self.names().values()) - before

    def remove(self, moments: Iterable[Hit | Clip], name: str | None = None) -> None:
        with self.together():
            basket = self._id(name)
            self._database.write_many(
                f"DELETE FROM moments WHERE {_SAME_PLACE}", (_place(basket, one) for one in moments)
            )

    def change(self, moment: Hit | Clip, to: Clip, name: str | None = None) -> None:
        """Give a moment other edges, or another note. It keeps its place, and absorbs one that has those edges."""
        with self.together():
            basket = self._id(name)
            if _place(basket, moment) != _place(basket, to):
                to = replace(to, note=self._with_note_at(basket, to))
            self._database.write(
                f"""UPDATE OR REPLACE moments SET start = ?, end = ?, time = ?, track = ?, words = ?, note = ?
                WHERE {_SAME_PLACE}""",
                *(to.start, to.end, *_details(to), *_place(basket, moment)),
            )

    def _with_note_at(self, basket: int, clip: Clip) -> str:
        there = self._database.value(f"SELECT note FROM moments WHERE {_SAME_PLACE}", *_place(basket, clip))
        return " / ".join(dict.fromkeys(filter(None, [there, clip.note])))

    def move(self, moments: Iterable[Hit | Clip], to: str, name: str | None = None) -> None:
        """To the end of another basket, with their notes."""
        with self.together():
            kept, target = (
                {_place(0, one): one for one in self.moments(name, with_words=False)},
                self._id(to, make=True),
            )
            for clip in filter(None, (kept.get(_place(0, one)) for one in moments)):
                self.remove([clip], name)
                self.add([clip], to)
                self.change(clip, replace(clip, note=self._with_note_at(target, clip)), to)

    def arrange(self, moments: Iterable[Hit | Clip], name: str | None = None) -> None:
        """Put these at the end of their basket, in this order."""
        with self.together():
            basket = self._id(name)
            self._database.write_many(
                f"UPDATE moments SET position = (SELECT max(position) + 1 FROM moments) WHERE {_SAME_PLACE}",
                (_place(basket, one) for one in moments),
            )

    def rename(self, name: str, to: str) -> None:
        with self.together():
            if self._find(_tidied(to)) not in (None, basket := self._id(name)):
                raise UsageError(f"There is a basket called {to} already.")
            self._database.write("UPDATE baskets SET name = ? WHERE id = ?", _tidied(to), basket)

    def delete(self, name: str) -> None:
        """With its moments. The last basket is only emptied."""
        with self.together():
            self._database.write("DELETE FROM moments WHERE basket = ?", basket := self._id(name))
            self._database.write("DELETE FROM baskets WHERE id = ? AND (SELECT count(*) FROM baskets) > 1", basket)

    @contextmanager
    def together(self) -> Iterator[None]:
        """The changes that are made inside it are undone as one."""
        with self._database.transaction():
            if self._is_changing:
                yield
                return
            before, self._is_changing = self._rows(), True
            try:
                yield
            finally:
                self._is_changing = False
            after = self._rows()
            change = {
                table: [
                    (key, old.get(key)) for key in old.keys() | after[table] if old.get(key) != after[table].get(key)
                ]
                for table, old in before.items()
            }
            if any(change.values()):
                self._database.set_meta(_CHANGES, json.dumps([*self._changes(), change][-_MOST_UNDONE:]))

    def _rows(self) -> Rows:
        tables = ("baskets", "moments")
        return {table: {row[0]: row for row in self._database.rows(f"SELECT * FROM {table}")} for table in tables}

    def _changes(self) -> list[dict[str, list[tuple[int, list[Any] | None]]]]:
        """For each change, the rows that it touched as they were before it. One that it added was None."""
        return list(json.loads(self._database.meta(_CHANGES) or "[]"))

    def undo(self) -> bool:
        """Take back the latest change, if there is one. A moment of a recording that was removed stays out."""
        if not self._changes():
            return False
        with self._database.transaction():
            *earlier, change = self._changes() or [{"baskets": [], "moments": []}]
            write = self._database.write_many
            write("DELETE FROM moments WHERE id = ?", ((key,) for key, _ in change["moments"]))
            write("DELETE FROM baskets WHERE id = ?", ((key,) for key, row in change["baskets"] if not row))
            baskets, moments = ([row for _, row in change[table] if row] for table in ("baskets", "moments"))
            write("INSERT INTO baskets VALUES (?1, ?2) ON CONFLICT (id) DO UPDATE SET name = ?2", baskets)
            write(f"INSERT OR IGNORE INTO moments SELECT {', '.join('?' * 10)} FROM files WHERE id = ?4", moments)
            self._database.set_meta(_CHANGES, json.dumps(earlier))
        return True


def _tidied(name: str) -> str:
    if not (tidy := " ".join(_storable(name).split())):
        raise UsageError("A basket needs a name.")
    return tidy


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _place(basket: int, moment: Hit | Clip) -> tuple[int, int, float, float]:
    return basket, moment.file, moment.start, moment.end


def _details(clip: Clip) -> tuple[Any, ...]:
    return clip.time, clip.track, json.dumps(clip.words) if clip.words else "", _storable(clip.note)
