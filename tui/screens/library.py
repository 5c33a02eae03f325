"""Every recording with its state, and a way to add more."""

import asyncio

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Label, Static

import hybrid
from tui.output import holdings_in_words, size
from tui.page import Page
from tui.widgets.card import plain
from tui.widgets.dialogs import Ask, Choose, PathSuggester
from tui.widgets.key_bar import KeyBar
from tui.widgets.recording_list import RecordingList, remarks
from tui.widgets.status_line import StatusLine

_FINDS = {
    "faces": "the same person elsewhere, and people by name",
    "speakers": "who says what",
    "sounds": "applause, a dog, a siren and some 500 more",
}


class LibraryScreen(Page[None], places=("Library", "Other screens")):
    def __init__(self) -> None:
        super().__init__()
        self._list, self._heading, self._details = (
            RecordingList(self._state),
            Label(classes="heading"),
            Static(id="details"),
        )
        self._status, self._entries, self._wanted = StatusLine(), list[hybrid.Entry](), ""

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._list, self._details, self._status, KeyBar())

    def on_mount(self) -> None:
        self.attempt(self._fill())
        self.attempt(self._follow(), holds=False)

    async def _follow(self) -> None:
        """Once more after indexing has ended."""
        while True:
            was_indexing = self.hub.indexing
            await asyncio.sleep(2)
            if was_indexing and self.is_current:
                await self._fill()

    async def _fill(self) -> None:
        entries, facts = await self.engine(lambda: (self.library.overview(), self.library.status()))
        told, listed = self.hub.problems, {entry.path for entry in entries}
        self._entries = [
            *(
                hybrid.Entry(path, None, 0.0, "failed", (), (cause,))
                for path, cause in told.items()
                if path not in listed
            ),
            *(entry._replace(problems=(told[entry.path],)) if entry.path in told else entry for entry in entries),
        ]
        self._heading.update(plain("Library") + plain(f"  {facts['library']}, {size(facts['bytes'])}", "dim"))
        self._show()

    def _show(self) -> None:
        wanted = self._wanted.casefold()
        shown = [entry for entry in self._entries if wanted in f"{entry.path} {entry.state}".casefold()]
        self._list.show(shown)
        self._status.say(plain(holdings_in_words(shown) + f" Only those with “{self._wanted}”." * bool(wanted)))

    def _state(self, entry: hybrid.Entry) -> str:
        return "in hand" if self.hub.current_step and self.hub.current_step.detail == entry.path else entry.state

    def on_recording_list_moved(self) -> None:
        entry = self._list.entry
        lines = [plain(entry.path, "$foreground-muted"), plain(remarks(entry), "$text-warning")] if entry else []
        self._details.update(Content("\n").join(lines), layout=False)

    def action_read(self) -> None:
        if (entry := self._list.entry) and entry.file:
            self.hub.open_reader(entry.file)
        elif entry:
            self.hub.tell(remarks(entry) or "It is waiting to be indexed.", "warning")

    def action_narrow(self) -> None:
        async def ask() -> None:
            asking = Ask(
                "Filter", {"Part of a path, or a state such as failed. Leave it empty for all": ""}, optional=1
            )
            if answers := await self.app.push_screen_wait(asking):
                self._wanted = answers[0]
                self._show()

        self.attempt(ask())

    def action_switch_on(self) -> None:
        async def ask() -> None:
            off = {
                name: _FINDS.get(name, "")
                for name, is_on in (await self.engine(self.library.switches)).items()
                if not is_on
            }
            if not off:
                self.hub.tell("Faces, speakers and sounds are all on. `hybrid erase` switches them off.")
            elif name := await self.app.push_screen_wait(Choose("Also find, in every recording", off)):
                self.hub.switch_on(name)

        self.attempt(ask())

    def action_add(self) -> None:
        def exists(path: str) -> None:
            if not hybrid.given_path(path).exists():
                raise hybrid.UsageError(f"There is no {path}.")

        async def ask() -> None:
            asking = Ask("Add recordings", {"Folder or file": ""}, check=exists, suggester=PathSuggester())
            if answers := await self.app.push_screen_wait(asking):
                self.hub.index(answers)
                self.dismiss()

        self.attempt(ask())
