"""A query as a tree of small immutable values. Operators only build the tree; `str` gives its text."""

import dataclasses
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

lazy from hybrid.syntax.spelling import can_go_bare, number_text, quoted, value_text

PLAIN = ""
COMBINING = ("avg", "all", "sum", "any", "rerank", "new", "only", "not", "then")
FEEDBACK = ("more", "less")
OPERATIONS = (*COMBINING, *FEEDBACK, "top")
MISTAKEN_OPERATIONS = frozendict({"or": "any", "and": "only"})
DEFAULT_WITHIN = 20.0


@dataclass(frozen=True)
class Example:
    """A shot id or a file; with `start`, the part of a recording from then until `end`."""

    source: str
    start: float | None = None
    end: float | None = None

    def __str__(self) -> str:
        times = dict.fromkeys(time for time in (self.start, self.end) if time is not None)
        return value_text(self.source) + ("@" + "-".join(map(number_text, times)) if times else "")


class _Operators:
    def __or__(self, other: Term | Group | Stage) -> Query:
        stage = other if isinstance(other, Stage) else Stage("avg", other)
        return Query((*as_query(self).stages, stage))  # type: ignore[arg-type]


class _Weighted(_Operators):
    weight: float

    def __str__(self) -> str:
        return str(as_query(self))  # type: ignore[arg-type]

    @property
    def _factor(self) -> str:
        return "" if self.weight == 1 else f"{number_text(self.weight)}*"

    def __rmul__(self, weight: float) -> Self:
        return dataclasses.replace(self, weight=self.weight * weight)  # type: ignore[type-var]

    def __add__(self, other: Term | Group) -> Group:
        sides = (side.terms if isinstance(side, Group) and side.weight == 1 else (side,) for side in (self, other))
        return Group(tuple(term for side in sides for term in side))  # type: ignore[misc]


@dataclass(frozen=True)
class Term(_Weighted):
    """One channel's question. The field of plain text is the empty string."""

    field: str
    value: str | tuple[Example, ...]
    options: tuple[tuple[str, str], ...] = ()
    weight: float = 1.0

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    @property
    def examples(self) -> tuple[Example, ...]:
        return () if isinstance(self.value, str) else self.value

    def written(self, *, alone: bool, nested: bool, may_go_bare: bool = True) -> str:
        if self.field == PLAIN:
            is_bare = may_go_bare and self.weight == 1 and can_go_bare(self.text, alone=alone, nested=nested)
            return self.text if is_bare else f"{self._factor or '1*'}{quoted(self.text)}"
        options = ",".join(f"{name}={value}" for name, value in self.options)
        value = ",".join(map(str, self.examples)) or value_text(self.text)
        return f"{self._factor}{self.field}{f'[{options}]' if options else ''}:{value}"


@dataclass(frozen=True)
class Group(_Weighted):
    """Terms that run in parallel."""

    terms: tuple[Term | Group, ...]
    weight: float = 1.0

    def written(self, *, alone: bool, nested: bool, may_go_bare: bool = True) -> str:
        """All the bare words of a group are read as one term, and parentheses around nothing else as words."""
        bracketed, plain = nested or self.weight != 1, [one for one in self.terms if getattr(one, "field", 0) == PLAIN]
        bare = len(plain) == 1 and not (bracketed and len(self.terms) == 1)
        inside = " ".join(
            one.written(alone=False, nested=bracketed or isinstance(one, Group), may_go_bare=bare) for one in self.terms
        )
        return f"{self._factor}({inside})" if bracketed else inside


@dataclass(frozen=True)
class Stage(_Operators):
    """An operation with a query, or examples for feedback, or a count for `top`."""

    operation: str
    argument: Term | Group | tuple[Example, ...] | int
    within: float = DEFAULT_WITHIN

    def __str__(self) -> str:
        """As it reads after a bar."""
        return self.written(first=False, alone=False)

    def written(self, *, first: bool, alone: bool) -> str:
        argument = self.argument
        if isinstance(argument, int):
            return f"{self.operation} {argument}"
        if isinstance(argument, tuple):
            # Outside a field, a quote counts only at the start of a word.
            examples = list(map(str, argument))
            return f"{self.operation} {(', ' if any('"' in one for one in examples) else ',').join(examples)}"
        text = argument.written(alone=alone, nested=False)
        if self.operation == "then":
            text += f" within {number_text(self.within)}s"
        reads_as_an_operation = text.split(" ")[0].lower() in (*OPERATIONS, *MISTAKEN_OPERATIONS)
        implied = first or (self.operation == "avg" and not reads_as_an_operation)
        return text if implied else f"{self.operation} {text}"


@dataclass(frozen=True)
class Query(_Operators):
    """Stages in order. The first is always `new`."""

    stages: tuple[Stage, ...]

    def __str__(self) -> str:
        alone = len(self.stages) == 1
        return " | ".join(stage.written(first=at == 0, alone=alone) for at, stage in enumerate(self.stages))


def as_query(value: Term | Group | Stage | Query) -> Query:
    if isinstance(value, Query):
        return value
    return Query((value if isinstance(value, Stage) else Stage("new", value),))


def terms_of(node: object) -> Iterator[Term]:
    if isinstance(node, Term):
        yield node
    elif isinstance(node, Stage):
        yield from terms_of(node.argument)
    elif isinstance(node, Group | Query):
        for child in node.terms if isinstance(node, Group) else node.stages:
            yield from terms_of(child)


def rewritten(node: Term | Group, change: Callable[[Term], Term]) -> Term | Group:
    if isinstance(node, Term):
        return change(node)
    return dataclasses.replace(node, terms=tuple(rewritten(child, change) for child in node.terms))
