"""Keeping a search: under a name, or as a shell command."""

import shlex
from typing import Any

import hybrid
from tui.page import Page
from tui.parts.editor import QueryEditor
from tui.parts.searcher import Searcher
from tui.pipeline import Pipeline
from tui.widgets.dialogs import Ask, Choose, agreed


class SavedSearches:
    def __init__(self, page: Page[Any], editor: QueryEditor, searcher: Searcher) -> None:
        self._page, self._editor, self._searcher = page, editor, searcher
        self._notebook = page.library.notebook

    def action_copy(self) -> None:
        grouping = ["--group", "file"] * self._searcher.by_file
        words, query = ["hybrid", "search", "--library", str(self._page.library.path)], str(self._editor.pipeline.query)
        command = shlex.join([*words, *grouping, *["--"] * query.startswith("-"), query])
        self._page.app.copy_to_clipboard(command)
        self._page.hub.tell(f"Copied: {command}")

    def action_save(self) -> None:
        self._page.attempt(self._save(str(self._editor.pipeline.query)))

    async def _save(self, text: str) -> None:
        page, name = self._page, ""
        while answers := await page.app.push_screen_wait(Ask("Save the search", {"Name": name}, note=text)):
            [name] = answers
            earlier = (await page.engine(self._notebook.searches)).get(name, text)
            if earlier == text or await agreed(page.app, f"{name} is saved already", "replace", f"forget {earlier}"):
                await page.engine.keep(self._notebook.save, name, text)
                page.hub.tell(f"Saved. Press o to open {name} again.")
                return

    def action_open(self) -> None:
        self._page.attempt(self._open())

    async def _open(self) -> None:
        page = self._page
        if not (saved := await page.engine(self._notebook.searches)):
            raise hybrid.UsageError("No search has been saved yet. Press S to save this one.")
        choosing = Choose("Saved searches", saved, forget=lambda name: page.engine.write(self._notebook.forget, name))
        if name := await page.app.push_screen_wait(choosing):
            self._editor.adopt(Pipeline().typed(saved[name]))
            self._searcher.search(holds=True)
