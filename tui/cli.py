"""The `hybrid` command: its subcommands, and how their failures reach the user."""

import gc
import os
import sys
from typing import Annotated

import typer

import hybrid
from tui.commands import baskets, concepts, evaluating, exporting, indexing, people, searching, sounds, speakers, upkeep
from tui.output import say, show_error

app = typer.Typer(
    help="Find the moment in your recordings by what is said, what is seen, or both.\n\n"
    "hybrid [PATH]... opens the search screen, and indexes the paths in the background.",
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for command in (
    searching.search,
    indexing.index,
    indexing.shots,
    indexing.transcript,
    exporting.export,
    indexing.catalogue,
    indexing.correct,
    indexing.corrections,
):
    app.command()(command)
_GROUPS = {"basket": baskets, "concepts": concepts, "people": people, "speakers": speakers, "sounds": sounds}
for name, module in _GROUPS.items():
    app.add_typer(module.app, name=name)
app.command()(concepts.clusters)
app.command()(evaluating.run)
app.command("eval")(evaluating.evaluate)
for command in (
    evaluating.compare,
    evaluating.fuse,
    evaluating.pool,
    upkeep.status,
    upkeep.check,
    upkeep.backup,
    upkeep.remove,
    upkeep.erase,
    upkeep.models,
    upkeep.doctor,
    searching.screen,
):
    app.command()(command)

COMMANDS = (*_GROUPS, *(info.name or getattr(info.callback, "__name__", "") for info in app.registered_commands))
_OWN_OPTIONS = ("-h", "--help", "--version", "--install-completion", "--show-completion")


@app.callback(invoke_without_command=True)
def _root(version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    if version:
        print(f"hybrid {hybrid.__version__}")
        raise typer.Exit


def _routed(arguments: list[str]) -> list[str]:
    """Anything but a command opens the screen. `--library` may also come before the command."""
    lead = 2 if arguments[:1] == ["--library"] else int(arguments[:1] != [] and arguments[0].startswith("--library="))
    first = arguments[lead] if len(arguments) > lead else ""
    if first in COMMANDS:
        after = lead + 1 + (first in _GROUPS and not "".join(arguments[lead + 1 : lead + 2]).startswith("-"))
        return [*arguments[lead:after], *arguments[:lead], *arguments[after:]]
    if first in _OWN_OPTIONS or "_HYBRID_COMPLETE" in os.environ:
        return arguments[lead:]
    if first and not first.startswith("-") and not os.path.exists(first):
        hint = hybrid.suggestion(first, COMMANDS)
        raise hybrid.UsageError(
            f"{first} is neither a command nor a path.{hint if 'mean' in hint else ' See hybrid --help.'}"
        )
    return ["screen", *arguments] if sys.stdout.isatty() else ["--help"]


def main() -> None:
    # Imports and large libraries make many lasting objects, which the collector would look through again and again.
    gc.set_threshold(100_000)
    # Textual reads this as it is imported. At its usual 60, a key waits up to 17 ms to be drawn.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    for stream in (sys.stdout, sys.stderr):
        # A file's name need not be valid text, and a pipe on Windows need not be UTF-8.
        stream.reconfigure(encoding="utf-8", errors="surrogateescape")  # type: ignore[union-attr]
    try:
        app(_routed(sys.argv[1:]), prog_name="hybrid")
    except hybrid.HybridError as error:
        show_error(error)
        sys.exit(2 if isinstance(error, hybrid.UsageError) else 1)
    except OSError as error:
        say(f"hybrid: {error}")
        sys.exit(1)
    except Exception as error:
        say(f"hybrid: this is {hybrid.BugError.of(error).logged()}")
        sys.exit(1)
