"""The search as it is being written: the query line, the stages, and the history of changes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from textual.widgets import Input, Static

import hybrid
from tui.pipeline import History, Pipeline
from tui.widgets.card import plain
from tui.widgets.query_line import QueryLine
from tui.widgets.stage_bar import StageBar


@dataclass
class Draft:
    """One search with its history. `queries` are those that were entered, the latest last."""

    history: History = field(default_factory=History)
    pipeline: Pipeline = field(default_factory=Pipeline)
    queries: list[str] = field(default_factory=list)

    @classmethod
    def starting_with(cls, pipeline: Pipeline) -> Draft:
        return cls(History(pipeline), pipeline)


class QueryEditor:
    """`changed` is called when a key, not typing, has made another pipeline the search."""

    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self.draft = self._first_draft = Draft()
        self.menu, self.mistake = Static(id="menu"), Static(id="mistake")
        self.line, self.stages = QueryLine(self.menu), StageBar()
        self.line.history = self.draft.queries

    @property
    def pipeline(self) -> Pipeline:
        return self.draft.pipeline

    @property
    def is_ahead(self) -> bool:
        """Whether the line holds something that has not been searched for."""
        return self.line.value.strip() != self.pipeline.text

    def recall(self, queries: Iterable[str]) -> None:
        """Put the queries from earlier uses of the screen before the present ones."""
        own = self._first_draft.queries
        own[:0] = [query for query in queries if query not in own]

    def take_up(self, draft: Draft | None) -> None:
        """Go on with another draft, or with None the one that the screen began with. Nothing is searched for."""
        self.draft = draft or self._first_draft
        self.line.history = self.draft.queries
        self._show(self.pipeline)

    def adopt(self, pipeline: Pipeline) -> None:
        """Make this the search, as a step that can be undone."""
        self.checkpoint()
        self.draft.history.record(pipeline)
        self._show(pipeline)
        self._changed()

    def checkpoint(self) -> int:
        """Make the search as it is a step to come back to. Returns that step's number."""
        return self.draft.history.record(self.pipeline)

    def _show(self, pipeline: Pipeline) -> None:
        self.draft.pipeline = pipeline
        with self.line.prevent(Input.Changed):
            self.line.put(pipeline.text)
        self.stages.show(pipeline)

    def answered(self, pipeline: Pipeline, counts: list[str], readings: list[str]) -> None:
        self.draft.pipeline = pipeline
        self.stages.show(pipeline, counts, readings)
        self.show_mistake(None)

    def entered(self) -> None:
        self.checkpoint()
        if text := self.pipeline.text:
            self.draft.queries[:] = [*(old for old in self.draft.queries if old != text), text]

    def show_mistake(self, error: hybrid.HybridError | None) -> None:
        # A name that is still being completed is no mistake yet.
        error = None if self.menu.display else error
        self.line.mistake = error if isinstance(error, hybrid.QueryError) else None
        if (mistake := self.line.mistake) and mistake.query != self.line.value:
            mistake.start = None
            mistake.within(self.line.value)
        self.line.refresh()
        self.mistake.display = error is not None
        if error:
            self.mistake.update(plain(str(error)))

    def action_edit_query(self) -> None:
        self.checkpoint()
        self.line.screen.set_focus(self.line)
        self.line.select_all()

    def action_add_stage(self) -> None:
        self.checkpoint()
        self.line.screen.set_focus(self.line)
        self.line.action_end()
        self.line.insert_text_at_cursor(" | " if self.line.value.strip() else "")

    def action_as_typed(self) -> None:
        self.adopt(self.pipeline.as_typed())

    def action_focus_stages(self) -> None:
        self.stages.screen.set_focus(self.stages)

    def action_undo(self) -> None:
        self._step(-1)

    def action_redo(self) -> None:
        self._step(1)

    def _step(self, direction: int) -> None:
        self.checkpoint()
        if (pipeline := self.draft.history.step(direction)) != self.pipeline or self.is_ahead:
            self._show(pipeline)
            self._changed()
