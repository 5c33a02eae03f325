"""Commands that run a query."""

from typing import Annotated, Literal

from typer import Argument, Option
lazy from rich.text import Text

import hybrid
from tui.commands.options import INDEXING, Exact, Format, Merge, OpenLibrary, PerFile, with_library
from tui.output import (
    COUNTED,
    caveats,
    emit,
    file_name,
    found_by,
    marked_snippet,
    match_count,
    plural,
    say,
    show_table,
    span,
)
lazy from tui.app import run_app

HIT_FIELDS = (
    "rank",
    "shot",
    "path",
    "start",
    "end",
    "time",
    "score",
    "channels",
    "snippet",
    "match",
    "offline",
    "meta",
    "heard",
    "provisional",
)
Words = Annotated[
    list[str], Argument(metavar="QUERY", help="Plain words, or fields such as said:, seen:, like: and stages after |.")
]


@with_library()
def search(
    library: OpenLibrary,
    words: Words,
    limit: Annotated[
        int | None, Option("-n", "--limit", min=1, help="How many hits: 20, or all for filters alone.")
    ] = None,
    explain: Annotated[bool, Option("--explain", help="Show what each stage did, and why each hit was found.")] = False,
    exact: Exact = False,
    merge: Merge = True,
    group: Annotated[Literal["shot", "file"], Option(help="Rank shots, or whole files by their best shot.")] = "shot",
    per_file: PerFile = None,
    output: Format = "table",
) -> None:
    """Find moments."""
    results = library.query(
        " ".join(words), exact=exact, merge=merge, per_file=1 if group == "file" else per_file, depth=limit or 20
    )
    hits = results.hits(limit or (20 if results.is_ranked else None))
    if explain:
        for number, stage in enumerate(results.stages, 1):
            reads = ", ".join(
                f"{name} by {access}" if access != "no data" else f"{name} has no data"
                for name, access in stage.access.items()
            )
            say(
                f"{number}. {stage.stage}: {plural(stage.count, 'shot')} in {1000 * stage.seconds:.1f} ms"
                + (reads and f" ({reads})")
            )
    if results.readings:
        say(f"Read as: {'; '.join(results.readings)}. Words in quotation marks are taken as they are.")
    for note in results.notes:
        say(note)
    if not hits:
        say(
            "No hits."
            if library.files()
            else f"The library at {library.path} is empty. Add recordings with: hybrid index FOLDER"
        )
    elif not results.matches:
        say("No good match. These are the nearest:")
    elif output == "table" and results.is_ranked:
        count = results.count_matches(COUNTED)
        rest = " Those under the line do not match, but come nearest." * (not hits[-1].match)
        say(f"{match_count(count)} {'match' if count == 1 else 'matches'}.{rest}")
    fields = (*HIT_FIELDS, "reasons") if explain else HIT_FIELDS
    rows = [
        {name: round(value, 6) if isinstance(value := getattr(hit, name), float) else value for name in fields}
        for hit in hits
    ]
    emit(
        rows,
        output,
        lambda: _show_hits(hits, explain, any(term.field == "meta" for term in hybrid.terms_of(results.query))),
        fields,
    )


def _show_hits(hits: list[hybrid.Hit], explain: bool, all_metadata: bool) -> None:
    rows: list[dict[str, str | Text]] = []
    for hit in hits:
        name, faint = (
            Text(file_name(hit.path) + "".join(f" ({one})" for one in caveats(hit))),
            "" if hit.match else "dim",
        )
        if about := " · ".join(
            value for key, value in hit.meta.items() if all_metadata or key not in ("date", "source")
        ):
            name.append(f"\n{hybrid.printable(about)[:80]}", "dim")
        parts = sorted(hit.channels.items(), key=lambda part: -part[1])
        found = (
            "\n".join(f"{channel} {score:.2f} {hit.reasons.get(channel, '')[:60]}" for channel, score in parts)
            if explain
            else found_by(hit)
        )
        rows.append(
            {
                "shot": hybrid.printable(hit.shot),
                "file": name,
                "range": span(hit.start, hit.end),
                "at": hybrid.clock(hit.time) if hit.end else "",
                "score": Text(f"{hit.score:.2f}", faint or "green"),
                "by": Text("\n".join(map(hybrid.printable, found.split("\n"))), "cyan"),
                "words": marked_snippet(hit),
            }
        )
    if rows:
        filled = [name for name in rows[0] if any(str(row[name]) for row in rows)]
        show_table([{name: row[name] for name in filled} for row in rows], line_after=sum(hit.match for hit in hits))


@with_library(*INDEXING)
def screen(library: OpenLibrary, paths: Annotated[list[str] | None, Argument(metavar="[PATH]...")] = None) -> None:
    """Open the search screen; the same as hybrid [PATH]..."""
    run_app(library, [str(hybrid.given_path(path)) for path in paths or ()])
