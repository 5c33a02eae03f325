"""One topic, answered by every method side by side."""

from collections import Counter
from collections.abc import Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Label, Static

import hybrid
from hybrid import evaluation
from tui.screens.moments import MomentsPage
from tui.widgets.card import plain
from tui.widgets.gallery import Gallery
from tui.widgets.key_bar import KeyBar
from tui.widgets.pages import Pages
from tui.widgets.topic_bar import grade_badge

_SHARED_DEPTH = 10


class Column(Gallery):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "app.focus_previous", show=False),
        Binding("right", "app.focus_next", show=False),
    ]


class CompareScreen(MomentsPage[str], places=("A moment", "Compare", "Other screens")):
    def __init__(self, need: evaluation.Topic, grades: Mapping[str, int]) -> None:
        super().__init__()
        self._need, self._grades = need, dict(grades)
        self._columns = {name: Column(self.library, self.engine, card_width=999) for name in evaluation.METHODS}
        self._heads = {name: Static(name.upper(), classes="method") for name in evaluation.METHODS}
        self._queries: dict[Column, str] = {}
        self._finders: Counter[str] = Counter()

    def compose(self) -> ComposeResult:
        examples = ", ".join(example.source for example in self._need.examples)
        title = f"Compare: {self._need.text}" + (f"  with the example {examples}" if examples else "")
        yield Label(plain(title), classes="heading")
        yield Horizontal(*(Vertical(self._heads[name], column) for name, column in self._columns.items()))
        yield Label(f"●3 marks a shot that three methods have in their top {_SHARED_DEPTH}.", classes="note")
        yield KeyBar()

    def on_mount(self) -> None:
        self.attempt(self._fill())

    def badge(self, hit: hybrid.Hit) -> Content:
        shared = plain(f"●{count} " if (count := self._finders[hit.shot]) > 1 else "", "bold $text-accent")
        return grade_badge(self._grades, hit.shot) + shared + super().badge(hit)

    async def _fill(self) -> None:
        for name, column in self._columns.items():
            try:
                results, ranking, measures = await self.engine(self._run, name)
            except hybrid.UsageError as error:
                measures = f"cannot: {error}"
            else:
                self._queries[column] = str(results.query)
                self._finders.update(shot for shot, _ in ranking[:_SHARED_DEPTH])
                column.show(Pages.of_results(results))
            self._heads[name].update(
                plain(name.upper(), "bold $text-primary") + "\n" + plain(measures, "$foreground-muted")
            )
        self.on_screen_resume()

    def _run(self, method: str) -> tuple[hybrid.Results, list[tuple[str, float]], str]:
        results = self.library.query(evaluation.method_query(method, self._need), merge=False)
        ranking = results.ranking(evaluation.DEPTH)
        examples = evaluation.example_shots(self.library, [self._need])
        if not any(grade > 0 and shot not in examples.get(self._need.id, ()) for shot, grade in self._grades.items()):
            return results, ranking, f"{results.matches:,} of {results.count:,} shots match"
        judgements = evaluation.Judgements({self._need.id: self._grades})
        run = evaluation.Run(method, {self._need.id: ranking}, examples=examples)
        scores = evaluation.evaluate(judgements, run, ["map", "P_10"]).overall
        return results, ranking, f"AP {scores['map']:.2f} P10 {scores['P_10']:.1f}"

    def action_take(self) -> None:
        if isinstance(self.focused, Column) and self.focused in self._queries:
            self.dismiss(self._queries[self.focused])
