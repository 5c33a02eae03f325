"""Commands for the lexicon, labels, detectors and themes."""

import sys
from typing import Annotated, Literal

import typer
from typer import Argument, Option

import hybrid
from tui.commands.options import Force, Format, OpenLibrary, with_library
from tui.output import emit, plural, say
lazy from tui.app import run_app

app = typer.Typer(
    help="List, add and teach concepts: the things that concept: can find.", rich_markup_mode=None, no_args_is_help=True
)
Names = Annotated[list[str], Argument(metavar="NAME...")]
Target = Annotated[str, Option("-o", "--output", metavar="FILE")]


@app.command("list")
@with_library()
def list_concepts(
    library: OpenLibrary,
    own: Annotated[bool, Option("--taught", help="Only those with labels or a detector.")] = False,
    output: Format = "table",
) -> None:
    """List the concepts, with their labels and detectors."""
    emit(
        [row for row in library.concepts.all() if not own or row["positives"] or row["detector"] != "zero-shot"], output
    )


@app.command()
@with_library()
def add(
    library: OpenLibrary,
    name: str,
    description: Annotated[str, Argument(help="What it looks like, in words. By default, its name.")] = "",
    parent: Annotated[
        str | None, Option(help="The broader concept that it belongs to, or else event, scene or object.")
    ] = None,
) -> None:
    """Add a concept by describing it. It works at once on the whole library."""
    say(f"Added. Search for it with concept:{library.concepts.add(name, description, parent)}")


@app.command()
@with_library()
def remove(library: OpenLibrary, names: Names) -> None:
    """Remove concepts from the library. Their labels are kept."""
    for name in names:
        library.concepts.remove(name)


@app.command()
@with_library()
def label(
    library: OpenLibrary,
    name: str,
    shots: Annotated[list[str], Argument(metavar="SHOT...")],
    absent: Annotated[bool, Option("--absent", help="The shots do not show it.")] = False,
    clear: Annotated[bool, Option("--clear", help="Take their labels back.")] = False,
) -> None:
    """Say that shots show a concept, or do not."""
    library.concepts.label(
        name, [shot for text in shots for shot in text.split(",") if shot], None if clear else not absent
    )


@app.command()
@with_library()
def propose(
    library: OpenLibrary,
    name: str,
    limit: Annotated[int, Option("-n", "--limit", min=1)] = 10,
    order: Annotated[
        Literal["mixed", "likely", "unsure"],
        Option(help="Offer shots that probably show it, those that hybrid is least sure of, or both."),
    ] = "mixed",
    output: Format = "table",
) -> None:
    """List the shots most worth labelling next."""
    hits = library.concepts.proposals(name, limit, order)
    emit([{field: getattr(hit, field) for field in ("shot", "path", "start", "end", "score")} for hit in hits], output)


@app.command()
@with_library()
def annotate(library: OpenLibrary, name: str) -> None:
    """Open the screen for labelling shots with a concept."""
    library.concepts.labels(name)
    run_app(library, [], annotate=name)


@app.command()
@with_library()
def train(
    library: OpenLibrary,
    names: Annotated[
        list[str] | None, Argument(metavar="[NAME]...", help="By default, every concept that has labels.")
    ] = None,
    method: Annotated[
        Literal["linear", "gmm", "svm", "model-svm", "zero-shot"], Option(help="The kind of detector.")
    ] = "linear",
    fusion: Annotated[
        Literal["sum", "max", "product"],
        Option(help="How the gmm detector combines its scores for colour, texture and so on."),
    ] = "sum",
    merge: Annotated[
        Literal["max", "product"], Option(help="How the scores of a frame's regions are combined.")
    ] = "max",
    regions: Annotated[
        bool | None,
        Option(
            "--regions/--no-regions", help="Also look at parts of each frame. By default, only if a label has a box."
        ),
    ] = None,
    leave_one_out: Annotated[
        bool,
        Option("--leave-one-out", help="Score each labelled file with a detector trained only on the other files."),
    ] = False,
    output: Format = "table",
) -> None:
    """Train detectors on their labels."""
    names, rows = names or [row["name"] for row in library.concepts.all() if row["positives"]], []
    if not names:
        raise hybrid.UsageError("No concept has labels yet. Give some with: hybrid concepts label NAME SHOT...")
    for name in names:
        library.progress(hybrid.Progress("Training", names.index(name), len(names), detail=name))
        try:
            facts = library.concepts.train(
                name, method, fusion=fusion, merge=merge, regions=regions, leave_one_out=leave_one_out
            )
            rows.append({key: facts.get(key) for key in ("name", "method", "positives", "negatives", "validity")})
        except hybrid.UsageError as error:
            if len(names) == 1:
                raise
            say(str(error))
    library.progress(hybrid.Progress("Training", 1, 1))
    emit(rows, output)
    if len(rows) < len(names):
        raise typer.Exit(1)


@app.command("export-labels")
@with_library()
def export_labels(library: OpenLibrary, name: Annotated[str | None, Argument()] = None) -> None:
    """Print labels as CSV."""
    sys.stdout.write(library.concepts.labels_csv(name))


@app.command("import-labels")
@with_library()
def import_labels(library: OpenLibrary, table: Annotated[str, Argument(metavar="CSV")]) -> None:
    """Read labels from a table with `concept`, and `shot` or `file`."""
    say(f"Imported {plural(library.concepts.import_labels(table), 'label')}.")


@app.command("export")
@with_library()
def export_detectors(library: OpenLibrary, names: Names, target: Target, force: Force = False) -> None:
    """Write concepts with their detectors, for another library."""
    library.concepts.export_detectors(names, target, force=force)


@app.command("import")
@with_library()
def import_detectors(library: OpenLibrary, file: str) -> None:
    """Read concepts that another library exported."""
    say(f"Imported {', '.join(library.concepts.import_detectors(file))}.")


@with_library()
def clusters(
    library: OpenLibrary,
    count: Annotated[int | None, Option("-k", "--count", min=1, help="How many themes.")] = None,
    space: Annotated[Literal["embedding", "models", "low-level"] | None, Option(help="What makes shots alike.")] = None,
    again: Annotated[bool, Option("--again", help="Start over, which changes the themes' numbers.")] = False,
    picture: Annotated[str | None, Option("--map", metavar="IMAGE", help="Also save a map of them.")] = None,
    force: Force = False,
    output: Format = "table",
) -> None:
    """Find the collection's themes. Each is then a query term, cluster:N."""
    found = library.concepts.clusters(count, space, again=again)
    emit(
        [
            {
                "cluster": one.number,
                "shots": one.shots,
                "concepts": one.concepts,
                "examples": [hit.shot for hit in one.examples[:3]],
            }
            for one in found
        ],
        output,
    )
    if picture is not None:
        library.concepts.save_map(picture, force=force)
