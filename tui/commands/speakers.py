"""Commands on who speaks."""

from typing import Annotated

import typer
from typer import Argument, Option

import hybrid
from tui.commands.options import Format, OpenLibrary, with_library
from tui.output import emit, file_name, say

app = typer.Typer(help="List and name the speakers of recordings.", no_args_is_help=True, rich_markup_mode=None)


def _file(library: OpenLibrary, name: str) -> hybrid.File:
    if (file := library.file_named(name)) is None:
        raise hybrid.UsageError(f"No indexed file is called {name}.")
    return file


@app.command("list")
@with_library()
def listing(library: OpenLibrary, file: Annotated[str | None, Argument()] = None, output: Format = "table") -> None:
    """List who speaks in one recording, or in each."""
    rows = [
        {"path": one.path, "speaker": speaker.speaker, "words": speaker.words, "time": speaker.time}
        for one in ([_file(library, file)] if file else library.files())
        for speaker in library.speakers.of(one.id)
    ]
    emit(rows, output, columns=("path", "speaker", "words", "time"))
    if not rows:
        say(
            "No speakers are known."
            + " `hybrid index --with speakers` tells voices apart." * (not library.switches()["speakers"])
        )


@app.command()
@with_library()
def name(
    library: OpenLibrary,
    file: str,
    speaker: str,
    name: str,
    everywhere: Annotated[bool, Option("--everywhere", help="Name the same voice in other recordings too.")] = False,
) -> None:
    """Name a speaker of one recording, and list where the same voice seems to be. An empty name takes it back."""
    number = _file(library, file).id
    library.speakers.name(number, speaker, name)
    say(f"{speaker} is now {name}." if name.strip() else f"Took back the name {speaker}.")
    for other in library.speakers.same_voice(number, " ".join(name.split())):
        place = f"{other.speaker} in {file_name(library.file(other.file).path)} (from {hybrid.clock(other.time)})"
        if everywhere:
            library.speakers.name(other.file, other.speaker, name)
        say(f"{place} is now {name}." if everywhere else f"{place} may be the same voice; --everywhere names that too.")
