"""A line for each recording. Only those in view are drawn."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

import hybrid
from tui.output import file_name
from tui.widgets.card import plain

_STYLES = {
    "ready": "$text-success",
    "failed": "$text-error",
    "waiting": "$foreground-muted",
    "in hand": "$text-primary",
}


def remarks(entry: hybrid.Entry) -> str:
    return "; ".join([*[f"still to do: {', '.join(entry.lacks)}"] * bool(entry.lacks), *entry.problems])


class RecordingList(Widget, can_focus=True):
    """`state` may know better than an entry what is happening to it."""

    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"move({lines}, {pages})", show=False)
        for key, (lines, pages) in {
            "up": (-1, 0), "down": (1, 0), "pageup": (0, -1), "pagedown": (0, 1),
            "home": (-(10**9), 0), "end": (10**9, 0),
        }.items()
    ]  # fmt: skip

    class Moved(Message):
        """The cursor is on another recording."""

    def __init__(self, state: Callable[[hybrid.Entry], str]) -> None:
        super().__init__()
        self._state, self._entries, self._cursor, self._top = state, list[hybrid.Entry](), 0, 0

    @property
    def entry(self) -> hybrid.Entry | None:
        return self._entries[self._cursor] if self._entries else None

    def show(self, entries: Sequence[hybrid.Entry]) -> None:
        """The cursor stays on its recording."""
        path, self._entries = self.entry and self.entry.path, list(entries)
        self._cursor = next((at for at, entry in enumerate(entries) if entry.path == path), 0)
        self.action_move(0, 0)

    def action_move(self, lines: int, pages: int) -> None:
        self._cursor = max(min(self._cursor + lines + pages * self.content_size.height, len(self._entries) - 1), 0)
        self.refresh()
        self.post_message(self.Moved())

    def render(self) -> Content:
        width, height = self.content_size
        self._top = max(min(max(self._top, self._cursor - height + 1), self._cursor, len(self._entries) - height), 0)
        lines = []
        for at, entry in enumerate(self._entries[self._top : self._top + height], self._top):
            name, state = plain(file_name(entry.path)), self._state(entry)
            line = name.truncate(min(width * 2 // 5, 48), ellipsis=True, pad=True)
            line += plain(f" {hybrid.clock(entry.duration) if entry.duration else '':>8}  ")
            line += plain(f"{state:<12}", _STYLES.get(state, "$text-warning")) + plain(
                remarks(entry), "$foreground-muted"
            )
            line = line.truncate(width, ellipsis=True, pad=True)
            lines.append(line.stylize_before("bold on $primary 30%") if at == self._cursor else line)
        return Content("\n").join(lines)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(2, 0)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-2, 0)

    async def on_click(self, event: events.Click) -> None:
        self.action_move(self._top + event.y - self._cursor, 0)
        if event.chain > 1:
            await self.run_action("screen.read")
