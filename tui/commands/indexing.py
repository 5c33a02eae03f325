"""Commands that read recordings."""

import sys
from contextlib import closing
from functools import partial
from typing import Annotated, Literal

import typer
from typer import Argument, Option

import hybrid
from tui.commands.options import INDEXING, Format, OpenLibrary, with_library
from tui.output import emit, plural, say


@with_library(*INDEXING)
def index(
    library: OpenLibrary,
    paths: Annotated[
        list[str] | None,
        Argument(metavar="[PATH]...", help="Folders and files. By default, all that you have indexed before."),
    ] = None,
    exclude: Annotated[
        list[str] | None, Option(metavar="GLOB", help="Pass over these files and folders, now and in later runs.")
    ] = None,
    no_exclude: Annotated[bool, Option("--no-exclude", help="Forget the --exclude patterns of earlier runs.")] = False,
    again: Annotated[str, Option(metavar="PARTS", help="Do these parts again, such as speech or ocr.")] = "",
    quick: Annotated[bool, Option("--quick", help="Stop after a first look: names, subtitles, a few frames.")] = False,
    with_: Annotated[
        str, Option("--with", metavar="PARTS", help="Also find any of faces,speakers,sounds, now and in later runs.")
    ] = "",
    watch: Annotated[bool, Option("--watch", help="Keep running, and index files as they arrive or change.")] = False,
    output: Format = "table",
) -> None:
    """Add new and changed files, and fill in what is missing."""
    if exclude and no_exclude:
        raise hybrid.UsageError("Give --exclude or --no-exclude, not both.")
    first_run = partial(
        library.index,
        paths or None,
        exclude=[] if no_exclude else exclude or None,
        again=again,
        quick=quick,
        with_=with_,
    )
    if not watch:
        if not _tell_of(first_run(), output):
            raise typer.Exit(1)
        if quick:
            say("That was a first look, so hits are provisional. `hybrid index` does the rest.")
        return
    with closing(library.watch(paths or None)) as changes:
        _tell_of(first_run(), output)
        say("Watching for new and changed files. Press Ctrl+C to stop.")
        for changed in changes:
            if (
                (report := library.index(paths or None, only=changed, quick=quick)).indexed
                or report.failed
                or report.moved
            ):
                _tell_of(report, output)


def _tell_of(report: hybrid.IndexReport, output: str) -> bool:
    """Returns whether every file was read whole."""
    states = (
        dict.fromkeys(report.indexed, "indexed")
        | dict.fromkeys(report.partial, "partial")
        | dict.fromkeys(report.failed, "failed")
    )
    causes = report.partial | report.failed
    for path, cause in sorted(causes.items()):
        say(f"{states[path]}: {path}: {cause}")
    for path, note in sorted(report.notes.items()):
        say(f"note: {path}: {note}")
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
    _say_what_was_left_out(report)
    if not states and not report.unchanged:
        say("No video, audio, image or subtitle file was found there.")
    sys.stdout.flush()
    return not causes


def _say_what_was_left_out(report: hybrid.IndexReport) -> None:
    if kinds := sorted(report.passed_over.items(), key=lambda kind: (-kind[1], kind[0])):
        listed = [f"{count:,} {extension or 'with no extension'}" for extension, count in kinds]
        say(f"Passed over {plural(sum(report.passed_over.values()), 'other file')}: {_first_few(listed, 12)}.")
    if report.skipped:
        say(f"Passed over, being excluded, a recycle bin or a cache: {_first_few(report.skipped, 5)}.")


def _first_few(items: list[str], most: int) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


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
        Literal["table", "json", "jsonl", "csv", "txt", "srt", "vtt"], Option("--format", "-f", help="How to print.")
    ] = "table",
) -> None:
    """Print a file's words with their times, whether or not it is indexed."""
    reading = library.reading(file, library.settings.audio_track)
    words = reading.words
    if output == "txt":
        sys.stdout.write(str(reading))
    elif output == "table":
        shown = hybrid.Word._fields[: 3 + any(word.speaker for word in words)]
        emit([dict(zip(shown, cue, strict=False)) for cue in hybrid.cues_of(words)], output)
    elif output in ("srt", "vtt"):
        sys.stdout.write(hybrid.captions(words, output))
    else:
        emit([word._asdict() for word in words], output, columns=hybrid.Word._fields)
    if not words:
        say("No words were found.")


@with_library()
def catalogue(library: OpenLibrary, table: Annotated[str, Argument(metavar="CSV")]) -> None:
    """Import titles, dates and other details of files, for meta:, after: and before:.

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
    """Replace misheard words in every transcript, now and in files that are indexed later.

    Words typed in lower case match in any case. With a capital, they match only as typed.
    """
    places = library.correct(wrong, right)
    say(f"Corrected {plural(places, 'place')}." + ("" if places else " The correction is kept for later files."))


@with_library()
def corrections(
    library: OpenLibrary,
    undo: Annotated[list[int] | None, Option(metavar="ID", help="Take this correction back.")] = None,
    output: Format = "table",
) -> None:
    """List the corrections, or undo some."""
    for number in undo or ():
        library.undo_correction(number)
        say(f"Undid correction {number}.")
    if not undo:
        paths, columns = {file.id: file.path for file in library.files()}, ("id", "wrong", "right", "places", "time")
        rows = [
            {name: getattr(one, name) for name in columns} | {"file": paths.get(one.file or 0, "")}
            for one in library.corrections()
        ]
        emit(rows, output, columns=(*columns, "file"))
        if not rows:
            say("There are no corrections.")
