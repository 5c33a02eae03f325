"""Cuts a query into pieces. Whatever is not clearly syntax is a word."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

# What a field takes (text, examples or a name), or None if there is no such field.
type Fields = Callable[[str], str | None]

QUOTED = r'"(?:[^"]|"")*+"|“[^“”]*+”'
_QUOTE = re.compile(QUOTED)
_WEIGHT = re.compile(r"(\d{1,9}(?:\.\d{0,30})?|\.\d{1,30})\*", re.ASCII)
_FIELD = re.compile(r"([a-z]+)(?:\[([^\[\]\"]*)\])?:(?=\S)", re.ASCII | re.IGNORECASE)
_EXAMPLES = re.compile(rf"(?:{QUOTED})?[^\s,]*(?:,(?:{QUOTED})?[^\s,]*)*")
_BARE = re.compile(r"\S*")
_WORD = re.compile(r"[^\s)]+")


@dataclass
class Piece:
    """`text[start:end]` is the whole piece, weight included. A field's or quote's value begins at `value_at`."""

    kind: Literal["word", "quote", "field", "open", "close", "bar"]
    start: int
    end: int
    weight: float | None = None
    field: str = ""
    options: str = ""
    value_at: int = 0
    by_example: bool = False


def unquoted(text: str) -> str:
    if not _QUOTE.fullmatch(text):
        return text
    return text[1:-1].replace('""', '"') if text[0] == '"' else text[1:-1]


def lex(text: str, fields: Fields) -> list[Piece]:
    pieces: list[Piece] = []
    opened: list[int] = []
    last_field = -1
    while (at := pieces[-1].end if pieces else 0) < len(text):
        while at < len(text) and text[at].isspace():
            at += 1
        if at == len(text):
            break
        begins_word = at == 0 or text[at - 1].isspace() or (bool(opened) and opened[-1] == len(pieces) - 1)
        piece = _piece_at(text, at, len(opened), fields) if begins_word or text[at] == ")" else _word_at(text, at)
        if piece.kind == "open":
            opened.append(len(pieces))
            piece.kind = "word"  # until it proves to be closed, and to hold a field
        elif piece.kind == "field" or piece.weight is not None:
            last_field = len(pieces)
        elif piece.kind == "close":
            partner = opened.pop() if opened else None
            if partner is None or last_field < partner:
                piece.kind = "word"
            else:
                pieces[partner].kind = "open"
        elif piece.kind == "bar":
            opened.clear()
        pieces.append(piece)
    return pieces


def _word_at(text: str, at: int) -> Piece:
    word = _WORD.match(text, at)
    return Piece("word", at, word.end() if word else at + 1)


def _piece_at(text: str, start: int, depth: int, fields: Fields) -> Piece:
    if text[start] == ")":
        return Piece("close", start, start + 1)
    if text[start] == "|" and not text[start + 1 : start + 2].strip() and not text[start - 1 : start].strip():
        return Piece("bar", start, start + 1)
    weighted = _WEIGHT.match(text, start)
    weight, at = (float(weighted[1]), weighted.end()) if weighted else (None, start)
    if text[at : at + 1] == "(":
        return Piece("open", start, at + 1, weight)
    if quote := _QUOTE.match(text, at):
        return Piece("quote", start, quote.end(), weight, value_at=at)
    if (field := _FIELD.match(text, at)) and (takes := fields(name := field[1].lower())):
        pattern = _EXAMPLES if takes == "examples" else _QUOTE
        value = pattern.match(text, field.end()) or _BARE.match(text, field.end())
        assert value
        end, bare = value.end(), _QUOTE.sub("", value[0])
        # Closing parentheses that the value did not open belong to the groups around it.
        end -= min(depth, max(bare.count(")") - bare.count("("), 0), len(value[0]) - len(value[0].rstrip(")")))
        if end > field.end():
            return Piece("field", start, end, weight, name, field[2] or "", field.end(), takes == "examples")
    return _word_at(text, start)
