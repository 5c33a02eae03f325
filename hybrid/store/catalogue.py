"""Per-file metadata from a table."""

import datetime
import json
import re
from pathlib import Path

from hybrid.base.times import parse_day
from hybrid.formats.tables import Row, read_table
from hybrid.store.database import Database
from hybrid.store.files import read_files
from hybrid.store.finder import FileFinder

FILE_COLUMN = ("path", "filename", "video", "name", "recording", "clip")
_COLUMNS = {"file": FILE_COLUMN, "title": (), "source": (), "date": ("recorded", "recording date")}
_NUMERIC_DAY = re.compile(r"(\d\d?)([./-])(\d\d?)\2(\d{4})(?: .*)?", re.ASCII)
_WRITTEN_DAYS = ("%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y", "%d-%b-%Y", "%B %Y")


def import_catalogue(database: Database, path: Path) -> tuple[int, list[str]]:
    rows, finder = read_table(path, _COLUMNS, ["file"]), FileFinder(read_files(database))
    numeric = [match for row in rows if (match := _NUMERIC_DAY.fullmatch(row["date"]))]
    # One date that can be read only one way settles the order for the whole table.
    orders = {"day" for m in numeric if int(m[1]) > 12 or m[2] == "."} | {"month" for m in numeric if int(m[3]) > 12}
    entries, unknown = dict[int, dict[str, str]](), []
    for row in rows:
        cells = {name: cell for name, cell in row.cells.items() if name != "file" and cell}
        if row["date"]:
            cells["date"] = _day(row, orders)
        if (file := finder.find(row["file"], row.place)) is None:
            unknown.append(row["file"])
        else:
            entries[file.id] = entries.get(file.id, {}) | cells
    if not entries:
        return 0, unknown
    with database.transaction():
        database.write_many(
            "UPDATE files SET catalogue = json_patch(catalogue, ?) WHERE id = ?",
            [(json.dumps(cells), file) for file, cells in entries.items()],
        )
        database.changed()
    return len(entries), unknown


def _day(row: Row, orders: set[str]) -> str:
    text = row["date"]
    if match := _NUMERIC_DAY.fullmatch(text):
        if len(orders) != 1 and int(match[1]) != int(match[3]):
            raise row.mistake(f"the date {text} could be day first or month first; write it as year-month-day")
        day, month = (match[1], match[3]) if "day" in orders else (match[3], match[1])
        text = f"{match[4]}-{month}-{day}"
    if found := parse_day(text):
        return text if len(text) == 4 else found
    for layout in _WRITTEN_DAYS:
        try:
            return datetime.datetime.strptime(text, layout).date().isoformat()
        except ValueError:
            continue
    if re.fullmatch(r"\d{5}(?:[.,]\d+)?", text):
        raise row.mistake(f"the date {text} is a spreadsheet's count of days; format that column as dates")
    raise row.mistake(f"{row['date']!r} is not a date such as 2024-03-01")
