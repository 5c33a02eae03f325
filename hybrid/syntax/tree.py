"""A query as a tree of small immutable values. Operators only build the tree; `str` gives its text."""

import dataclasses
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

lazy from hybrid.syntax.printer import to_text

PLAIN = ""
COMBINING = ("avg", "all", "sum", "any", "rerank", "new", "only", "not", "then")
FEEDBACK = ("more", "less")
OPERATIONS = (*COMBINING, *FEEDBACK, "top")
DEFAULT_WITHIN = 20.0


@dataclass(frozen=True)
class Example:
    """A shot id or a file; with `start`, the part of a recording from then until `end`."""

    source: str
    start: float | None = None
    end: float | None = None


class _Operators:
    def __str__(self) -> str:
        return to_text(self)  # type: ignore[arg-type]

    def __or__(self, other: Term | Group | Stage) -> Query:
        stage = other if isinstance(other, Stage) else Stage("avg", other)
        return Query((*as_query(self).stages, stage))  # type: ignore[arg-type]


class _Weighted(_Operators):
    weight: float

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


@dataclass(frozen=True)
class Group(_Weighted):
    """Terms that run in parallel."""

    terms: tuple[Term | Group, ...]
    weight: float = 1.0


@dataclass(frozen=True)
class Stage(_Operators):
    """An operation with a query, or examples for feedback, or a count for `top`."""

    operation: str
    argument: Term | Group | tuple[Example, ...] | int
    within: float = DEFAULT_WITHIN


@dataclass(frozen=True)
class Query(_Operators):
    """Stages in order. The first is always `new`."""

    stages: tuple[Stage, ...]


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
