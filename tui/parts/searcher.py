"""From what is written to the hits that are shown, and again whenever the library changes."""

import asyncio
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from textual.content import Content
from textual.widgets import Static

import hybrid
from tui.output import COUNTED, file_name, holdings_in_words, match_count, plural
from tui.page import Page
from tui.parts.editor import QueryEditor
from tui.pipeline import Pipeline
from tui.widgets.card import plain
from tui.widgets.hits_view import HitsView
from tui.widgets.opening_panel import OpeningPanel
from tui.widgets.pages import Pages
from tui.widgets.status_line import StatusLine
lazy from hybrid import Hit, Results

_PAUSE = 0.22  # seconds without a key, after which what is typed is searched for
_WELCOME = """[b]Nothing is indexed yet.[/b]

Press [b $text-accent]esc[/], [b $text-accent]i[/] and [b $text-accent]a[/] to add a folder of recordings,
or start with [b $text-primary]hybrid FOLDER[/].

Then type what is said or seen, such as [i]rocket on the launch pad[/i].
Your recordings are only read, and nothing leaves this machine."""
_WAITING = "[b]Indexing.[/b]\n\nEach file can be searched as soon as it is done."

type Found = Results  # an alias keeps the import lazy in a named tuple
type Find = Callable[[Pipeline], tuple[Results, Pages]]


class _Answer(NamedTuple):
    pipeline: Pipeline
    results: Found
    pages: Pages
    cursor: int
    version: int
    seconds: float
    counts: list[int]


