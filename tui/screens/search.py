"""What can be done from the search screen."""

import shlex

from textual.suggester import SuggestFromList

import hybrid
from tui.output import plural
from tui.pipeline import Pipeline
from tui.screens.dialogs import Ask, Choose
from tui.screens.judging import Judging
lazy from tui.screens.annotate import AnnotateScreen
lazy from tui.screens.basket import BasketScreen
lazy from tui.screens.clusters import ClustersScreen
lazy from tui.screens.compare import CompareScreen
lazy from tui.screens.library import LibraryScreen

_EXPORTED = 20


class SearchScreen(Judging, places=("Judging", "A moment", "Search")):
    def action_edit_query(self) -> None:
        self.history.record(self.pipeline)
        self.set_focus(self.line)
        self.line.select_all()

    def action_add_stage(self) -> None:
        self.history.record(self.pipeline)
        self.set_focus(self.line)
        self.line.action_end()
        self.line.insert_text_at_cursor(" | " if self.line.value.strip() else "")

    def action_focus_stages(self) -> None:
        self.set_focus(self.stages)

    def action_refine(self, way: str) -> None:
        if not (hit := self.hit):
            return
        if way in ("more", "less"):
            self.adopt(self.pipeline.with_feedback(way, hit.shot))
        else:
            self.adopt(self.pipeline.added(hybrid.Stage("new", hybrid.Term(way, (hybrid.Example(hit.shot),)))))

    def action_undo(self) -> None:
        self.history.record(self.pipeline)
        self.restore(self.history.step(-1))

    def action_redo(self) -> None:
        self.restore(self.history.step(1))

    def action_neighbour(self, step: int) -> None:
        if not self.preview.display:
            self.action_preview()
        self.preview.step(step)

    def action_view(self) -> None:
        self.gallery.toggle_view()
        self.attempt(self.engine.keep(self.library.notebook.prefer, "view", "list" * self.gallery.has_class("list")))

    def action_group(self) -> None:
        self.by_file = not self.by_file
        self.search()

    def action_copy(self) -> None:
        words = ["hybrid", "search", "--library", str(self.library.path), *["--group", "file"] * self.by_file]
        query = str(self.pipeline.query)
        command = shlex.join([*words, *["--"] * query.startswith("-"), query])
        self.app.copy_to_clipboard(command)
        self.hub.tell(f"Copied: {command}")

    def action_save(self) -> None:
        async def save(text: str) -> None:
            if answers := await self.app.push_screen_wait(Ask("Save the search", {"Name": ""}, note=text)):
                await self.engine.keep(self.library.notebook.save, answers[0], text)
                self.hub.tell(f"Saved. Press o to open {answers[0]} again.")

        self.attempt(save(str(self.pipeline.query)))

    def action_open(self) -> None:
        async def choose() -> None:
            notebook = self.library.notebook
            if not (saved := await self.engine(notebook.searches)):
                raise hybrid.UsageError("No search has been saved yet. Press S to save this one.")
            choosing = Choose(
                "Saved searches", saved, forget=lambda name: self.attempt(self.engine.keep(notebook.forget, name))
            )
            if name := await self.app.push_screen_wait(choosing):
                self.adopt(Pipeline().typed(saved[name]))

        self.attempt(choose())

    def action_correct(self) -> None:
        async def correct(hit: hybrid.Hit) -> None:
            asked = " ".join(hit.snippet[start:end] for start, end in hit.marks[:1]).strip(".,;:!?")
            fields, heard = {"Heard as": asked, "Should be": ""}, SuggestFromList(hit.snippet.split())
            answers = await self.app.push_screen_wait(Ask("Correct a word", fields, note=hit.snippet, suggester=heard))
            choices = {"here": "only this once", "everywhere": "in every transcript, also of files added later"}
            if answers and (where := await self.app.push_screen_wait(Choose("Where?", choices))):
                file, time = (hit.file, hit.time) if where == "here" else (None, None)
                count = await self.engine.keep(self.library.correct, answers[0], answers[1], file, time)
                self.hub.tell(f"Corrected {plural(count, 'place')}.", "information" if count else "warning")
                self.search(self.gallery.cursor)

        if hit := self.hit:
            self.attempt(correct(hit))

    def action_export(self) -> None:
        async def gather(results: hybrid.Results) -> None:
            self.export([hit for hit in await self.engine(results.hits, _EXPORTED) if hit.match], "hits.mp4")

        if self.results:
            self.attempt(gather(self.results))

    def search_for(self, text: str | None) -> None:
        if text:
            self.adopt(Pipeline().typed(text))
            self.action_focus_results()

    def action_basket(self) -> None:
        self.app.push_screen(BasketScreen())

    def action_compare(self) -> None:
        self.app.push_screen(CompareScreen(self.need(), self.session.grades if self.session else None), self.search_for)

    def action_clusters(self) -> None:
        self.app.push_screen(ClustersScreen(), self.search_for)

    def action_library(self) -> None:
        self.app.push_screen(LibraryScreen())

    def action_annotate(self) -> None:
        async def choose() -> None:
            fields = {"Concept, old or new": "", "What it looks like (optional)": ""}
            asking = Ask("Teach a concept", fields, suggester=SuggestFromList(self.line.concepts))
            if answers := await self.app.push_screen_wait(asking):
                self.annotate(await self.engine(lambda: self.library.concepts.add(answers[0], answers[1])))

        self.attempt(choose())

    def annotate(self, concept: str) -> None:
        self.app.push_screen(AnnotateScreen(concept), self.search_for)
