"""Commands that read recordings."""

import sys
from typing import Annotated, Literal

import typer
from typer import Argument, Option

import hybrid
from tui.commands.options import INDEXING, Format, OpenLibrary, with_library
from tui.output import emit, plural, say


@with_library(*INDEXING)
def index(
    library: OpenLibrary, paths: Annotated[list[str], Argument(metavar="PATH...")], output: Format = "table"
) -> None:
    """Add new and changed files, and fill in what was skipped before."""
    report = library.index(paths)
    states = (
        dict.fromkeys(report.indexed, "indexed")
        | dict.fromkeys(report.partial, "partial")
        | dict.fromkeys(report.failed, "failed")
    )
    causes = report.partial | report.failed
    for path, cause in sorted(causes.items()):
        say(f"{states[path]}: {path}: {cause}")
    emit(
        [{"path": path, "state": states[path], "cause": causes.get(path, "")} for path in sorted(states)],
        output,
        lambda: None,
    )
    counts = {
        "unchanged": report.unchanged - report.moved,
        "moved": report.moved,
        "partial": len(report.partial),
        "failed": len(report.failed),
    }
    say(
        ", ".join(
            [
                f"Indexed {plural(len(report.indexed), 'file')}",
                *(f"{count:,} {name}" for name, count in counts.items() if count > 0),
            ]
        )
        + "."
    )
    if not states and not report.unchanged:
        say("No video, audio, image or subtitle file was found there.")
    if causes:
        raise typer.Exit(1)


@with_library(*INDEXING)
def shots(library: OpenLibrary, file: str, output: Format = "table") -> None:
    """List a file's shots, whether or not it is indexed."""
    rows = [shot._asdict() for shot in library.shots(file)]
    emit(
        [{name: round(value, 6) if isinstance(value, float) else value for name, value in row.items()} for row in rows],
        output,
    )


@with_library(*INDEXING)
def transcript(
    library: OpenLibrary,
    file: str,
    output: Annotated[
        Literal["table", "json", "jsonl", "csv", "srt", "vtt"], Option("--format", "-f", help="How to print.")
    ] = "table",
) -> None:
    """Print a file's words with their times, whether or not it is indexed."""
    words = library.transcript(file)
    if output in ("srt", "vtt"):
        sys.stdout.write(hybrid.captions(words, output))
    else:
        emit(
            [word._asdict() for word in (hybrid.cues_of(words) if output == "table" else words)],
            output,
            columns=hybrid.Word._fields,
        )
    if not words:
        say("No words were found.")


@with_library()
def catalogue(library: OpenLibrary, table: Annotated[str, Argument(metavar="CSV")]) -> None:
    """Import per-file metadata for meta:, after: and before:.

    The table needs a `file` column. `title`, `source` and `date` replace the file's own; other columns are added.
    """
    count, unknown = library.import_catalogue(table)
    for name in unknown:
        say(f"No indexed file is called {name}.")
    say(f"Catalogued {plural(count, 'file')}.")
    if unknown:
        raise typer.Exit(1)


@with_library()
def correct(library: OpenLibrary, wrong: str, right: str) -> None:
    """Replace misheard words in every transcript, now and after re-indexing."""
    say(f"Corrected {plural(library.correct(wrong, right), 'place')}.")
