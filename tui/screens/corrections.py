"""The corrections of misheard words, each of which can be undone."""

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Label, OptionList

import hybrid
from tui.output import file_name, plural
from tui.page import Page
from tui.widgets.card import plain
from tui.widgets.key_bar import KeyBar
from tui.widgets.status_line import StatusLine


class CorrectionsScreen(Page[None], places=("Corrections", "Other screens")):
    def __init__(self) -> None:
        super().__init__()
        self._list, self._status = OptionList(compact=True), StatusLine()
        self._listed, self._undone = list[hybrid.Correction](), list[hybrid.Correction]()

    def compose(self) -> ComposeResult:
        yield from (Label("Corrections", classes="heading"), self._list, self._status, KeyBar())

    def on_mount(self) -> None:
        self.attempt(self._fill(0))

    async def _fill(self, cursor: int, news: str = "") -> None:
        """The latest comes first, since it is the likeliest to be a mistake."""
        self._listed = (await self.engine(self.library.corrections))[::-1]
        names = await self.engine(lambda: {file.id: file_name(file.path) for file in self.library.files()})
        self._list.set_options(_line(correction, names) for correction in self._listed)
        self._list.highlighted = min(cursor, len(self._listed) - 1) if self._listed else None
        count = plural(len(self._listed), "correction") if self._listed else "None. Press w on a hit to correct a word."
        self._status.say(plain(news or count))

    def action_undo(self) -> None:
        async def undo(at: int) -> None:
            await self.engine.keep(self.library.undo_correction, (correction := self._listed[at]).id)
            self._undone.append(correction)
            await self._fill(at, f"Undid {correction.wrong} → {correction.right}. U redoes it.")

        if self._list.highlighted is not None:
            self.attempt(undo(self._list.highlighted))

    def action_redo(self) -> None:
        async def redo(one: hybrid.Correction) -> None:
            await self.engine.keep(self.library.correct, one.wrong, one.right, one.file, one.time)
            self._undone.pop()
            await self._fill(0)

        if self._undone:
            self.attempt(redo(self._undone[-1]))


def _line(correction: hybrid.Correction, names: dict[int, str]) -> Content:
    where = "everywhere" if correction.file is None else f"in {names.get(correction.file, 'a file that was replaced')}"
    when = "" if correction.time is None else f" at {hybrid.clock(correction.time)}"
    places = plural(correction.places, "place") if correction.places else "no place yet"
    words = plain(f"{correction.wrong} → ") + plain(correction.right, "bold")
    return words + plain(f"  {where}{when}, {places}", "dim")
