"""What the library holds, what went wrong, and a way to add more."""

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Footer, Label, Static

import hybrid
from tui.output import readable_status
from tui.page import Page
from tui.widgets.card import plain
from tui.widgets.dialogs import Ask, PathSuggester
from tui.widgets.status_line import StatusLine

_MOST_LISTED = 200


class LibraryScreen(Page[None], places=("Library", "Other screens")):
    def __init__(self) -> None:
        super().__init__()
        self._text = Static()

    def compose(self) -> ComposeResult:
        yield Label("Library", classes="heading")
        yield from (VerticalScroll(self._text, classes="prose"), StatusLine(), Footer(compact=True))

    def on_mount(self) -> None:
        self.attempt(self._fill(), "facts", holds=False)
        self.set_interval(2, lambda: self.attempt(self._fill(), "facts", holds=False) if self.hub.indexing else None)

    async def _fill(self) -> None:
        facts, troubles = readable_status(await self.engine(self.library.status)), await self.engine(self._troubles)
        lines = [plain(f"{name:<17}", "$foreground-muted") + plain(value) for name, value in facts.items()]
        for path, cause in list(troubles.items())[:_MOST_LISTED]:
            lines += [Content(), plain(path, "bold"), plain(cause, "$text-error")]
        self._text.update(Content("\n").join(lines))

    def _troubles(self) -> dict[str, str]:
        files = self.library.files()
        partial = {file.path: "partly read: " + "; ".join(file.problems) for file in files if file.problems}
        offline = {file.path: "offline" for file in files if file.offline}
        return self.hub.problems | self.library.failures() | partial | offline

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
