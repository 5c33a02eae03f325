"""Commands as whole processes, on a small library."""

import random
from collections.abc import Iterator

from benchmarks.bench import HYBRID, PEER, Bench, Result, ratio, seconds, timed, within
from hybrid.evaluation import Run
from hybrid.media.probe import probe
lazy from benchmarks.search import abstracts


def one_off(bench: Bench) -> Iterator[Result]:
    library = ("--library", bench.library("footage", bench.data / "footage").path)
    ours = timed([*HYBRID, "search", "a rabbit in a meadow", *library], 5)[0]
    yield ratio(
        "A plain-text `search`", ours, timed([*PEER, "embed_text", "a rabbit"], 3)[0], "transformers, embedding it", 4
    )
    yield within("`--help`", timed([*HYBRID, "--help"], 5)[0], 0.3)
    yield within("`status`", timed([*HYBRID, "status", *library], 5)[0], 0.3)

    many = bench.library("vaswani", abstracts(bench), skip="meaning", language="en")
    command = [*HYBRID, "index", abstracts(bench), "--skip", "meaning", "--library", many.path]
    yield within(f"`index` on an unchanged folder of {len(many.files()):,} files", timed(command, 3)[0], 2)

    chance, shots = random.Random(0), [f"shot{number}_1" for number in range(20_000)]
    run = Run("run", {str(topic): [(shot, 0.5) for shot in chance.sample(shots, 1000)] for topic in range(30)})
    (bench.work / "run").write_text(run.text())
    lines = (f"{topic} 0 {shot} {chance.randint(0, 1)}\n" for topic in range(30) for shot in chance.sample(shots, 1000))
    (bench.work / "qrels").write_text("".join(lines))
    yield within(
        "`eval` on 30 topics of 1,000 shots",
        timed([*HYBRID, "eval", bench.work / "qrels", bench.work / "run"], 3)[0],
        1,
    )

    export = [*HYBRID, "export", "concept:rabbit", "-n", 3, "--force", *library, "-o", bench.work / "reel.mp4"]
    time, info = timed(export)[0], probe(str(bench.work / "reel.mp4"))
    reel = f"{info.duration:.0f} s of {info.height}p at {info.frame_rate} frames a second"
    yield Result(f"`export` of a reel, {reel}", seconds(time))
