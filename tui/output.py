"""Data on stdout, in the format asked for, and messages on stderr."""

import json
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

lazy from rich import box
lazy from rich.cells import cell_len
lazy from rich.console import Console
lazy from rich.table import Table
lazy from rich.text import Text

import hybrid

Row = Mapping[str, Any]
COUNTED = 200  # matches; to count them, each has to be worked out
_SNIPPET_LETTERS = 200
_TIMES = ("start", "end", "time", "keyframe", "duration", "transition_start", "transition_end")
_LONGEST_RICH_TABLE = 400  # rows; a longer table is printed plainly, since Rich measures every cell
# Control characters. Tabs and newlines are left, since a quoted cell holds them and they hide nothing.
_CONTROLS = "\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069"


def say(message: str) -> None:
    print(hybrid.printable(message), file=sys.stderr)


def show_error(error: hybrid.HybridError) -> None:
    say(f"hybrid: {error}")
    if isinstance(error, hybrid.QueryError) and error.start is not None:
        first = max(error.start - 50, 0)
        say("  " + error.query[first : error.start + 60])
        say("  " + " " * cell_len(error.query[first : error.start]) + "^" * min(max(cell_len(error.culprit), 1), 60))


def console() -> Console:
    return Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 160)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('ch') else 's'}"


def file_name(path: str) -> str:
    return hybrid.printable(os.path.basename(path))


def marked_snippet(hit: hybrid.Hit, style: str = "bold yellow") -> Text:
    text = Text(hybrid.printable(hit.snippet))
    for start, end in hit.marks:
        text.stylize(style, start, end)
    if len(text) > _SNIPPET_LETTERS:
        lead = hit.marks[0][0] - _SNIPPET_LETTERS // 3 if hit.marks else 0
        first = hit.snippet.find(" ", lead) + 1 if lead > 0 else 0
        text = Text("…" * bool(first)) + text[first:]
        text.truncate(_SNIPPET_LETTERS, overflow="ellipsis")
    return text


def found_by(hit: hybrid.Hit) -> str:
    """What had a real part in finding a hit, the strongest first, in plain words."""
    parts = sorted(hit.channels.items(), key=lambda part: -part[1])
    known = {name: channel.label for name, channel in hybrid.CHANNELS.items()} | {"name": "file name"}
    labels = ", ".join(
        dict.fromkeys(known[name] for name, score in parts if score >= 0.5 * parts[0][1] and name in known)
    )
    return f"heard as “{hit.heard}”" if hit.heard else labels


def caveats(hit: hybrid.Hit) -> list[str]:
    return ["offline"] * hit.offline + ["provisional"] * hit.provisional


def match_count(count: int) -> str:
    return f"{COUNTED}+" if count == COUNTED + 1 else f"{count:,}"


def span(start: float, end: float) -> str:
    return f"{hybrid.clock(start)}–{hybrid.clock(end)}" if end else "still"


def _code(found: re.Match[str]) -> str:
    return f"\\u{ord(found[0]):04x}"


def _json(value: object, indent: int | None = None) -> str:
    # JSON escapes the C0 controls itself, but not the other control characters.
    return re.sub(f"[{_CONTROLS}\ud800-\udfff]", _code, json.dumps(value, ensure_ascii=False, indent=indent))


def write_data(text: str) -> None:
    """Print a format that has no escapes of its own, such as CSV.

    A pipe often ends in a terminal too, so controls are spelt out there as well. They are spelt as JSON does, so that
    names that differ stay different, and a program can get them back.
    """
    shown, count = re.subn(f"[{_CONTROLS}]", _code, text)
    sys.stdout.write(shown)
    if count:
        say(f"Wrote {plural(count, 'control character')} as text, such as \\u001b. JSON keeps every name exact.")


