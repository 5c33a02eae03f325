"""Commands that look after a library and the machine."""

import os
import sys
from typing import Annotated

import typer
from typer import Argument, Option

import hybrid
from tui.commands.options import Force, Format, OpenLibrary, with_library
from tui.output import emit, plural, readable_status, say, show_facts
lazy from tui.widgets.picture import picture_kind

_MODEL_SETTINGS = [name for name in hybrid.OPTIONS if name.endswith("_model")]


def _state(file: hybrid.File) -> str:
    return "offline" if file.offline else "partial" if file.problems else "provisional" if file.provisional else "ok"


@with_library()
def status(
    library: OpenLibrary,
    files: Annotated[bool, Option("--files", help="List each file.")] = False,
    output: Format = "table",
) -> None:
    """Show what the library holds."""
    if not files:
        facts = library.status()
        emit([facts], output, lambda: show_facts(readable_status(facts)))
        return
    rows = [
        {"id": file.id, "path": file.path, "state": _state(file)}
        | {name: getattr(file.info, name) for name in ("kind", "format", "duration")}
        | {name: getattr(file, name) for name in ("size", "shots", "words", "language", "transcript")}
        | {name: file.metadata.get(name, "") for name in ("title", "source", "date")}
        | {"cause": "; ".join(file.problems), "parts": " ".join(file.parts), "notes": "; ".join(file.notes)}
        for file in library.files()
    ]
    rows += [
        dict.fromkeys(rows[0] if rows else ()) | {"path": path, "state": "failed", "cause": cause}
        for path, cause in library.failures().items()
    ]
    brief = ("id", "path", "state", "duration", "shots", "words", "language", "transcript", "parts", "cause")
    emit([{name: row.get(name) for name in brief} for row in rows] if output == "table" else rows, output)


@with_library()
def check(library: OpenLibrary, output: Format = "table") -> None:
    """Verify the library, and rebuild damaged indexes from it."""
    problems = library.check()
    emit(problems, output)
    if not problems:
        say("Nothing is wrong with the library.")
    if not all(problem["repaired"] for problem in problems):
        raise typer.Exit(1)


@with_library()
def remove(
    library: OpenLibrary,
    patterns: Annotated[list[str] | None, Argument(metavar="[PATH|GLOB]...")] = None,
    offline: Annotated[bool, Option("--offline", help="Forget every file that is offline.")] = False,
    replaced: Annotated[bool, Option("--replaced", help="Forget the earlier cuts of edited files.")] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask, even if labels or other work would go.")] = False,
) -> None:
    """Forget files. The recordings themselves are not touched."""
    if not (patterns or offline or replaced):
        raise hybrid.UsageError("Name the files to forget, or give --offline or --replaced.")
    removal = library.plan_removal(patterns or [], offline=offline, replaced=replaced)
    for path in removal.unreadable:
        say(f"Kept {path}: its folder cannot be read, so it may still be there.")
    if patterns and not (removal.files or removal.other_copies or removal.failures or removal.folders):
        raise hybrid.HybridError("No indexed file matches.")
    if removal.work and not yes:
        warning = f"{removal.work} would be lost."
        if not sys.stdin.isatty():
            raise hybrid.HybridError(f"{warning} Nothing was removed; add --yes to go ahead.")
        typer.confirm(f"{warning} Go ahead?", abort=True, err=True)
    library.remove(removal)
    say(f"Forgot {plural(len(removal.files), 'file')}{f', with {removal.work}' if removal.work else ''}.")
    if removal.other_copies:
        say(f"Forgot {plural(len(removal.other_copies), 'place')} of files that stay, since they have another copy.")


@with_library()
def backup(library: OpenLibrary, file: str, force: Force = False) -> None:
    """Write the whole library to one file, safely even while it is in use.

    To restore it, close every hybrid and copy the file to library.sqlite in the library's folder.
    """
    library.backup(file, force=force)
    say(f"Backed up to {file}.")


@with_library()
def erase(library: OpenLibrary, parts: Annotated[str, Argument(help="Any of faces,speakers,sounds.")]) -> None:
    """Switch faces, speakers or sounds off, and remove what they found from the library for good.

    Names that people gave are kept. Backups that were made before still hold what was erased.
    """
    say(f"Erased {parts} from {plural(library.erase(parts), 'file')}.")


@with_library(*_MODEL_SETTINGS, "device", "language", "skip")
def models(
    library: OpenLibrary,
    only_list: Annotated[bool, Option("--list", help="Only list which models are ready.")] = False,
    output: Format = "table",
) -> None:
    """Fetch and prepare the models now, so that nothing later needs the network.

    For a machine that is never online, copy the cache folder that `hybrid doctor` names, or give models as folders.
    """
    if not only_list:
        hybrid.fetch_models(library, library.progress)
    emit(hybrid.model_states(library), output)


@with_library("device")
def doctor(library: OpenLibrary, output: Format = "table") -> None:
    """Report the devices, models, player and terminal."""
    facts = {
        "version": hybrid.__version__,
        "library": str(library.path),
        "settings": str(hybrid.settings_path()),
    } | hybrid.machine_facts(library.settings)
    for model in hybrid.model_states(library):
        facts[f"model for {model['job']}"] = (
            f"{model['model']} ({'ready' if model['ready'] else 'fetched when first needed'})"
        )
    facts["player"] = (
        hybrid.player_name(library.settings.player) or "none, or no display: moments play as frames in the terminal"
    )
    facts["pictures"] = "unknown, as this is not a terminal"
    if sys.stdout.isatty():
        facts["pictures"] = f"{picture_kind()} ({os.environ.get('TERM', 'no TERM')})"
    emit([facts], output, lambda: show_facts(facts))
