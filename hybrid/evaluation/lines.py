"""TREC's line formats, also as a spreadsheet saves them."""

import re
from collections.abc import Iterator
from pathlib import Path
from unicodedata import normalize

from hybrid.base.errors import UsageError
from hybrid.formats.tables import column_key, split_line

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|\.\d+)(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)
_TOPIC_HEADINGS = ("topic", "topicid", "qid", "query", "queryid", "num", "number", "id")
_SHOT_HEADINGS = frozenset({"shot", "shotid", "docno", "docid"})


def number(text: str) -> float | None:
    return float(text.replace(",", ".").replace("−", "-")) if _NUMBER.fullmatch(text.replace("−", "-")) else None


def topic_id(text: str) -> str:
    """An id as it was before a spreadsheet made `1.0` of it, or a wide keyboard `１`."""
    return text if text.isascii() and text.isalnum() else re.sub(r"^(\d+)[.,]0+$", r"\1", normalize("NFKC", text))


def is_heading(cell: str) -> bool:
    return column_key(cell) in _TOPIC_HEADINGS


def records(text: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and cells. Comments, empty rows, and a header with all above it are left out."""
    rows = [
        (at, cells)
        for at, line in enumerate(text.split("\n"), 1)
        if (cells := _cells(line)) and not cells[0].startswith("#")
    ]
    for at, cells in rows[:10]:
        names = list(map(column_key, cells))
        if (
            any(map(is_heading, cells))
            and {*names} & _SHOT_HEADINGS
            and not (is_heading(cells[0]) and {*names[2:3]} & _SHOT_HEADINGS)
        ):
            raise mistake(path, at, "the columns must be in TREC's order: the topic first, and the shot third")
    header = next((at for at, (_, cells) in enumerate(rows[:10]) if is_heading(cells[0]) and len(cells) > 2), -1)
    return iter(rows[header + 1 :])


def _cells(line: str) -> list[str]:
    if not any(mark in line for mark in '",;'):
        return line.split()
    _, cells = split_line(line.strip().replace("\t", " "), ";, ", _begins_with_ids)
    return [cell for cell in map(str.strip, cells) if cell not in ("", "sep=")]


def _begins_with_ids(cells: list[str]) -> bool:
    """Under the wrong separator, a topic or a shot holds a space or ends with the right one."""
    return not any(re.search(r"\s|[,;]$", cell.strip()) for cell in cells[:3])


def mistake(path: Path, line: int, cause: str) -> UsageError:
    return UsageError(f"{path}, line {line}: {cause}")
