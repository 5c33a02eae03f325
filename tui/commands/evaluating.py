"""Commands for TREC-style experiments."""

import json
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Annotated, Any, Literal

from typer import Argument, Option

import hybrid
from hybrid import evaluation
from tui.commands.options import Exact, Force, LibraryPath, OpenLibrary, with_library
from tui.meter import Meter
from tui.output import cell, emit, plural, say, write_data
lazy from tui.charts import show_comparison

Runs = Annotated[list[str], Argument(metavar="RUN...")]
Measures = Annotated[
    list[str] | None,
    Option("-m", "--measure", help="A measure, as trec_eval or ir-measures names it. May be repeated."),
]
Limit = Annotated[int, Option("-n", "--limit", min=1, help="How many shots to list for each topic.")]
KeepExamples = Annotated[
    bool, Option("--keep-examples", help="Rank and score the shots that a topic gives as examples, like any others.")
]
Topics = Annotated[
    str | None, Option("--topics", metavar="FILE", help="The runs' topics, so that their example shots are not scored.")
]
Tables = Literal["table", "json", "jsonl", "csv", "markdown", "latex"]


@with_library()
def run(
    library: OpenLibrary,
    topics: str,
    method: Annotated[
        Literal["asr", "cbr", "mbr", "visual", "hybrid"] | None, Option(help="How to answer each topic (hybrid).")
    ] = None,
    query: Annotated[
        str | None, Option(metavar="TEMPLATE", help="Your own method: any query with {text}, {examples} or {id} in it.")
    ] = None,
    tag: Annotated[str | None, Option(help="The run's name.")] = None,
    limit: Limit = 1000,
    feedback: Annotated[
        str | None, Option(metavar="QRELS", help="Simulate a searcher who gives feedback from these judgements.")
    ] = None,
    rounds: Annotated[int, Option(min=1, help="Rounds of feedback, each on 20 new shots.")] = 1,
    unseen: Annotated[
        bool, Option("--unseen", help="Leave the shots that the searcher judged out of the run.")
    ] = False,
    record: Annotated[
        str | None, Option(metavar="FILE", help="Write the queries, models, lexicon and settings here, as JSON.")
    ] = None,
    keep_examples: KeepExamples = False,
    exact: Exact = False,
    force: Force = False,
) -> None:
    """Answer a topic file, and print a TREC run."""
    if method and query:
        raise hybrid.UsageError("Give --method or --query, not both.")
    needs, how, seen = evaluation.read_topics(topics), query or method or "hybrid", dict[str, list[str]]()
    judgements = evaluation.read_judgements(feedback, library) if feedback is not None else None
    answer = partial(evaluation.run_topics, library, needs, how, depth=limit, exact=exact, keep_examples=keep_examples)
    result = answer(name=tag, feedback=judgements, rounds=rounds, seen=seen)
    for note in result.notes:
        say(note)
    if result.examples:
        count = plural(sum(map(len, result.examples.values())), "example shot")
        advice = "keep the record beside the run" if record else "give `hybrid eval` the topics with --topics"
        say(f"Left out {count}. To leave them out of the scores too, {advice}.")
    if not result.rankings:
        raise hybrid.HybridError("No topic could be answered.")
    if judgements:
        for name, one in (
            ("before", answer()),
            ("after", result),
        ):
            rest, left = evaluation.unseen_only(one, judgements, seen)
            on_unseen = (
                f"{evaluation.evaluate(left, rest, ['map']).overall['map']:.4f}"
                if left.relevance.keys() & rest.rankings.keys()
                else "none left"
            )
            on_all = evaluation.evaluate(judgements, one, ["map"]).overall["map"]
            say(f"map {name} feedback: {on_all:.4f}; on unseen shots: {on_unseen}")
        result = result.without(seen) if unseen else result
    if record is not None:
        facts: dict[str, Any] = {"version": hybrid.__version__, "method": how, "depth": limit, "exact": exact}
        facts |= {"rounds": rounds if feedback else 0, "library": library.status(), **result.record()}
        inputs = chain(filter(None, (topics, feedback)), library.media_paths())
        with hybrid.new_file(record, force=force, spare=inputs) as draft:
            draft.write_text(json.dumps(facts, indent=2))
    write_data(result.text())


def _saved_runs(paths: Sequence[str], topics: str | None, library: str | None) -> list[evaluation.Run]:
    runs = list(map(evaluation.read_run, paths))
    if topics is not None:
        with hybrid.Library(library) as opened:
            examples = evaluation.example_shots(opened, evaluation.read_topics(topics))
        if not examples:
            say(f"No example in {topics} is a shot of this library, so all shots are scored.")
        for one in runs:
            one.examples = examples
    return runs


