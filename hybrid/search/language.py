"""The query language, with the fields that there are."""

from hybrid.search.channels import CHANNELS, channel_named
from hybrid.syntax import lexer, parser
from hybrid.syntax.tree import Example, Query, Term


def _takes(field: str) -> str | None:
    return CHANNELS[field].takes if field in CHANNELS else None


def lex(text: str) -> list[lexer.Piece]:
    return lexer.lex(text, _takes)


def parse(text: str) -> Query:
    """Raises `QueryError`, which points at the mistake. Ordinary text is never one."""
    return parser.parse(text, _takes)


def term(field: str, *values: str | Example, **options: object) -> Term:
    """`term("said", "flood")`, or `term("looks", "a.jpg", "shot1_2", color=2)`. Values are never parsed."""
    settings = tuple((name.replace("_", "-"), str(value)) for name, value in options.items())
    if channel_named(field).takes == "examples":
        return Term(field, tuple(v if isinstance(v, Example) else Example(str(v)) for v in values), settings)
    return Term(field, " ".join(map(str, values)), settings)
