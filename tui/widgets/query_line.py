"""The line in which a query is typed, with highlighting, history and completion."""

from collections.abc import Mapping
from typing import ClassVar

from rich.highlighter import Highlighter
from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.content import Content
from textual.message import Message
from textual.widgets import Input, Static

import hybrid
from tui.actions import KEY_SIGNS, bindings
from tui.completion import Completion, completions
from tui.widgets.card import plain

_SHOWN = 8
_LONGEST_HIGHLIGHTED = 2000


class _Syntax(Highlighter):
    def __init__(self, line: QueryLine) -> None:
        self._line = line

    def highlight(self, text: Text) -> None:
        colours, after_bar = self._line.app.theme_variables, False
        # Words alone need no lexer, and so need not wait for it to be imported.
        has_syntax = any(mark in text.plain for mark in ':|"')
        for piece in hybrid.lex(text.plain[:_LONGEST_HIGHLIGHTED]) if has_syntax else ():
            if piece.kind == "field":
                text.stylize(f"bold {colours['primary']}", piece.start, piece.value_at)
            if piece.kind in ("field", "quote"):
                text.stylize(colours["success"], piece.value_at, piece.end)
            elif piece.kind != "word" or (after_bar and text.plain[piece.start : piece.end] in hybrid.OPERATIONS):
                text.stylize(f"bold {colours['accent']}", piece.start, piece.end)
            after_bar = piece.kind == "bar"
        if (mistake := self._line.mistake) and mistake.query == text.plain and mistake.start is not None:
            text.stylize(f"underline {colours['error']}", mistake.start, mistake.start + len(mistake.culprit))


class QueryLine(Input):
    """`menu` is where the completions are listed."""

    BINDINGS: ClassVar[list[BindingType]] = bindings("Query line")

    class Left(Message):
        """The user is done with the line for now."""

    def __init__(self, menu: Static) -> None:
        super().__init__(placeholder="What is said or seen?  (? for help)", select_on_focus=False, compact=True)
        self.highlighter, self.cursor_blink = _Syntax(self), False
        self.mistake: hybrid.QueryError | None = None
        self.history: list[str] = []
        self.concepts: dict[str, str] = {}
        self.values: Mapping[str, Mapping[str, str]] = {}
        self.files: list[str] = []
        self.suggestions: list[str] = []
        self._menu, self._offers, self._chosen, self._choosing = menu, list[Completion](), 0, False
        self._steps_back, self._draft, self._unasked = 0, "", ""

    def put(self, text: str) -> None:
        """Set the text, without offering to complete it."""
        self._unasked = self.value = hybrid.printable(text)
        self.cursor_position = len(self.value)

    def check_consume_key(self, key: str, character: str | None) -> bool:
        if key == "question_mark":
            return bool(self.value)
        return super().check_consume_key(key, character) or len(KEY_SIGNS.get(key, "")) == 1

    async def on_key(self, event: events.Key) -> None:
        if event.key == "question_mark" and not self.value:
            event.prevent_default().stop()
            await self.run_action("app.help")

    def on_input_changed(self) -> None:
        typed = self.value != self._unasked and self.has_focus
        self._steps_back *= not typed
        self._offer(
            completions(self.value[: self.cursor_position], {**self.values, "concept": self.concepts}, self.files)
            if typed
            else []
        )

    def on_blur(self) -> None:
        self._offer([])

    def _offer(self, offers: list[Completion], chosen: int | None = None) -> None:
        self._offers, self._chosen, self._choosing = offers, chosen or 0, chosen is not None
        self._menu.display = bool(offers)
        if offers:
            first, width = max(self._chosen - _SHOWN + 1, 0), max(len(offer.text) for offer in offers) + 2
            lines = [
                (plain(f" {offer.text:<{width}}", "bold") + plain(f"{offer.hint} ", "$foreground-muted"))
                .truncate(min(max(width + 46, 30), self.size.width - 4), ellipsis=True, pad=True)
                .stylize_before("on $primary-muted" if at == self._chosen else "")
                for at, offer in enumerate(offers[first : first + _SHOWN], first)
            ]
            self._menu.update(Content("\n").join(lines))

    def action_complete(self) -> None:
        if self._offers:
            offer, at = self._offers[self._chosen], self.cursor_position
            self.replace(hybrid.printable(offer.text), at - offer.replaces, at)
        elif self.suggestions and not self.value:
            self._offer([Completion(text, 0) for text in self.suggestions], 0)
        else:
            self.post_message(self.Left())

    async def action_submit(self) -> None:
        if self._choosing:
            self.action_complete()
        else:
            self._steps_back = 0
            await super().action_submit()

    def action_step(self, direction: int) -> None:
        earlier = [query for query in self.history if query != (self._draft if self._steps_back else self.value)]
        if self._offers:
            self._offer(self._offers, (self._chosen + direction) % len(self._offers))
        elif direction > 0 and not self._steps_back:
            self.post_message(self.Left())
        elif self._steps_back - direction <= len(earlier):
            self._draft = self._draft if self._steps_back else self.value
            self._steps_back -= direction
            self.put(earlier[-self._steps_back] if self._steps_back else self._draft)

    def action_leave(self) -> None:
        if self._offers:
            self._offer([])
        else:
            self.post_message(self.Left())
