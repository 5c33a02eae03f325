"""`file:`, `meta:`, `after:` and `before:`, which keep or drop whole files."""

from collections.abc import Callable

import numpy as np

from hybrid.base.errors import QueryError
from hybrid.base.globs import glob_matcher
from hybrid.base.times import parse_day
from hybrid.language.scripts import folded
from hybrid.scoring.channel import Channel, Evidence, Scoring
from hybrid.store.files import File
from hybrid.syntax.tree import Term

Test = Callable[[File], bool]


def _file(text: str) -> Test:
    matches = glob_matcher(text)
    return lambda file: any(map(matches, file.paths))


def _meta(text: str) -> Test:
    """`meta:nasa` looks in every column, and `meta:source=nasa` in one."""
    column, _, value = folded(text).partition("=")

    def test(file: File) -> bool:
        cells = {folded(name): folded(cell) for name, cell in file.metadata.items()}
        return (
            value in cells[column]
            if value and column in cells
            else any(folded(text) in cell for cell in cells.values())
        )

    return test


def _first_day(text: str) -> str:
    if (day := parse_day(text)) is None:
        raise QueryError("A date is a year, a month or a day, as in 2024, 2024-03 or 2024-03-01.", text)
    return day


def _after(text: str) -> Test:
    day = _first_day(text)
    return lambda file: (parse_day(file.metadata.get("date", "")) or "") >= day


def _before(text: str) -> Test:
    day = _first_day(text)
    return lambda file: (parse_day(file.metadata.get("date", "")) or "9999") < day


def _filter(name: str, summary: str, make: Callable[[str], Test]) -> Channel:
    def score(scoring: Scoring, term: Term) -> Evidence:
        test = make(term.text)
        kept = scoring.snapshot.mask_of([file.id for file in scoring.snapshot.files if test(file)])
        return Evidence(kept.astype(np.float32), kept, kept, access="catalogue")

    return Channel(name, summary, score, takes="name", is_filter=True)


FILTERS = (
    _filter("file", "a file's name or path, with * and ?", _file),
    _filter("meta", "a title, source or catalogue entry", _meta),
    _filter("after", "recorded on or after a date", _after),
    _filter("before", "recorded before a date", _before),
)
