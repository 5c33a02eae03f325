"""Commands on the people whose faces are seen."""

from typing import Annotated

import typer
from typer import Argument, Option

import hybrid
from tui.commands.options import Format, OpenLibrary, with_library
from tui.output import emit, plural, say

app = typer.Typer(
    help="List, name, merge and split the people whose faces were found.", no_args_is_help=True, rich_markup_mode=None
)
Where = Annotated[str, Argument(metavar="SHOT", help="A shot, a photograph or a time, such as talk.mp4@1:20.")]
Several = Annotated[list[str], Argument(metavar="SHOT...")]
Pick = Annotated[int | None, Option(min=1, metavar="N", help="Which face, from the left, if there are several.")]


def _face_in(library: OpenLibrary, example: str, pick: int | None) -> hybrid.Face:
    faces = library.people.faces_in(example)
    if not faces:
        raise hybrid.UsageError(f"{example} shows no face that is large enough.")
    if len(faces) > 1 and not (pick and pick <= len(faces)):
        raise hybrid.UsageError(
            f"{example} shows {len(faces)} faces. Say which with --pick 1 to {len(faces)}, from the left."
        )
    return faces[min(pick or 1, len(faces)) - 1]


@app.command("list")
@with_library()
def listing(library: OpenLibrary, output: Format = "table") -> None:
    """List the groups of faces, each with the place of its clearest face."""
    paths = {file.id: file.path for file in library.files()}
    rows = [
        {"name": one.name, "faces": one.faces, "files": one.files, "shot": one.face.shot}
        | {"path": paths[one.face.file], "time": round(one.face.time, 3), "pick": one.face.pick}
        for one in library.people.all()
    ]
    emit(rows, output, columns=("name", "faces", "files", "shot", "path", "time", "pick"))
    if not rows:
        say("No faces were found.")


@app.command()
@with_library()
def name(library: OpenLibrary, shot: Where, name: str, pick: Pick = None) -> None:
    """Name the person in a shot, wherever they are seen. An empty name takes theirs away."""
    library.people.name(face := _face_in(library, shot, pick), name)
    say(f"{'Named' if name.strip() else 'Took the name from'} {plural(len(library.people.faces_of(face)), 'face')}.")


@app.command()
@with_library()
def merge(library: OpenLibrary, shots: Several, pick: Pick = None) -> None:
    """Say that the people in some shots are one."""
    library.people.merge(*(faces := [_face_in(library, shot, pick) for shot in shots]))
    say(f"The group has {plural(len(library.people.faces_of(faces[0])), 'face')}.")


@app.command()
@with_library()
def split(
    library: OpenLibrary,
    shots: Several,
    name: Annotated[str, Option(help="Who it really is.")] = "",
    pick: Pick = None,
) -> None:
    """Take the face in some shots out of its group."""
    chosen = [_face_in(library, shot, pick) for shot in shots]
    faces = {other for face in chosen for other in library.people.faces_of(face) if other.shot == face.shot}
    library.people.split(sorted(faces), name)
    say(f"Split off {plural(len(faces), 'face')}.")
