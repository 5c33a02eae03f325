"""Moments as a grid or a list. Only those in view have a widget, and only those near it are fetched."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

import hybrid
from tui.engine import AFTER_THE_KEY, Engine
from tui.keys import HOLDS_ALL_BUT_MOVES, HOLDS_KEYS
from tui.widgets.card import Card
from tui.widgets.pages import Pages
lazy from hybrid import Hit

_FARTHEST_JUMP = 2000


class Gallery(Widget, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"move({across}, {down}, {pages})", show=False)
        for key, (across, down, pages) in {
            "left": (-1, 0, 0),
            "right": (1, 0, 0),
            "up": (0, -1, 0),
            "down": (0, 1, 0),
            "pageup": (0, 0, -1),
            "pagedown": (0, 0, 1),
            "home": (-(10**9), 0, 0),
            "end": (_FARTHEST_JUMP, 0, 0),
        }.items()
    ]

    class Selected(Message):
        """The cursor is on another hit, or on none."""

    class Opened(Message):
        """The selected hit was clicked twice."""

    def __init__(
        self,
        library: hybrid.Library,
        engine: Engine,
        *,
        card_width: int = 0,
        named: bool = True,
        shape: float = 9 / 16,
        id: str | None = None,
    ):
        """`shape` is its pictures' height over their width."""
        super().__init__(id=id)
        self._library, self._engine, self._card_width = library, engine, card_width
        self.pages = Pages.of([])
        self.cursor = 0
        self.badge: Callable[[Hit], Content] = lambda hit: Content()
        self.note: Callable[[Hit], str] = lambda hit: ""
        self._named, self._shape = named, shape
        self._cards: list[Card] = []
        self._top, self._columns, self._rows = 0, 1, 1
        self._announced: Hit | None = None

    @property
    def hit(self) -> Hit | None:
        tile = self.pages.tiles.get(self.cursor)
        return tile.hit if tile else None

    @property
    def in_view(self) -> range:
        return range(self._top * self._columns, (self._top + self._rows) * self._columns)

    def preload(self, pages: Pages, wanted: range | None = None) -> Pages:
        """Fetch and draw a screenful, on the engine's thread."""
        wanted = range(len(self.in_view)) if wanted is None else wanted
        pages.load(self._library, wanted)
        for card, at in zip(self._cards, wanted, strict=False):
            card.picture.prepare(pages.tiles[at].still if at in pages.tiles else None)
        return pages

    def show(self, pages: Pages, cursor: int = 0) -> None:
        self.pages = pages
        self.go_to(cursor)

    def go_to(self, cursor: int, *, centred: bool = False) -> None:
        # Only loading shows where the hits end, so even a move has to wait after a jump to the end.
        to_the_end = cursor >= self.pages.total
        self.cursor = max(min(cursor, self.pages.total - 1), 0)
        row = self.cursor // self._columns
        if centred:
            self._top = max(min(row - (self._rows - 1) // 2, -(-self.pages.total // self._columns) - self._rows), 0)
        self._top = min(max(self._top, row - self._rows + 1), row)
        if self.pages.missing(self.in_view):
            self._fetch(self.in_view, HOLDS_KEYS if to_the_end else HOLDS_ALL_BUT_MOVES)
        else:
            self.redraw()
            if self.pages.missing(ahead := range(self.in_view.stop, self.in_view.stop + self._columns)):
                self._fetch(ahead, "", AFTER_THE_KEY)

    def _fetch(self, wanted: range, name: str, delay: float = 0) -> None:
        load: Callable[[], Awaitable[None]] = partial(self._load, wanted, delay)
        self.run_worker(load, name=name, group="tiles", exclusive=True)

    async def _load(self, wanted: range, delay: float) -> None:
        await asyncio.sleep(delay)
        try:
            await self._engine(self.preload, self.pages, wanted)
        except hybrid.HybridError as error:
            self.notify(hybrid.printable(str(error)), severity="error", markup=False)
        else:
            self.go_to(self.cursor)

    def redraw(self) -> None:
        for card, at in zip(self._cards, self.in_view, strict=False):
            tile = self.pages.tiles.get(at)
            badge, note = (self.badge(tile.hit), self.note(tile.hit)) if tile else (Content(), "")
            card.show(tile, badge, note, selected=at == self.cursor)
            before, below = (
                self.pages.tiles.get(at - 1),
                self.pages.tiles.get(min(at + self._columns, self.pages.total - 1)),
            )
            card.draw_line(
                under=bool(tile and tile.hit.match and below and not below.hit.match),
                beside=bool(at % self._columns and tile and before and before.hit.match and not tile.hit.match),
            )
        if self.hit is not self._announced:
            self._announced = self.hit
            self.post_message(self.Selected())

    def toggle_view(self) -> None:
        self.toggle_class("list")
        self.call_next(self.on_resize)

    async def on_resize(self) -> None:
        width, height = self.content_size
        if not width or not height:
            return
        if self.has_class("list"):
            self._columns, card_height = 1, 4 if height < 30 else 6
        else:
            self._columns = max(width // (self._card_width or (26 if width < 100 else 31)), 1)
            card_height = round((width // self._columns - 2) * self._shape / 2) + (
                2 if not self._named else 3 if height < 30 else 4
            )
        self._rows = max(round(height / card_height - 0.2), 1)
        self.set_class(height >= 30, "roomy")
        self.styles.grid_size_columns, self.styles.grid_size_rows = self._columns, self._rows
        self._cards, spare = self._cards[: len(self.in_view)], self._cards[len(self.in_view) :]
        self._cards += (new := [Card(named=self._named) for _ in range(len(self.in_view) - len(self._cards))])
        await self.remove_children(spare)
        await self.mount_all(new)
        for card in self._cards:
            card.picture.styles.width = round((card_height - 1) * 32 / 9) if self.has_class("list") else None
        self._top = 0
        self.go_to(self.cursor)

    def action_move(self, across: int, down: int, pages: int) -> None:
        if down < 0 and self.cursor < self._columns:
            return
        self.go_to(self.cursor + across + (down + pages * self._rows) * self._columns)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.action_move(0, 1, 0)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.action_move(0, -1, 0)

    def on_card_clicked(self, event: Card.Clicked) -> None:
        if (at := self.in_view[self._cards.index(event.card)]) < self.pages.total:
            self.go_to(at)
            if event.twice:
                self.post_message(self.Opened())
