"""How a query's values are written, so that they are read back as they were."""

import re
from decimal import Decimal

from hybrid.syntax.lexer import QUOTED, lex


def can_go_bare(text: str, *, alone: bool, nested: bool) -> bool:
    """Whether plain text is read as itself, whatever fields there are. `alone` is with no other term in the query."""
    if not text or text != " ".join(text.split()):
        return False
    if not all(piece.kind in ("word", "quote") and piece.weight is None for piece in lex(text, lambda _: "text")):
        return False
    # An open quote or a parenthesis could pair up with one of another term.
    loose = re.sub(rf"(?<!\S)(?:{QUOTED})", "", text)
    return alone or (any(map(str.isalnum, text)) and not re.search('["“”()]' if nested else '["“”]', loose))


def value_text(text: str) -> str:
    return text if re.fullmatch(r'[^\s"“”(),@|]+', text) else quoted(text)


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def number_text(number: float) -> str:
    return format(Decimal(repr(number)).normalize(), "f")
