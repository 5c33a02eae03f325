"""Commands on the sounds that can be asked for."""

from typing import Annotated

import typer
from typer import Argument

from tui.commands.options import Format, OpenLibrary, with_library
from tui.output import emit, plural, say

app = typer.Typer(
    help="List the sounds that sound: knows, and teach new ones.", no_args_is_help=True, rich_markup_mode=None
)


@app.command("list")
@with_library()
def listing(library: OpenLibrary, output: Format = "table") -> None:
    """List the sounds, each with its other names."""
    emit(
        [{"sound": name, "also": also} for name, also in library.sounds.all().items()],
        output,
        columns=("sound", "also"),
    )


@app.command()
@with_library()
def teach(
    library: OpenLibrary,
    name: str,
    examples: Annotated[
        list[str], Argument(metavar="EXAMPLE...", help="Ranges such as talk.mp4@1:20-1:22, shots or files.")
    ],
) -> None:
    """Teach a sound from a few places in the library where it is heard."""
    library.sounds.teach(name, examples)
    say(f"Taught {name} from {plural(len(examples), 'example')}.")


@app.command()
@with_library()
def forget(library: OpenLibrary, name: str) -> None:
    """Forget a sound that was taught."""
    library.sounds.forget(name)
    say(f"Forgot {name}.")