def evaluate(
    qrels: str,
    runs: Runs,
    topics: Topics = None,
    measures: Measures = None,
    by_topic: Annotated[bool, Option("-q", "--by-topic", help="Also print each topic's scores.")] = False,
    level: Annotated[int, Option("-l", "--level", min=1, help="The lowest grade that counts as relevant.")] = 1,
    complete: Annotated[
        bool, Option("--complete/--only-answered", "-c", help="Score a judged topic that the run lacks as 0.")
    ] = True,
    boundaries: Annotated[
        bool, Option("--boundaries", help="Score shot boundaries: a reference table, then `hybrid shots` output.")
    ] = False,
    fps: Annotated[float | None, Option(min=0.001, help="The frame rate, for --boundaries.")] = None,
    output: Annotated[
        Literal[Tables, "trec"], Option("--format", "-f", help="How to print; trec is trec_eval's layout.")
    ] = "table",
    library: LibraryPath = None,
) -> None:
    """Score runs against judgements."""
    if boundaries:
        emit(
            [
                {"run": os.path.basename(path)} | row
                for path in runs
                for row in evaluation.score_boundaries(qrels, path, fps)
            ],
            output,
        )
        return
    judgements = evaluation.read_judgements(qrels, lambda: hybrid.Library(library))
    rows: list[dict[str, Any]] = []
    notes: list[str] = []
    for path, one in zip(runs, _saved_runs(runs, topics, library), strict=True):
        scored = evaluation.evaluate(judgements, one, measures or (), level=level, complete=complete)
        notes += one.notes + scored.notes
        name = path if any(row["run"] == one.name for row in rows) else one.name
        rows += [
            {
                "run": name,
                "topic": topic,
                "measure": measure,
                "value": int(value) if measure.startswith("num_") else value,
            }
            for topic, values in [*(scored.by_topic.items() if by_topic else ()), ("all", scored.overall)]
            for measure, value in values.items()
        ]
    for note in dict.fromkeys(notes):
        say(note)
    if output == "trec":
        for row in rows:
            print(f"{row['measure']:<22}\t{hybrid.printable(row['topic'])}\t{cell('value', row['value'])}")
    elif output in ("markdown", "latex"):
        print(evaluation.scores_table(rows, output), end="")
    elif output == "table":
        wide: dict[tuple[str, str], dict[str, Any]] = {}
        for row in rows:
            start = (
                {"measure": row["measure"]}
                | ({"topic": row["topic"]} if by_topic else {})
                | dict.fromkeys(row["run"] for row in rows)
            )
            wide.setdefault((row["topic"], row["measure"]), start)[row["run"]] = row["value"]
        emit(list(wide.values()), output)
    else:
        emit(rows, output)


def compare(
    files: Annotated[
        list[str], Argument(metavar="TOPICS QRELS | QRELS RUN...", help="Topics to run by each method, or saved runs.")
    ],
    methods: Annotated[
        list[str] | None,
        Option("--method", help="A method or a query template; by default all five methods. May be repeated."),
    ] = None,
    saved: Annotated[
        list[str] | None, Option("--run", help="A saved run to set beside the methods. May be repeated.")
    ] = None,
    topics: Topics = None,
    keep_examples: KeepExamples = False,
    measures: Measures = None,
    reports: Annotated[
        list[str] | None, Option("-o", "--output", help="Also write a report (.html) or charts (.png .svg .pdf).")
    ] = None,
    table: Annotated[
        Literal["summary", "pairs", "topics"], Option(help="Which table to print as CSV, JSON, Markdown or LaTeX.")
    ] = "summary",
    output: Annotated[Tables, Option("--format", "-f", help="How to print.")] = "table",
    force: Force = False,
    library: LibraryPath = None,
) -> None:
    """Set methods or saved runs side by side, with significance."""
    if len(files) < 2:
        raise hybrid.UsageError("Give topics and judgements, or judgements and saved runs.")
    with_topics = not evaluation.is_run(files[1])
    judgements = evaluation.read_judgements(files[with_topics], lambda: hybrid.Library(library))
    runs = _saved_runs([*files[1 + with_topics :], *(saved or ())], topics, library)
    if with_topics:
        needs = evaluation.read_topics(files[0])
        named = [
            part for text in methods or evaluation.METHODS for part in ([text] if "{" in text else text.split(","))
        ]
        with hybrid.Library(library, progress=Meter()) as opened:
            runs = [
                evaluation.run_topics(opened, needs, method, keep_examples=keep_examples) for method in named
            ] + runs
    if keep_examples:
        runs = [replace(one, examples={}) for one in runs]
    comparison = evaluation.compare(judgements, runs, measures or ())
    for note in comparison.notes:
        say(note)
    tables = {
        "summary": comparison.summary,
        "pairs": comparison.pairs,
        "topics": [{"topic": topic} | row for topic, row in comparison.topics.items()],
    }

    def show() -> None:
        show_comparison(comparison)

    if output in ("markdown", "latex"):
        print(evaluation.comparison_table(comparison, output, table), end="")
    else:
        emit(tables[table], output, show)
    for path in reports or ():
        evaluation.save_report(comparison, path, force=force, spare=[*files, *(saved or ())])


def fuse(
    runs: Runs,
    by: Annotated[
        Literal["sum", "avg", "all", "any", "rerank", "only", "not"],
        Option(help="How the runs are joined, as by a query's stage of that name."),
    ] = "sum",
    tag: Annotated[str, Option(help="The new run's name.")] = "fused",
    limit: Limit = 1000,
    library: LibraryPath = None,
) -> None:
    """Join saved runs into one, as a query's stages would."""
    write_data(evaluation.fuse([evaluation.read_run(path) for path in runs], by, tag, limit).text())


def pool(
    runs: Runs,
    depth: Annotated[int, Option(min=1, help="How many shots to take from the top of each run.")] = 20,
    library: LibraryPath = None,
) -> None:
    """Print the runs' top shots as judgements still to be made, for the screen."""
    write_data(evaluation.pool([evaluation.read_run(path) for path in runs], depth).text())
