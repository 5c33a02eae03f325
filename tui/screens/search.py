"""The search screen. It lays out its parts, passes messages between them, and opens the other screens."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.suggester import SuggestFromList
from textual.widgets import Label

import hybrid
from hybrid import evaluation
from tui.output import COUNTED
from tui.parts.correcting import correct
from tui.parts.editor import QueryEditor
from tui.parts.judging import Judging
from tui.parts.saved_searches import SavedSearches
from tui.parts.saving import export
from tui.parts.searcher import Searcher
from tui.pipeline import Pipeline
from tui.screens.moments import MomentsPage
from tui.widgets.dialogs import Ask
from tui.widgets.hits_view import HitsView
from tui.widgets.key_bar import KeyBar
from tui.widgets.stage_bar import StageBar
lazy from hybrid import Hit
lazy from tui.screens.annotate import AnnotateScreen
lazy from tui.screens.compare import CompareScreen
lazy from tui.screens.corrections import CorrectionsScreen
lazy from tui.screens.face_picker import FacePicker
lazy from tui.screens.library import LibraryScreen
lazy from tui.screens.people import PeopleScreen
lazy from tui.screens.themes import ThemesScreen


class SearchScreen(MomentsPage[None], places=("Judging", "A moment", "Search")):
    AUTO_FOCUS = "QueryLine"

    def __init__(self) -> None:
        super().__init__()
        self.editor: QueryEditor = QueryEditor(lambda: self.searcher.search())
        self.hits = HitsView(self.library, self.engine)
        self.searcher: Searcher = Searcher(self, self.editor, self.hits)
        self.judging = Judging(self, self.editor, self.hits, self.searcher)
        saved = SavedSearches(self, self.editor, self.searcher)
        self.take_actions_of(self.editor, self.hits, self.searcher, saved, self.judging)

    def compose(self) -> ComposeResult:
        with Horizontal(id="ask"):
            yield Label("hybrid", id="brand")
            yield self.editor.line
        yield from (self.editor.mistake, self.judging.bar, self.editor.stages, self.searcher.notes)
        yield from (self.searcher.opening_panel, self.hits)
        yield from (self.searcher.status, self.editor.menu, KeyBar())

    def on_mount(self) -> None:
        self.editor.stages.show(self.editor.pipeline)
        self.call_after_refresh(self.searcher.begin)
        self.set_interval(1, self.searcher.follow_library)

    def on_unmount(self) -> None:
        self.finish()

    def finish(self) -> None:
        """Queue what would otherwise go with the screen: the judging, and a search that was built with keys."""
        self.judging.finish()
        if not self.judging.session and (text := self.editor.pipeline.text) not in ("", *self.editor.draft.queries):
            self.engine.write(self.library.notebook.remember, text)

    @property
    def hit(self) -> Hit | None:
        return self.hits.hit

    def badge(self, hit: Hit) -> Content:
        return self.judging.badge(hit) + super().badge(hit)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.judging.session is not None or action not in ("judge", "grade", "topic", "pool", "shuffle")

    def on_input_changed(self) -> None:
        self.searcher.typed()

    def on_input_submitted(self) -> None:
        self.judging.leave_pool()
        self.searcher.entered()

    def on_query_line_left(self) -> None:
        self.searcher.left_the_line()

    def on_stage_bar_edited(self, event: StageBar.Edited) -> None:
        self.editor.adopt(event.pipeline)

    def on_gallery_selected(self) -> None:
        self.searcher.say_where()

    def action_refine(self, way: str) -> None:
        if not (hit := self.hit):
            return
        pipeline = self.editor.pipeline
        if way in ("more", "less"):
            self.editor.adopt(pipeline.with_feedback(way, hit.shot))
        else:
            self.editor.adopt(pipeline.added(hybrid.Stage("new", hybrid.Term(way, (hybrid.Example(hit.shot),)))))

    def action_same_face(self) -> None:
        async def pick(hit: Hit) -> None:
            if not (faces := await self.engine(self.library.people.faces_in, hit.shot)):
                raise hybrid.UsageError("It shows no face that is large enough.")
            if face := faces[0] if len(faces) == 1 else await self.app.push_screen_wait(FacePicker(faces)):
                term = await self.engine(self.library.people.term_for, face)
                self.editor.adopt(self.editor.pipeline.added(hybrid.Stage("new", term)))

        if hit := self.hit:
            self.attempt(pick(hit))

    def action_people(self) -> None:
        async def open_page() -> None:
            if not (await self.engine(self.library.switches))["faces"]:
                raise hybrid.UsageError("This library does not look for faces. On the library page (i), w adds them.")
            self.app.push_screen(PeopleScreen(), self.search_for)

        self.attempt(open_page())

    def action_view(self) -> None:
        self.hits.gallery.toggle_view()
        self.engine.write(self.library.notebook.prefer, "view", "list" * self.hits.gallery.has_class("list"))

    def action_correct(self) -> None:
        async def ask(hit: Hit) -> None:
            heard = " ".join(hit.snippet[start:end] for start, end in hit.marks[:1])
            if await correct(self, hit.file, hit.time, heard, hit.snippet):
                self.searcher.refresh()

        if hit := self.hit:
            self.attempt(ask(hit))

    def action_export(self) -> None:
        async def gather(results: hybrid.Results) -> None:
            hits = [hit for hit in await self.engine(results.hits, COUNTED + 1) if hit.match]
            which = f"the first {COUNTED} matches" * (len(hits) > COUNTED)
            await export(self, hits[:COUNTED], "hits.mp4", self.editor.pipeline.text, which)

        if self.hits.results:
            self.attempt(gather(self.hits.results))

    def search_for(self, text: str | None) -> None:
        if text:
            self.editor.adopt(Pipeline().typed(text))
            self.searcher.search(holds=True)
            self.hits.action_focus_results()

    def action_corrections(self) -> None:
        self.app.push_screen(CorrectionsScreen())

    def action_compare(self) -> None:
        self.app.push_screen(CompareScreen(self._need(), self.judging.grades), self.search_for)

    def _need(self) -> evaluation.Topic:
        """The topic in hand, or else one made of the query's words and examples, or of the selected shot."""
        if self.judging.session:
            return self.judging.session.topic
        query = self.editor.pipeline.query
        terms = hybrid.terms_of(query.stages[0])
        text = " ".join(
            term.text
            for term in terms
            if term.text and term.field not in ("cluster", "sound") and not hybrid.CHANNELS[term.field].is_filter
        )
        examples = [example for term in hybrid.terms_of(query) for example in term.examples]
        return evaluation.Topic("", text, tuple(examples or ([hybrid.Example(self.hit.shot)] if self.hit else [])))

    def action_themes(self) -> None:
        self.app.push_screen(ThemesScreen(), self.search_for)

    def action_library(self) -> None:
        self.app.push_screen(LibraryScreen())

    def action_annotate(self) -> None:
        async def choose() -> None:
            fields = {"Concept, old or new": "", "What it looks like (optional)": ""}
            asking = Ask("Teach a concept", fields, suggester=SuggestFromList(self.editor.line.concepts))
            if answers := await self.app.push_screen_wait(asking):
                self.annotate(await self.engine.keep(lambda: self.library.concepts.add(answers[0], answers[1])))

        self.attempt(choose())

    def annotate(self, concept: str) -> None:
        self.app.push_screen(AnnotateScreen(concept), self.search_for)
