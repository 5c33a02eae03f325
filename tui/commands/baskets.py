"""Commands for the baskets in which moments are kept."""

from dataclasses import replace
from typing import Annotated

import typer
from typer import Argument, Option

import hybrid
from tui.commands.choosing import Limit, chosen_hits
from tui.commands.options import Format, Merge, OpenLibrary, PerFile, with_library
from tui.output import cell, emit, file_name, plural, say, show_table

app = typer.Typer(help="List, fill and arrange baskets of moments.", no_args_is_help=True, rich_markup_mode=None)
Name = Annotated[str, Argument(metavar="BASKET")]
Numbers = Annotated[
    list[int], Argument(metavar="NUMBER...", help="The moments' numbers, as `hybrid basket list BASKET` shows them.")
]
_FIELDS = ("number", "path", "start", "end", "time", "words", "note")


def _numbered(library: OpenLibrary, name: str, numbers: list[int]) -> list[hybrid.Clip]:
    moments = library.baskets.moments(name, with_words=False)
    if wrong := [number for number in numbers if not 1 <= number <= len(moments)]:
        raise hybrid.UsageError(f"{name} has {plural(len(moments), 'moment')}, so none is number {wrong[0]}.")
    return [moments[number - 1] for number in dict.fromkeys(numbers)]


@app.command("list")
@with_library()
def list_baskets(
    library: OpenLibrary, name: Annotated[str | None, Argument(metavar="[BASKET]")] = None, output: Format = "table"
) -> None:
    """List the baskets, or the moments in one."""
    if name is None:
        in_use, counts = library.baskets.in_use, library.baskets.names()
        emit([{"basket": own, "moments": count, "in_use": own == in_use} for own, count in counts.items()], output)
        return
    rows = [
        dict(zip(_FIELDS, (number, one.path, one.start, one.end, one.time, one.snippet, one.note), strict=True))
        for number, one in enumerate(library.baskets.moments(name), 1)
    ]
    shown = [
        {"number": str(row["number"]), "file": file_name(str(row["path"]))}
        | {field: cell(field, row[field]) for field in ("start", "end", "words", "note")}
        for row in rows
    ]
    emit(rows, output, lambda: show_table(shown) if rows else say(f"{name} is empty."), _FIELDS)


@app.command()
@with_library()
def add(
    library: OpenLibrary,
    name: Name,
    query: Annotated[list[str], Argument(metavar="QUERY", help="A search, a shot id, or FILE@START-END.")],
    note: Annotated[str, Option(metavar="TEXT", help="A note on each, which timelines show as a marker.")] = "",
    limit: Limit = None,
    merge: Merge = True,
    per_file: PerFile = None,
) -> None:
    """Put a query's matches in a basket, which is made if it is new."""
    if not (hits := chosen_hits(library.query(" ".join(query), merge=merge, per_file=per_file), limit)):
        raise hybrid.HybridError("No hits, so nothing was added.")
    added = library.baskets.add([replace(hybrid.Clip.of(hit), note=note) for hit in hits], name)
    say(f"Added {plural(added, 'moment')} to {name}." + f" It had {len(hits) - added} already." * (added < len(hits)))


@app.command("note")
@with_library()
def set_note(library: OpenLibrary, name: Name, number: int, text: str) -> None:
    """Write a moment's note. An empty text takes it away."""
    [clip] = _numbered(library, name, [number])
    library.baskets.change(clip, replace(clip, note=text), name)


@app.command()
@with_library()
def order(library: OpenLibrary, name: Name, numbers: Numbers) -> None:
    """Put these moments first, in this order."""
    first = _numbered(library, name, numbers)
    rest = [clip for clip in library.baskets.moments(name, with_words=False) if clip not in first]
    library.baskets.arrange(first + rest, name)


@app.command()
@with_library()
def move(
    library: OpenLibrary, name: Name, numbers: Numbers, to: Annotated[str, Option("--to", metavar="BASKET")]
) -> None:
    """Move moments to another basket."""
    library.baskets.move(_numbered(library, name, numbers), to, name)


@app.command()
@with_library()
def remove(library: OpenLibrary, name: Name, numbers: Numbers) -> None:
    """Take moments out."""
    library.baskets.remove(_numbered(library, name, numbers), name)


@app.command()
@with_library()
def rename(library: OpenLibrary, name: Name, new_name: str) -> None:
    """Give a basket another name."""
    library.baskets.rename(name, new_name)


@app.command()
@with_library()
def delete(library: OpenLibrary, name: Name) -> None:
    """Delete a basket with its moments."""
    library.baskets.delete(name)
    say(f"Deleted {name}. `hybrid basket undo` brings it back.")


@app.command()
@with_library()
def undo(library: OpenLibrary) -> None:
    """Take back the latest change to any basket."""
    if not library.baskets.undo():
        raise hybrid.HybridError("There is nothing to undo.")
