"""A transcript in which words can be pointed at and selected."""

import bisect
from collections.abc import Sequence
from itertools import islice
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from tui.widgets.text_pane import Line, TextPane

_MOVES = {
    "left": (-1, 0, 0), "right": (1, 0, 0), "up": (0, -1, 0), "down": (0, 1, 0),
    "pageup": (0, 0, -1), "pagedown": (0, 0, 1), "home": (-(10**9), 0, 0), "end": (10**9, 0, 0),
}  # fmt: skip


class TextCursor(TextPane, can_focus=True):
    """A transcript with a cursor on one word. From the `origin` to the cursor is selected."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(f"{'shift+' * extend}{key}", f"move({words}, {lines}, {pages}, {extend})", show=False)
        for key, (words, lines, pages) in _MOVES.items()
        for extend in (False, True)
    ]

    class Moved(Message):
        """The cursor or the selection has changed."""

    class Opened(Message):
        """A word was clicked twice."""

    def __init__(self) -> None:
        super().__init__()
        self.cursor = 0
        self.origin: int | None = None
        self._keeps_selecting = False

    @property
    def selection(self) -> range:
        return (
            range(0) if self.origin is None else range(min(self.origin, self.cursor), max(self.origin, self.cursor) + 1)
        )

    def select_from(self, word: int | None) -> None:
        """From now on every move selects, with no shift key."""
        self.origin, self._keeps_selecting = word, word is not None
        self.go_to(self.cursor)

    def _shades(self) -> Sequence[tuple[range, str]]:
        cursor = range(self.cursor, self.cursor + 1), "reverse" if self.has_focus else "underline"
        return [*self.shaded, (self.selection, "on $primary 45%"), cursor]

    def go_to(self, word: int, *, extend: bool = False) -> None:
        if not self.reading.words:
            return
        if extend and self.origin is None:
            self.origin = self.cursor
        elif not (extend or self._keeps_selecting):
            self.origin = None
        self.cursor = min(max(word, 0), len(self.reading.words) - 1)
        self._wanted, place, view = (self.cursor, 0.3), self._place_of(self.cursor), self._in_view()
        if not view or not self._stepped(self._top, -3) <= place <= self._stepped(view[-1][0], 3):
            self.on_resize()
        elif place > view[-1][0]:
            self._top = self._stepped(place, 1 - len(view))
        self._top = min(self._top, place)
        self.refresh()
        self.post_message(self.Moved())

    def action_move(self, words: int, lines: int, pages: int, extend: bool) -> None:
        target, lines = self.cursor + words, lines + pages * (self.content_size.height - 2)
        if lines and self.reading.words:
            (_, own), *ahead = islice(self._walk(self._place_of(self.cursor), 1 if lines > 0 else -1), abs(lines) + 3)
            worded = [line for _, line in ahead[abs(lines) - 1 :] + ahead[::-1] if line.words]
            target = _word_at(worded[0], own.columns[self.cursor - own.words.start]) if worded else self.cursor
            self.scroll_lines(lines * bool(pages))
        self.go_to(target, extend=extend)

    def _pointed_at(self, event: events.MouseEvent) -> int | None:
        view, offset = self._in_view(), event.get_content_offset_capture(self)
        line = view[offset.y][1] if 0 <= offset.y < len(view) else Line(range(0))
        return _word_at(line, offset.x - self._margin) if line.words else None

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if (word := self._pointed_at(event)) is not None:
            self.go_to(word, extend=event.shift)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button and (word := self._pointed_at(event)) not in (None, self.cursor):
            self.go_to(word or 0, extend=True)

    def on_click(self, event: events.Click) -> None:
        if event.chain > 1:
            self.post_message(self.Opened())


def _word_at(line: Line, column: int) -> int:
    return line.words[max(bisect.bisect_right(line.columns, column) - 1, 0)]
