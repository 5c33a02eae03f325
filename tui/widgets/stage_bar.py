"""The pipeline, always in view with each stage's count, and edited in place."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from textual import work
from textual.binding import BindingType
from textual.content import Content
from textual.message import Message
from textual.style import Style
from textual.widgets import Static

import hybrid
from tui.actions import bindings
from tui.keys import HOLDS_KEYS
from tui.pipeline import Pipeline, terms_in
from tui.widgets.card import plain
from tui.widgets.dialogs import Ask, Choose

_LONGEST_TERM = 36


class StageBar(Static, can_focus=True):
    """The cursor is on one term of one stage."""

    BINDINGS: ClassVar[list[BindingType]] = bindings("Stages")
    ALLOW_SELECT = False

    class Edited(Message):
        def __init__(self, pipeline: Pipeline) -> None:
            super().__init__()
            self.pipeline = pipeline

    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self._readings: Sequence[str] = ()
        self._pipeline, self._counts, self._at, self._term = Pipeline(), list[str](), 0, 0

    def show(self, pipeline: Pipeline, counts: list[str] | None = None, readings: Sequence[str] = ()) -> None:
        """`counts` say how many hits match after each stage of the pipeline's query."""
        self._pipeline, self._counts, self._readings = pipeline, counts or [], readings
        self.action_move(0)

    def _places(self) -> list[tuple[int, int]]:
        entries = self._pipeline.entries
        return [(at, term) for at, (stage, _) in enumerate(entries) for term in range(len(terms_in(stage)) or 1)]

    def action_move(self, step: int) -> None:
        if places := self._places():
            now = max(sum(place <= (self._at, self._term) for place in places) - 1, 0)
            self._at, self._term = places[min(max(now + step, 0), len(places) - 1)]
        self._draw()

    def action_select(self, at: int, term: int) -> None:
        self._at, self._term = at, term
        self.focus()
        self._draw()

    def on_focus(self) -> None:
        self.call_next(self._draw)

    def on_blur(self) -> None:
        self.call_next(self._draw)

    def _draw(self) -> None:
        entries = self._pipeline.entries
        running = [at for at, (_, on) in enumerate(entries) if on]
        counts = dict(zip(reversed(running), reversed(self._counts), strict=False))
        chips = [self._chip(at, counts.get(at), leads=running[:1] == [at]) for at in range(len(entries))]
        drawn = Content.styled(" › ", "$foreground-muted").join(chips) or plain(
            "every shot, in order", "$foreground-muted"
        )
        if self._readings:
            drawn += plain(f" read as {'; '.join(self._readings)}", "$text-accent") + plain(
                " (L: as typed)", "$foreground-muted"
            )
        self.update(drawn)

    def _chip(self, at: int, count: str | None, *, leads: bool) -> Content:
        stage, on = self._pipeline.entries[at]
        texts = [str(term) for term in terms_in(stage)] or [str(stage).partition(" ")[2]]
        silent = (leads or not at) and terms_in(stage) and stage.operation != "not"
        parts = [] if silent else [plain(stage.operation, "bold $text-accent")]
        for number, text in enumerate(texts):
            chosen = self.has_focus and (at, number) == (self._at, self._term)
            term = plain(text, "reverse" * chosen).truncate(_LONGEST_TERM, ellipsis=True)
            parts.append(term.stylize(Style.from_meta({"@click": f"select({at}, {number})"})))
        parts += [plain(f"within {stage.within:g}s", "$text-accent")] * (stage.operation == "then" and not silent)
        parts.append(plain("off" if not on else count or "…", "bold $text-primary"))
        return (" " + Content(" ").join(parts) + " ").stylize_before("on $panel" if on else "strike dim")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("combine", "weigh") and self._pipeline.entries:
            return True if terms_in(self._pipeline.entries[self._at][0]) else None
        return bool(self._pipeline.entries) or action not in ("edit", "combine", "weigh", "switch", "shift", "remove")

    def action_switch(self) -> None:
        self.post_message(self.Edited(self._pipeline.switched(self._at)))

    def action_remove(self) -> None:
        self.post_message(self.Edited(self._pipeline.removed(self._at)))

    def action_weigh(self, direction: int) -> None:
        self.post_message(self.Edited(self._pipeline.weighted(self._at, self._term, direction)))

    def action_shift(self, step: int) -> None:
        if 0 <= self._at + step < len(self._pipeline.entries):
            self.post_message(self.Edited(self._pipeline.moved(self._at, self._at + step)))
            self._at += step

    @work(name=HOLDS_KEYS)
    async def action_combine(self) -> None:
        stage = self._pipeline.entries[self._at][0]
        choices = {name: hybrid.STAGES[name].summary for name in hybrid.COMBINING}
        if operation := await self.app.push_screen_wait(Choose("How it joins the list", choices, stage.operation)):
            joined = hybrid.Stage(operation, stage.argument)
            self.post_message(self.Edited(self._pipeline.replaced(self._at, joined)))

    @work(name=HOLDS_KEYS)
    async def action_edit(self) -> None:
        stage = self._pipeline.entries[self._at][0]
        text = str(replace(stage, operation="avg") if stage.operation == "new" and not self._at else stage)
        if answers := await self.app.push_screen_wait(Ask("Edit the stage", {"Stage": text}, check=_one_stage)):
            self.post_message(self.Edited(self._pipeline.replaced(self._at, _one_stage(*answers))))


def _one_stage(text: str) -> hybrid.Stage:
    _, *stages = hybrid.parse(f"x | {text}").stages
    if len(stages) != 1:
        raise hybrid.UsageError("Write one stage, such as: not concept:face")
    return stages[0]
