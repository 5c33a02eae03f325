"""Runs the benchmarks, and writes each one's table into the docs between its two marks."""

import argparse
import importlib
import re
import tempfile
from pathlib import Path

import hybrid
from benchmarks.bench import Bench, Result, instruction_sets

DOCS = Path(__file__).parent.parent / "docs"
BENCHMARKS = (
    "indexing.stacks",
    "indexing.folder",
    "indexing.parts",
    "originals.one_take",
    "first_look.sooner",
    "first_run.preparing",
    "speech.english",
    "speech.same_recogniser",
    "shots.boundaries",
    "shots.skimming",
    "commands.one_off",
    "commands.reel",
    "search.okapi",
    "search.text",
    "search.clips",
    "search.footage",
    "moments.quotes",
    "moments.pictures",
    "moments.reading",
    "moments.cells",
    "forgiving.slips",
    "forgiving.misheard",
    "forgiving.languages",
    "forgiving.without",
    "calibration.scores",
    "calibration.concepts",
    "calibration.no_match",
    "photographs.examples",
    "photographs.teaching",
    "photographs.on_video",
    "people.photographs",
    "people.shots",
    "speakers.words",
    "sounds.by_name",
    "camera.moves",
    "people.left_and_right",
    "people.cost",
    "scale.okapi",
    "scale.hundred_thousand",
    "scale.million",
    "scale.writer",
    "screen.latency",
    "breadth.commands",
    "breadth.actions",
    "breadth.calls",
    "faults.kills",
    "faults.long_recording",
    "papers.video",
    "papers.model_vectors",
)
# Constants were set on the same data as these use, so they only show that nothing broke, and the docs leave them out.
CHECKS = ("speech.mixed", "search.vaswani")


def table(results: list[Result]) -> str:
    facts = hybrid.machine_facts(hybrid.Settings(device="cpu"))
    with_targets = any(result.target for result in results)
    lines = ["| What | Ours | Beside |" + " Target |" * with_targets, "|---" * (3 + with_targets) + "|"]
    for what, ours, peer, target, met in results:
        verdict = f" {target}{' (**missed**)' * (met is not None and not met)} |" * with_targets
        lines.append(f"| {what} | {ours} | {peer} |{verdict}")
    return "\n".join(
        [*lines, "", f"On {facts['processor']}, with {', '.join(instruction_sets()).upper() or 'no AVX2'}."]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"only those that begin so, of: {' '.join(BENCHMARKS + CHECKS)}")
    parser.add_argument("--data", type=Path, required=True, help="the folder of public test sets")
    parser.add_argument(
        "--work", type=Path, default=Path(tempfile.gettempdir(), "hybrid-bench"), help="kept between runs"
    )
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    hybrid.fetch_models(hybrid.Settings())
    for name in (name for name in BENCHMARKS + CHECKS if name.startswith(tuple(given.names) or "")):
        module, function = name.split(".")
        results = []
        for result in getattr(importlib.import_module(f"benchmarks.{module}"), function)(
            Bench(given.data.resolve(), given.work)
        ):
            print(name, *result, sep=" | ", flush=True)
            results.append(result)
        for page in DOCS.glob("*.md"):
            marks = re.compile(f"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
            if found := marks.search(text := page.read_text(encoding="utf-8")):
                page.write_text(f"{text[: found.start()]}{table(results)}\n{text[found.end() :]}", encoding="utf-8")


if __name__ == "__main__":
    main()
