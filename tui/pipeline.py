"""A search as the screen edits it: stages that can be switched off, and a history of changes."""

from dataclasses import dataclass, replace

import hybrid
from hybrid import Example, Group, Query, Stage, Term

EVERYTHING = Stage("new", Term("file", "*"))
_WEIGHTS = (0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0)
_NEED_A_LIST = ("not", "more", "less", "top")


def terms_in(stage: Stage) -> list[Term | Group]:
    """What can be weighted in a stage: each of its terms side by side, or else all of it."""
    argument = stage.argument
    if isinstance(argument, Group) and argument.weight == 1:
        return list(argument.terms)
    return [argument] if isinstance(argument, Term | Group) else []


@dataclass(frozen=True)
class Pipeline:
    """Each stage, and whether it is on. Whichever comes first starts the list, whatever its operation."""

    entries: tuple[tuple[Stage, bool], ...] = ()

    @property
    def query(self) -> Query:
        stages = [stage for stage, on in self.entries if on]
        if not stages or stages[0].operation in _NEED_A_LIST:
            return Query((EVERYTHING, *stages))
        return Query((Stage("new", stages[0].argument), *stages[1:]))

    @property
    def text(self) -> str:
        return str(self.query) if any(on for _, on in self.entries) else ""

    def typed(self, text: str) -> Pipeline:
        """The stages of `text`, with those that are off kept in their places. Raises `QueryError`."""
        if text.strip() == self.text:
            return self
        stages = list(hybrid.parse(text).stages) if text.strip() else []
        entries = [(stage if at else replace(stage, operation="avg"), True) for at, stage in enumerate(stages)]
        for at, (stage, on) in enumerate(self.entries):
            if not on and stages:
                entries.insert(at, (stage, False))
        return Pipeline(tuple(entries))

    def _with(self, at: int, *entries: tuple[Stage, bool]) -> Pipeline:
        return Pipeline((*self.entries[:at], *entries, *self.entries[at + 1 :]))

    def added(self, stage: Stage) -> Pipeline:
        return self._with(len(self.entries), (stage, True))

    def with_feedback(self, operation: str, shot: str) -> Pipeline:
        """The shot joins the round of feedback that the search ends with, and leaves its other side."""
        start, sides = len(self.entries), dict[str, tuple[Example, ...]]()
        while start and self.entries[start - 1][1] and isinstance(self.entries[start - 1][0].argument, tuple):
            start -= 1
        for stage, _ in self.entries[start:]:
            others = [one for one in stage.argument if one.source != shot] if isinstance(stage.argument, tuple) else []
            sides[stage.operation] = (*sides.get(stage.operation, ()), *others)
        sides[operation] = (*sides.get(operation, ()), Example(shot))
        return Pipeline((*self.entries[:start], *((Stage(*side), True) for side in sides.items() if side[1])))

    def as_typed(self) -> Pipeline:
        """With free text in quotation marks, where it is not reworded."""

        def quoted(term: Term) -> Term:
            is_free = term.field in ("", "seen", "about") and not any(mark in term.text for mark in '"“”')
            return replace(term, value=f'"{term.text}"') if is_free else term

        return Pipeline(
            tuple(
                (
                    replace(stage, argument=hybrid.rewritten(stage.argument, quoted))
                    if isinstance(stage.argument, Term | Group)
                    else stage,
                    on,
                )
                for stage, on in self.entries
            )
        )

    def replaced(self, at: int, stage: Stage) -> Pipeline:
        return self._with(at, (stage, self.entries[at][1]))

    def removed(self, at: int) -> Pipeline:
        return self._with(at)

    def switched(self, at: int) -> Pipeline:
        return self._with(at, (self.entries[at][0], not self.entries[at][1]))

    def moved(self, at: int, to: int) -> Pipeline:
        rest = self.removed(at).entries
        return Pipeline((*rest[:to], self.entries[at], *rest[to:]))

    def weighted(self, at: int, which: int, direction: int) -> Pipeline:
        stage = self.entries[at][0]
        terms = terms_in(stage)
        now = terms[which].weight
        steps = sorted((w for w in _WEIGHTS if (w - now) * direction > 0), key=lambda weight: abs(weight - now))
        terms[which] = replace(terms[which], weight=steps[0] if steps else now)
        return self.replaced(at, replace(stage, argument=terms[0] if len(terms) == 1 else Group(tuple(terms))))


class History:
    """The pipelines that were settled on, for undo and redo."""

    def __init__(self, first: Pipeline | None = None) -> None:
        self._states, self._at = [first or Pipeline()], 0

    def record(self, pipeline: Pipeline) -> int:
        """Returns how many steps lead to it."""
        if pipeline != self._states[self._at]:
            self._at += 1
            self._states[self._at :] = [pipeline]
        return self._at

    def step(self, direction: int) -> Pipeline:
        self._at = min(max(self._at + direction, 0), len(self._states) - 1)
        return self._states[self._at]
