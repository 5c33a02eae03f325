"""Options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, Literal

from typer import Option

import hybrid
from tui.meter import Meter

# An alias is not evaluated when a signature is read, so `--help` does not import the library.
type OpenLibrary = hybrid.Library
Format = Annotated[Literal["table", "json", "jsonl", "csv"], Option("--format", "-f", help="How to print.")]
Force = Annotated[bool, Option("--force", help="Replace a file that exists.")]
Exact = Annotated[bool, Option("--exact", help="Compare with everything, at full precision. This is slower.")]
Merge = Annotated[bool, Option("--merge/--no-merge", help="List the stretches that matched, or whole shots.")]
PerFile = Annotated[int | None, Option(min=1, metavar="N", help="At most this many hits from one file.")]
LibraryPath = Annotated[
    str | None,
    Option(
        "--library",
        metavar="DIR",
        help="The library's folder. By default $HYBRID_LIBRARY, or one in your data folder.",
        parser=lambda text: str(hybrid.given_path(text)),
    ),
]

INDEXING = tuple(name for name in hybrid.OPTIONS if name != "player")

Command = Callable[..., None]


def _flag(name: str) -> Any:
    option = hybrid.OPTIONS[name]
    kind = str if option.kind is tuple else option.kind
    return Annotated[kind | None, Option(f"--{option.flag}", metavar=option.metavar, help=option.help)]


def with_library(*settings: str) -> Callable[[Command], Command]:
    """Open the library for a command that takes it first, and give that `--library` and the named settings."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def opened(library: str | None = None, **given: Any) -> None:
            options, meter = {name: given.pop(name) for name in settings}, Meter()
            try:
                with hybrid.Library(library, progress=meter, **options) as open_library:
                    command(open_library, **given)
            finally:
                meter.clear()

        added: dict[str, Any] = {name: _flag(name) for name in settings} | {"library": LibraryPath}
        own = list(inspect.signature(command).parameters.values())[1:]
        extra = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
            for name, kind in added.items()
        ]
        opened.__signature__ = inspect.Signature(own + extra)  # type: ignore[attr-defined]
        opened.__annotations__ = {parameter.name: parameter.annotation for parameter in own + extra}
        return opened

    return decorate