def cell(name: str, value: object) -> str:
    if isinstance(value, bool) or value is None:
        return {True: "yes", False: "no", None: ""}[value]
    if isinstance(value, float):
        return hybrid.clock(value, 2) if name in _TIMES else f"{value:.4f}"
    return hybrid.printable(", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value))


def emit(rows: Sequence[Row], kind: str, table: Callable[[], None] | None = None, columns: Sequence[str] = ()) -> None:
    """`table` draws a view for people, where the plain one will not do. `columns` head an empty CSV."""
    if kind == "json":
        print(_json(list(rows), 2))
    elif kind == "jsonl":
        sys.stdout.writelines(_json(row) + "\n" for row in rows)
    elif kind == "csv":
        names = list(dict.fromkeys([*columns, *(name for row in rows for name in row)]))
        lines = (
            [_json(value) if isinstance(value, dict | list | tuple) else value for value in map(row.get, names)]
            for row in rows
        )
        write_data(hybrid.csv_text(names, lines) if names else "")
    elif kind in ("markdown", "latex"):
        sys.stdout.write(hybrid.evaluation.table_text(rows, kind))
    elif table:
        table()
    elif rows:
        show_table([{name: cell(name, value) for name, value in row.items()} for row in rows])


def show_table(rows: Sequence[Mapping[str, str | Text]], title: str = "", line_after: int = 0) -> None:
    """Numbers are set to the right. Only columns of prose are wrapped."""
    names = list(rows[0])
    numeric = {name for name in names if all(re.fullmatch(r"[-+\d.,:–]*|still", str(row[name])) for row in rows)}
    if len(rows) > _LONGEST_RICH_TABLE:
        widths = {name: max(len(name), *(len(str(row[name])) for row in rows)) for name in names}
        for at, row in enumerate([dict(zip(names, names, strict=True)), *rows]):
            if at - 1 == line_after > 0:
                print("─" * min(sum(widths.values()), 80))
            print(
                "  ".join(f"{row[name]!s:{'>' if name in numeric else '<'}{widths[name]}}" for name in names).rstrip()
            )
        return

    table = Table(
        title=title or None,
        title_justify="left",
        title_style="bold",
        box=box.HORIZONTALS,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
    )
    for name in names:
        short = max(len(str(row[name])) for row in rows) <= 14
        table.add_column(
            Text(hybrid.printable(name)), justify="right" if name in numeric else "left", no_wrap=short, overflow="fold"
        )
    for number, row in enumerate(rows, 1):
        table.add_row(*row.values(), end_section=number == line_after)
    console().print(table)


def show_facts(facts: Mapping[str, object]) -> None:
    width = max(map(len, facts))
    for name, value in facts.items():
        print(f"{name.replace('_', ' '):<{width}}  {cell(name, value)}")


def readable_status(facts: Mapping[str, Any]) -> dict[str, str]:
    """A library's status for people, without what is zero."""
    shown = {**facts, "duration": hybrid.clock(facts["duration"]), "bytes": size(facts["bytes"])}
    return {
        name.replace("bytes", "on disk").replace("_", " "): f"{value:,}" if isinstance(value, int) else str(value)
        for name, value in shown.items()
        if value or name == "files"
    }


def holdings_in_words(entries: Sequence[hybrid.Entry]) -> str:
    """How many recordings there are and how long, and how many of them can be searched."""
    seconds, states = sum(entry.duration for entry in entries), Counter(entry.state for entry in entries)
    length = (
        f"{seconds / 3600:,.1f} hours"
        if seconds >= 3600
        else f"{seconds / 60:.0f} min"
        if seconds >= 60
        else f"{seconds:.0f} s"
    )
    searchable = sum(entry.file is not None for entry in entries)
    parts = [f"{searchable:,} can be searched" * (searchable < len(entries))]
    parts += [f"{count:,} {state}" for state, count in states.items() if state != "ready"]
    return " ".join(
        f"{part}." for part in (f"{plural(len(entries), 'file')}, {length}", ", ".join(filter(None, parts))) if part
    )


def size(count: float) -> str:
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{count / 1e6:.1f} MB"
