"""Tables as spreadsheets save them, and as they can safely open them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hybrid.base.errors import UsageError
from hybrid.base.times import parse_time
from hybrid.formats.textfiles import read_text

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_LONGEST_LINE = 100_000  # the csv module refuses a cell of over 131,072 characters


@dataclass(frozen=True)
class Row:
    """A table's row by column name. Columns that were asked for go by the name they were asked by."""

    cells: dict[str, str]
    path: Path
    line: int

    @property
    def place(self) -> str:
        return f"{self.path}, line {self.line}"

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def mistake(self, cause: str) -> UsageError:
        return UsageError(f"{self.place}: {cause}")

    def time(self, column: str) -> float:
        if (seconds := parse_time(unicodedata.normalize("NFKC", self[column]))) is None:
            raise self.mistake(f"{column} is {self[column]!r}, not a time such as 80.5 or 1:20.5")
        return seconds

    def frame(self, column: str) -> int:
        """A whole number, so that any mark inside it can only set thousands apart."""
        text = unicodedata.normalize("NFKC", self[column])
        if re.fullmatch(r"[1-9]\d{0,2}[.,]000", text, re.ASCII):
            raise self.mistake(f"{column} is {text!r}, which can be read in two ways; write it with digits alone")
        if re.fullmatch(r"[1-9]\d{0,2}([., '’]\d{3})+", text, re.ASCII):
            text = re.sub(r"\D", "", text)
        if (frame := parse_time(text)) is None or frame % 1:
            raise self.mistake(f"{column} is {self[column]!r}, not a frame's number")
        return int(frame)


def column_key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def split_line(
    line: str, separators: str, fits: Callable[[list[str]], object] = lambda cells: True
) -> tuple[str, list[str]]:
    """A line's separator and its cells: the one that gives the most cells, of those whose cells `fits` accepts.

    Among equals, the earliest of `separators`. A run of spaces counts as one.
    """
    quoting: Any = csv.QUOTE_NONE if line.count('"') % 2 else csv.QUOTE_MINIMAL

    def cells_by(separator: str) -> list[str]:
        return next(csv.reader([line[:_LONGEST_LINE]], delimiter=separator, skipinitialspace=True, quoting=quoting), [])

    readings = ((separator, cells_by(separator)) for separator in separators)
    return max(readings, key=lambda reading: (bool(reading[1] and fits(reading[1])), len(reading[1])))


def read_table(path: Path, columns: Mapping[str, Sequence[str]], required: Iterable[str]) -> list[Row]:
    """Rows under the first line that names the `required` columns; `columns` gives their other names."""
    required = list(required)
    rows = find_table(read_text(path), path, columns, required)
    if rows is None:
        raise UsageError(f"{path}: no header line names the columns {', '.join(required)}")
    return rows


def find_table(
    text: str, path: Path, columns: Mapping[str, Sequence[str]], required: Sequence[str]
) -> list[Row] | None:
    """Like `read_table`, but None where there is no such header. The header shows the separator."""
    known = {column_key(alias): name for name, aliases in columns.items() for alias in (name, *aliases)}
    lines = text.split("\n")
    for number, line in enumerate(lines[:30]):
        separator, header = split_line(line, ",;\t|")
        names: list[str] = []
        for cell in header:
            name = known.get(column_key(cell))
            names.append(name if name and name not in names else cell.strip())
        if set(required) <= set(names):
            return _rows(lines, number, separator, names, path)
    return None


def _rows(lines: list[str], header: int, separator: str, names: list[str], path: Path) -> list[Row]:
    body = io.StringIO("\n".join(lines[header + 1 :]))
    reader = csv.reader(body, delimiter=separator, skipinitialspace=separator != "\t")
    rows = []
    try:
        for cells in reader:
            cells = [_from_spreadsheet(cell.strip()) for cell in cells]
            named = {name: cell for name, cell in zip(names, cells, strict=False) if name}
            row = Row(named, path, header + 1 + reader.line_num)
            if any(cells[len(names) :]):
                raise row.mistake(f"more cells than the header has; quote a cell that holds {separator!r}")
            if any(cells):
                rows.append(row)
    except csv.Error as error:
        raise UsageError(f"{path}, line {header + 1 + reader.line_num}: {error}") from None
    return rows


def for_spreadsheet(cell: object) -> object:
    """A cell that a spreadsheet will not run as a formula. Reading a table takes the guard off again."""
    return "'" + cell if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _from_spreadsheet(cell: str) -> str:
    guarded = cell.startswith("'") and _FORMULA.match(cell)
    return unicodedata.normalize("NFC", cell[1:] if guarded else cell)


def csv_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(for_spreadsheet, row) for row in [header, *rows])
    return text.getvalue()
