"""Decides how each stage will run, and finds a query's mistakes before any of it does."""

from dataclasses import dataclass, replace

from hybrid.base.errors import QueryError, suggestion
from hybrid.scoring.channel import number
from hybrid.search.channels import channel_named
from hybrid.search.stages import STAGES, Scope
from hybrid.syntax.tree import Group, Query, Stage, Term, terms_of

_LEADERS = 1000


@dataclass(frozen=True)
class Step:
    """`scope` says which shots the stage must score. A `depth` allows a graph to find only the best.

    With `only_leaders`, what is far down its list is never looked at.
    """

    stage: Stage
    scope: Scope
    depth: int | None = None
    only_leaders: bool = False


def plan(query: Query, depth: int | None, *, exact: bool) -> list[Step]:
    """`depth` is how many shots the caller will look at, if it knows."""
    for term in terms_of(query):
        _check(term)
    steps, query = [], _with_speakers_beside_words(query)
    for at, stage in enumerate(query.stages):
        if stage.operation not in STAGES:
            raise QueryError(f"There is no stage {stage.operation!r}.{suggestion(stage.operation, list(STAGES))}")
        if exact or STAGES[stage.operation].scope == "library":
            following = query.stages[at + 1 : at + 2]
            needed = depth if not following else following[0].argument if following[0].operation == "top" else None
            # Any later stage may lift a shot from far down, so the graph serves only where the list is cut next.
            alone = stage.argument if stage.operation == "new" and isinstance(stage.argument, Term) else None
            is_cut = bool(alone) and not exact and (not following or isinstance(needed, int))
            has_graph = is_cut and alone and channel_named(alone.field).has_graph
            is_short = not isinstance(needed, int) or needed <= _LEADERS
            steps.append(
                Step(stage, "library", needed if has_graph and isinstance(needed, int) else None, is_cut and is_short)
            )
        else:
            steps.append(Step(stage, STAGES[stage.operation].scope))
    return steps


def _with_speakers_beside_words(query: Query) -> Query:
    """Where stages only narrow, a speaker in one of them holds for the words of all."""
    if any(stage.operation not in ("avg", "all", "only", "rerank", "top") for stage in query.stages[1:]):
        return query
    arguments = [stage.argument for stage in query.stages]
    speakers = [one for one in arguments if isinstance(one, Term) and channel_named(one.field).narrows_words]
    return Query(
        tuple(
            replace(stage, argument=Group((*speakers, replace(one, weight=1)), one.weight))
            if speakers and isinstance(one, Term | Group) and not is_filter(one)
            else stage
            for stage, one in zip(query.stages, arguments, strict=True)
        )
    )


def filters_first(group: Group) -> tuple[list[Term | Group], list[Term | Group]]:
    """A group's filters, which narrow the candidates, and its terms that score them."""
    filters = [node for node in group.terms if is_filter(node)]
    return filters, [node for node in group.terms if not is_filter(node)]


def is_filter(node: Term | Group) -> bool:
    return all(channel_named(term.field).is_filter for term in terms_of(node))


def _check(term: Term) -> None:
    channel = channel_named(term.field)
    number(term, "min", 0.5, most=1)
    if not 0 <= term.weight < float("inf"):
        raise QueryError("A weight cannot be negative.")
    if (channel.takes == "examples") != bool(term.examples):
        raise QueryError(f"{term.field}: takes {'examples' if channel.takes == 'examples' else 'text'}.")
    for name, _ in term.options:
        if channel.options is not None and name not in (valid := ("min", *channel.options)):
            raise QueryError(f"{term.field}: has no option {name}.{suggestion(name, valid)}", name)
