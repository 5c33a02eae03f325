"""From a tree to text that parses to the same tree."""

import contextlib
import re
from decimal import Decimal

from hybrid.base.errors import QueryError
from hybrid.syntax.parser import parse
from hybrid.syntax.tree import OPERATIONS, PLAIN, Example, Group, Query, Stage, Term, as_query, terms_of


def to_text(node: Term | Group | Stage | Query) -> str:
    """Plain text is left bare unless it could then be read as syntax, whatever fields there are."""
    # A stage on its own is printed as it reads after a bar.
    lead = (Stage("new", Term(PLAIN, "x")),) if isinstance(node, Stage) else ()
    query = Query(lead + as_query(node).stages)
    text = _query(query, bare=True)
    by_example = {term.field for term in terms_of(query) if term.examples}
    with contextlib.suppress(QueryError):
        if parse(text, lambda name: "examples" if name in by_example else "text") == query:
            return text.removeprefix("x | ") if lead else text
    text = _query(query, bare=False)
    return text.removeprefix('1*"x" | ') if lead else text


def _query(query: Query, *, bare: bool) -> str:
    return " | ".join(_stage(stage, first=at == 0, bare=bare) for at, stage in enumerate(query.stages))


def _stage(stage: Stage, *, first: bool, bare: bool) -> str:
    argument = stage.argument
    if isinstance(argument, int):
        return f"{stage.operation} {argument}"
    if isinstance(argument, tuple):
        # Outside a field, a quote counts only at the start of a word.
        return f"{stage.operation} {_examples(argument, ',' if bare else ', ')}"
    text = _node(argument, outermost=True, bare=bare)
    if stage.operation == "then":
        text += f" within {_number(stage.within)}s"
    implied = first or (stage.operation == "avg" and text.split(" ")[0].lower() not in OPERATIONS)
    return text if implied else f"{stage.operation} {text}"


def _node(node: Term | Group, *, outermost: bool = False, bare: bool) -> str:
    weight = "" if node.weight == 1 else f"{_number(node.weight)}*"
    if isinstance(node, Group):
        inside = " ".join(_node(child, bare=bare) for child in node.terms)
        return inside if outermost and not weight else f"{weight}({inside})"
    if node.field == PLAIN:
        return node.text if bare and not weight else f"{weight or '1*'}{_quoted(node.text)}"
    options = ",".join(f"{name}={value}" for name, value in node.options)
    value = _examples(node.examples) if node.examples else _value(node.text)
    return f"{weight}{node.field}{f'[{options}]' if options else ''}:{value}"


def _examples(examples: tuple[Example, ...], separator: str = ",") -> str:
    def clip(example: Example) -> str:
        times = dict.fromkeys(time for time in (example.start, example.end) if time is not None)
        return "@" + "-".join(map(_number, times)) if times else ""

    return separator.join(_value(example.source) + clip(example) for example in examples)


def _value(text: str) -> str:
    return text if re.fullmatch(r'[^\s"“”(),@|]+', text) else _quoted(text)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _number(number: float) -> str:
    return format(Decimal(repr(number)).normalize(), "f")
