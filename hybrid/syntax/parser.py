"""From a query's text to its tree."""

import re

from hybrid.base import limits
from hybrid.base.errors import QueryError
from hybrid.base.times import parse_time
from hybrid.syntax.examples import parse_example
from hybrid.syntax.lexer import QUOTED, Fields, Piece, lex, unquoted
from hybrid.syntax.tree import (
    DEFAULT_WITHIN,
    FEEDBACK,
    MISTAKEN_OPERATIONS,
    OPERATIONS,
    PLAIN,
    Example,
    Group,
    Query,
    Stage,
    Term,
    terms_of,
)

_EXAMPLE = re.compile(rf"\s*(?:({QUOTED})(@[^\s,]*)?(?=[\s,]|$)|([^\s,]+))")
_OPTION = re.compile(r"\s*([\w-]+)\s*=\s*([^\s=]+)\s*")


def parse(text: str, fields: Fields) -> Query:
    """Raises `QueryError`, which points at the mistake. Ordinary text is never one."""
    if len(text) > limits.QUERY_CHARACTERS:
        raise QueryError(f"The query is longer than the limit of {limits.QUERY_CHARACTERS:,} characters.")
    try:
        sections: list[list[Piece]] = [[]]
        for piece in lex(text, fields):
            if piece.kind == "bar":
                sections.append([])
            else:
                sections[-1].append(piece)
        if not sections[0]:
            raise QueryError("There is nothing to search for.", text[:1], 0)
        first = Stage("new", _group(text, sections[0]))
        query = Query((first, *(_stage(text, pieces) for pieces in sections[1:] if pieces)))
        if len(query.stages) + len(list(terms_of(query))) > limits.QUERY_TERMS:
            raise QueryError(f"The query has more than the limit of {limits.QUERY_TERMS} terms and stages.")
    except QueryError as error:
        raise error.within(text) from None
    return query


def _mistake(message: str, text: str, pieces: list[Piece]) -> QueryError:
    return QueryError(message, text[pieces[0].start : pieces[-1].end], pieces[0].start)


def _stage(text: str, pieces: list[Piece]) -> Stage:
    head, *rest = pieces
    operation = text[head.start : head.end].lower()
    if operation in MISTAKEN_OPERATIONS and rest and rest[0].kind == "field":
        raise _mistake(f"{operation} is not an operation. Did you mean {MISTAKEN_OPERATIONS[operation]}?", text, [head])
    if operation not in OPERATIONS or (rest and rest[0].start == head.end):
        return Stage("avg", _group(text, pieces))
    argument = text[rest[0].start : rest[-1].end] if rest else ""
    if operation == "top":
        if not re.fullmatch(r"0*[1-9][0-9]{0,8}", argument):
            raise _mistake("top needs a number of shots, as in: top 200", text, rest or pieces)
        return Stage("top", int(argument))
    if not rest:
        wanted = "shot1_2,shot4_9" if operation in FEEDBACK else "concept:sky"
        raise _mistake(f"{operation} needs something after it, as in: {operation} {wanted}", text, pieces)
    if operation in FEEDBACK:
        return Stage(operation, _examples(argument, rest[0].start))
    within = DEFAULT_WITHIN
    marks = [n for n, piece in enumerate(rest) if text[piece.start : piece.end].lower() == "within"]
    if operation == "then" and marks:
        seconds = parse_time(text[rest[marks[-1]].end : rest[-1].end])
        if seconds is None or marks[-1] == 0:
            raise _mistake("then needs a query and a time, as in: then seen:map within 20s", text, rest[marks[-1] :])
        within, rest = seconds, rest[: marks[-1]]
    return Stage(operation, _group(text, rest), within)


def _group(text: str, pieces: list[Piece], weight: float = 1.0, depth: int = 0) -> Term | Group:
    if depth > limits.QUERY_NESTING:
        raise _mistake(f"Parentheses are nested past the limit of {limits.QUERY_NESTING}.", text, pieces[:1])
    terms: list[Term | Group] = []
    words, words_at, at = "", 0, 0
    while at < len(pieces):
        piece = pieces[at]
        own_weight = 1.0 if piece.weight is None else piece.weight
        if piece.kind == "open":
            close = _closing(pieces, at)
            terms.append(_group(text, pieces[at + 1 : close], own_weight, depth + 1))
            at = close
        elif piece.kind == "field":
            terms.append(_term(text, piece, own_weight))
        elif piece.kind == "quote" and piece.weight is not None:
            terms.append(Term(PLAIN, unquoted(text[piece.value_at : piece.end]), (), own_weight))
        else:
            words_at = words_at if words else len(terms)
            joined = at > 0 and pieces[at - 1].end == piece.start and pieces[at - 1].kind in ("word", "quote")
            words += ("" if joined or not words else " ") + text[piece.start : piece.end]
        at += 1
    # The comma in `said:"a b", seen:c` is not something to look for.
    if words and (not terms or any(map(str.isalnum, words))):
        terms.insert(words_at, Term(PLAIN, words))
    return terms[0] if len(terms) == 1 and weight == 1 else Group(tuple(terms), weight)


def _closing(pieces: list[Piece], opening: int) -> int:
    depth = 0
    for at in range(opening, len(pieces)):
        depth += (pieces[at].kind == "open") - (pieces[at].kind == "close")
        if depth == 0:
            return at
    return len(pieces)


def _term(text: str, piece: Piece, weight: float) -> Term:
    options = []
    for option in filter(str.strip, piece.options.split(",")):
        if not (match := _OPTION.fullmatch(option)):
            raise QueryError(
                "An option is a name and a value, as in: [min=0.7]", option, text.find(option, piece.start)
            )
        options.append((match[1].lower(), match[2]))
    value = text[piece.value_at : piece.end]
    return Term(
        piece.field, _examples(value, piece.value_at) if piece.by_example else unquoted(value), tuple(options), weight
    )


def _examples(text: str, offset: int) -> tuple[Example, ...]:
    examples = []
    for match in _EXAMPLE.finditer(text):
        try:
            example = parse_example(match[0].strip())
        except QueryError as error:
            error.start = offset + match.end() - len(error.culprit)
            raise
        if match[1] and example.source != match[1]:
            raise QueryError("A clip is a start and an end, as in: @1:20-1:35", match[2], offset + match.start(2))
        examples.append(Example(unquoted(example.source), example.start, example.end))
    if not examples:
        raise QueryError("An example is a shot id, an image or a clip.", text, offset)
    return tuple(examples)