class Searcher:
    """`find` runs on the engine's thread. Another part may put its own in the place of `find_moments`."""

    def __init__(self, page: Page[Any], editor: QueryEditor, hits: HitsView) -> None:
        self._page, self._editor, self._hits = page, editor, hits
        self._library, self._engine = page.library, page.engine
        self.find: Find = self.find_moments
        self.notes, self.status, self.opening_panel = Static(id="notes"), StatusLine(), OpeningPanel()
        self.by_file = self.is_busy = False
        self._summary, self._version = Content(), -1

    def find_moments(self, pipeline: Pipeline) -> tuple[Results, Pages]:
        results = self._library.query(pipeline.query, per_file=1 if self.by_file else None)
        return results, Pages.of_results(results)

    def search(self, *, holds: bool = False) -> None:
        """Keys that come before the new hits are shown act on the old ones, unless it `holds` them."""
        self._start(None, holds=holds)

    def begin(self) -> None:
        """Show every shot, unless keys that were typed ahead have started a search already."""
        if not self.is_busy and self._hits.results is None:
            self.search()

    def typed(self) -> None:
        if self._editor.is_ahead or self._editor.line.mistake or self.is_busy:
            self._start(self._editor.line.value, pause=_PAUSE)

    def entered(self) -> None:
        self._start(self._editor.line.value, holds=True, entered=True)

    def left_the_line(self) -> None:
        if self._editor.is_ahead or self.is_busy:
            self._start(self._editor.line.value, holds=True)
        self._hits.action_focus_results()

    def refresh(self) -> None:
        """The same search again. The selection stays on its shot."""
        self._start(None, stay=True)

    def action_group(self) -> None:
        self.by_file = not self.by_file
        self.search()

    def _start(self, text: str | None, *, holds: bool = False, **how: Any) -> None:
        self.is_busy = True
        self._page.attempt(self._search(text, holds=holds, **how), "search", holds=holds)

    async def _search(
        self, text: str | None, *, holds: bool, pause: float = 0, entered: bool = False, stay: bool = False
    ) -> None:
        """Search for `text`, or with None for the pipeline as it is. After a mistake the last hits stay."""
        await asyncio.sleep(pause)
        gallery = self._hits.gallery
        cursor, selected = (gallery.cursor, gallery.hit) if stay else (0, None)
        # While the query is being written, the best hits belong at the top.
        followed = None if self._editor.line.has_focus else selected
        try:
            answer = await self._engine(self._answer, self.find, self._editor.pipeline, text, cursor, followed)
        except hybrid.HybridError as error:
            self.is_busy = False
            self._editor.show_mistake(error)
            return
        if not holds:
            await self._page.hub.keys.emptied()
        self.is_busy = False
        if stay and gallery.cursor != cursor:
            return  # the user has moved on, and the library's change is picked up a second later
        self._show(answer)
        if entered:
            self._editor.entered()
            self._hits.action_focus_results()
            if answer.pipeline.text:
                self._engine.write(self._library.notebook.remember, answer.pipeline.text)

    def _answer(self, find: Find, pipeline: Pipeline, text: str | None, cursor: int, followed: Hit | None) -> _Answer:
        began, version, gallery = time.perf_counter(), self._library.version, self._hits.gallery
        pipeline = pipeline if text is None else pipeline.typed(text)
        results, pages = find(pipeline)
        gallery.preload(pages, gallery.in_view if cursor else None)
        cursor = pages.place_of(followed, cursor) if followed else cursor
        counts = [results.count_matches(COUNTED, stage) for stage in range(len(results.stages))]
        return _Answer(pipeline, results, pages, cursor, version, time.perf_counter() - began, counts)

    def _show(self, answer: _Answer) -> None:
        results, self._version = answer.results, answer.version
        counts = [stage.count for stage in results.stages] if self._hits.hides_scores else answer.counts
        self._editor.answered(answer.pipeline, list(map(match_count, counts)), results.readings)
        self.opening_panel.is_wanted = not answer.pipeline.text
        self.opening_panel.draw()
        empty = _WAITING if self._page.hub.indexing else _WELCOME
        searched = answer.pipeline.text and self._editor.line.files
        self._hits.show(results, answer.pages, answer.cursor, "[b]No hits.[/b]" if searched else empty)
        self.notes.display = bool(results.notes)
        self.notes.update(Content("\n").join(map(plain, results.notes)), layout=bool(results.notes))
        if self._hits.hides_scores:
            self._summary = plain(plural(answer.pages.total, "shot"), "bold")
        elif results.is_ranked and results.count and not results.matches:
            self._summary = plain("No good match. These are the nearest.", "bold $text-warning")
        else:
            noun = plural(answer.counts[-1], "match" if results.is_ranked else "shot").partition(" ")[2]
            self._summary = plain(
                f"{match_count(answer.counts[-1])} {noun}{', best of each file' * self.by_file}", "bold"
            )
        self._summary += plain(f"  {1000 * answer.seconds:.0f} ms", "$foreground-muted")
        self.say_where()

    def say_where(self) -> None:
        """Once the list has been scrolled, nothing else tells how far down it is."""
        rank = hit.rank if (hit := self._hits.gallery.hit) else 0
        self.status.say(self._summary + plain(f"  number {rank:,} is selected" * (rank > 1), "$foreground-muted"))

    def follow_library(self) -> None:
        if not any(worker.group == "following" for worker in self._page.workers):
            self._page.attempt(self._catch_up(), "following", holds=False)

    async def _catch_up(self) -> None:
        """Pick up what has been indexed or taught since the last search."""
        if not self._page.is_current or self.is_busy:
            return
        if await self._engine(lambda: self._library.version) != self._version:
            if not (self._page.hub.indexing and self._editor.line.files):
                await self.learn_words()
            elif self.opening_panel.is_wanted:
                await self._take_stock()
            if not (self.is_busy or self._editor.line.mistake):
                self.refresh()

    def look_again(self) -> None:
        self._version = -1

    async def learn_words(self) -> None:
        """What the query line completes from."""
        library, line = self._library, self._editor.line
        line.files = await self._engine(lambda: sorted({file_name(file.paths[0]) for file in library.files()}))
        line.values = await self._engine(library.completions)
        line.concepts = await self._engine(lambda: {one["name"]: one["description"] for one in library.concepts.all()})
        await self._take_stock()

    async def _take_stock(self) -> None:
        entries = await self._engine(self._library.overview)
        self.opening_panel.holdings = holdings_in_words(entries) if entries else ""
        self.opening_panel.draw()
        self.opening_panel.suggestions = self._editor.line.suggestions = await self._engine(self._library.suggestions)
        self.opening_panel.draw()
