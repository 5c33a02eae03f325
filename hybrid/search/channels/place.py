"""Plain text that names places, as `shot3_7` and `talk.mp4@1:42-1:45` do, finds those and nothing else."""

import re
from typing import NamedTuple

import numpy as np

from hybrid.base.errors import QueryError
from hybrid.base.times import clock, parse_time
from hybrid.scoring.channel import Channel, Evidence, Span, no_evidence
from hybrid.scoring.examples import example_rows
from hybrid.scoring.snapshot import Snapshot
from hybrid.syntax.examples import parse_example
from hybrid.syntax.lexer import QUOTED, unquoted
from hybrid.syntax.tree import Example

_ITEM = re.compile(rf"(?:{QUOTED})?[^\s,]+")
_LIKE_A_PLACE = re.compile(r"shot\d+_\d+|.+\.\w{2,5}[\"”]?@[\d:.]+(?:-[\d:.]+)?")
_PLACE = Channel("place", "a shot or a range that was named", lambda scoring, term: no_evidence(scoring), label="")


class _Place(NamedTuple):
    """With no `span`, it is a whole shot."""

    rows: range
    span: Span | None = None


def named_places(snapshot: Snapshot, text: str) -> Evidence | None:
    """In the order in which they are named. None if the text is anything else."""
    if not re.search(r"@|_\d", text):
        return None
    # A name may hold spaces, so the whole text is tried first.
    items = [unquoted(text)] if _is_known(snapshot, unquoted(text)) else _ITEM.findall(text)
    if not items or not all(_is_known(snapshot, item) or _LIKE_A_PLACE.fullmatch(item) for item in items):
        return None
    found = [_place(snapshot, item) for item in items]
    score = np.zeros(snapshot.size, np.float32)
    for at, place in reversed(list(enumerate(found))):
        score[place.rows.start : place.rows.stop] = 1 - at * 1e-5

    def spans(row: int) -> list[Span]:
        return [place.span for place in found if place.span and row in place.rows]

    return Evidence(score, score > 0, score > 0, access="named", channel=_PLACE, spans=spans)


def _is_known(snapshot: Snapshot, text: str) -> bool:
    source, _, clip = text.rpartition("@")
    is_range = bool(source) and "@" not in source.rpartition(" ")[0] and None not in map(parse_time, clip.split("-", 1))
    return bool(is_range and snapshot.finder.find(unquoted(source))) or snapshot.row_of(text) is not None


def _place(snapshot: Snapshot, text: str) -> _Place:
    if (row := snapshot.row_of(text)) is not None:
        return _Place(range(row, row + 1))
    example = parse_example(text)
    source, start, end = unquoted(example.source), example.start, example.end or 0.0
    rows = example_rows(snapshot, Example(source, start, end))
    if rows is None or start is None:
        raise QueryError(f"{source} is not in this library; `hybrid index` adds it.", source)
    if not rows:
        whole = example_rows(snapshot, Example(source)) or range(1)
        raise QueryError(f"{source} ends at {clock(float(snapshot.end[whole[-1]]))}.", text)
    return _Place(rows, Span(start, end, start) if end > start else None)
