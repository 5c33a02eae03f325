"""The search screen: from what is typed to the hits that are shown."""

import asyncio
import time

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Footer, Input, Label, Static

import hybrid
from tui.output import file_name, plural
from tui.pipeline import History, Pipeline
from tui.screens.base import MomentsPage
from tui.widgets.card import plain
from tui.widgets.gallery import Gallery, Pages
from tui.widgets.preview import Preview
from tui.widgets.query_line import QueryLine
from tui.widgets.stage_bar import StageBar
from tui.widgets.status_line import StatusLine
from tui.widgets.topic_bar import TopicBar
lazy from hybrid import Hit, Results

_PAUSE = 0.22  # seconds without a key, after which what is typed is searched for
WIDE = 120  # columns from which the preview stands beside the hits
_WELCOME = """[b]Nothing is indexed yet.[/b]

Press [b $text-accent]esc[/], [b $text-accent]i[/] and [b $text-accent]a[/] to add a folder of recordings,
or start with [b $text-primary]hybrid FOLDER[/].

Then type what is said or seen, such as [i]rocket on the launch pad[/i].
Your recordings are only read, and nothing leaves this machine."""
_WAITING = "[b]Indexing.[/b]\n\nEach file can be searched as soon as it is done."


class Searching(MomentsPage[None]):
    """Keeps the query line, the stages, the hits and the preview in step."""

    AUTO_FOCUS = "QueryLine"

    def __init__(self) -> None:
        super().__init__()
        self.pipeline, self.history = Pipeline(), History()
        self.results: Results | None = None
        self.by_file = False
        self._menu, self._mistake, self._message = Static(id="menu"), Static(id="mistake"), Static(id="message")
        self.line, self.stages, self.topic, self.status = QueryLine(self._menu), StageBar(), TopicBar(), StatusLine()
        self.gallery, self.preview = Gallery(self.library, self.engine), Preview(self.library, self.engine)
        self._message.can_focus = True
        self._preview_wanted: bool | None = None
        self._summary, self._version, self._searching = Content(), -1, False

    def compose(self) -> ComposeResult:
        with Horizontal(id="ask"):
            yield Label("hybrid", id="brand")
            yield self.line
        yield from (self._mistake, self.topic, self.stages)
        yield Horizontal(self.gallery, self._message, self.preview, id="body")
        yield from (self.status, self._menu, Footer(compact=True, show_command_palette=False))

    def on_mount(self) -> None:
        self.stages.show(self.pipeline)
        self.call_after_refresh(self.search)
        self.set_interval(1, self._follow_library)

    def on_resize(self) -> None:
        wide = self.size.width >= WIDE
        self.preview.display = self.gallery.display and (wide if self._preview_wanted is None else self._preview_wanted)
        self.set_class(self.preview.display and not wide, "previewing")

    def action_preview(self) -> None:
        self._preview_wanted = not self.preview.display
        self.on_resize()
        self.preview.step(0)

    @property
    def hit(self) -> Hit | None:
        return self.preview.hit if self.preview.display and self.preview.hit else self.gallery.hit

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value.strip() != self.pipeline.text or self.line.mistake:
            self.attempt(self._search(event.value, pause=_PAUSE), "search")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.attempt(self._search(event.value, settled=True), "search")

    def on_query_line_left(self) -> None:
        self.action_focus_results()

    def action_focus_results(self) -> None:
        self.set_focus(self.gallery if self.gallery.display else self._message)

    def on_stage_bar_edited(self, event: StageBar.Edited) -> None:
        self.adopt(event.pipeline)

    def adopt(self, pipeline: Pipeline) -> None:
        """Make this the search, as a step that can be undone."""
        self.history.record(self.pipeline)
        self.history.record(pipeline)
        self.restore(pipeline)

    def restore(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        with self.line.prevent(Input.Changed):
            self.line.put(pipeline.text)
        self.stages.show(pipeline)
        self.search()

    def search(self, cursor: int = 0) -> None:
        self.attempt(self._search(None, cursor=cursor), "search")

    async def _search(self, text: str | None, *, pause: float = 0, settled: bool = False, cursor: int = 0) -> None:
        """Search for `text`, or with None for the pipeline as it is. After a mistake the last hits stay."""
        self._searching = True
        await asyncio.sleep(pause)
        try:
            pipeline, results, pages, seconds = await self.engine(self._answer, text, cursor)
        except hybrid.HybridError as error:
            self._searching = False
            # A name that is still being completed is no mistake yet.
            self._show_mistake(None if self._menu.display else error, self.line.value)
            return
        self.pipeline, self.results, self._searching = pipeline, results, False
        self._show_mistake(None, "")
        self._show_results(results, pages, cursor, seconds)
        if settled:
            self.history.record(pipeline)
            self.action_focus_results()
            if pipeline.text:
                self.line.history = [*(old for old in self.line.history if old != pipeline.text), pipeline.text]
                self.attempt(self.engine.keep(self.library.notebook.remember, pipeline.text))

    def _answer(self, text: str | None, cursor: int) -> tuple[Pipeline, Results, Pages, float]:
        began, version = time.perf_counter(), self.library.version
        pipeline = self.pipeline if text is None else self.pipeline.typed(text)
        results, pages = self.find(pipeline)
        self.gallery.preload(pages, self.gallery.in_view if cursor else None)
        self._version = version
        return pipeline, results, pages, time.perf_counter() - began

    def find(self, pipeline: Pipeline) -> tuple[Results, Pages]:
        """Runs on the engine's thread."""
        results = self.library.query(pipeline.query, per_file=1 if self.by_file else None)
        return results, Pages(results.hits, results.count)

    def _show_mistake(self, error: hybrid.HybridError | None, text: str) -> None:
        self.line.mistake = None
        if isinstance(error, hybrid.QueryError):
            self.line.mistake = error
            if error.query != text:
                error.start = None
                error.within(text)
        self.line.refresh()
        self._mistake.display = error is not None
        if error:
            self._mistake.update(plain(str(error)))

    def _show_results(self, results: Results, pages: Pages, cursor: int, seconds: float) -> None:
        self.stages.show(self.pipeline, [stage.count for stage in results.stages])
        self.gallery.show(pages, cursor)
        had_focus = self.focused in (self.gallery, self._message)
        self.gallery.display, self._message.display = bool(pages.total), not pages.total
        if not pages.total:
            empty = _WAITING if self.hub.indexing else _WELCOME
            self._message.update("[b]No hits.[/b]" if self.pipeline.text and self.line.files else empty)
        if had_focus:
            self.action_focus_results()
        self.on_resize()
        if results.is_ranked and results.count and not results.matches:
            self._summary = plain("No good match. These are the nearest.", "bold $text-warning")
        else:
            found = plural(results.matches, "matching shot") if results.is_ranked else plural(results.count, "shot")
            self._summary = plain(found + ", best of each file" * self.by_file, "bold")
        self._summary += plain(f"  {1000 * seconds:.0f} ms", "$foreground-muted")
        self.on_gallery_selected()

    def on_gallery_selected(self) -> None:
        hit = self.gallery.hit
        self.status.say(self._summary + plain(f"  at hit {hit.rank:,}" if hit else "", "$foreground-muted"))
        self.preview.show(hit, self.results)

    def _follow_library(self) -> None:
        if not any(worker.group == "following" for worker in self.workers):
            self.attempt(self._catch_up(), "following")

    async def _catch_up(self) -> None:
        """Pick up what has been indexed or taught since the last search."""
        if self.is_current and not self._searching and await self.engine(lambda: self.library.version) != self._version:
            if not (self.hub.indexing and self.line.files):
                await self.learn_words()
            if not (self._searching or self.line.mistake):
                self.search(self.gallery.cursor)

    def look_again(self) -> None:
        self._version = -1

    async def learn_words(self) -> None:
        """What the query line completes from."""
        self.line.files = await self.engine(lambda: sorted({file_name(file.paths[0]) for file in self.library.files()}))
        self.line.concepts = await self.engine(
            lambda: {c["name"]: c["description"] for c in self.library.concepts.all()}
        )
