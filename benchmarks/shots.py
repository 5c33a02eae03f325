"""Shot boundaries against labelled clips, and against transitions spliced from the footage."""

import csv
import json
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import hybrid
from benchmarks import splice
from benchmarks.bench import PEER, Bench, Result, at_least, timed
from hybrid.evaluation.boundaries import Transition, match_boundaries
from hybrid.media.probe import probe

SEEDS = (101, 102, 103)  # not those with which the detector was developed


def labelled(bench: Bench) -> list[Path]:
    return sorted((bench.data / "shots").glob("*.mp4"))


def spliced(bench: Bench) -> list[Path]:
    paths = [bench.work / f"spliced-{seed}.mp4" for seed in SEEDS]
    if not all(path.with_suffix(".tsv").exists() for path in paths):
        pool = splice.takes(bench.data / "footage")
        for path, seed in zip(paths, SEEDS, strict=True):
            splice.splice(pool, path, seed)
    return paths


def ours(bench: Bench, path: Path) -> list[Transition]:
    rate, shots = Fraction(probe(str(path)).frame_rate), hybrid.Library(bench.work / "timed").shots(path)
    changes = [shot for shot in shots if shot.transition not in ("start", "split")]
    return [Transition(at := round(shot.start * rate), at, shot.transition != "cut") for shot in changes]


def theirs(bench: Bench, path: Path) -> list[Transition]:
    return [Transition(frame, frame, False) for frame in json.loads(timed([*PEER, "shots", path])[1])]


def tally(bench: Bench, paths: list[Path], detect) -> dict[str, Counter]:
    totals = {kind: Counter() for kind in ("cuts", "gradual", "all")}
    for path in paths:
        rows = csv.DictReader(path.with_suffix(".tsv").read_text().splitlines(), delimiter="\t")
        truth = [Transition(int(row["first_frame"]), int(row["last_frame"]), row["kind"] != "cut") for row in rows]
        for row in match_boundaries(truth, detect(bench, path)):
            totals[row["kind"]].update({name: row[name] for name in ("reference", "correct", "inserted")})
    return totals


def boundaries(bench: Bench) -> Iterator[Result]:
    for name, paths in (("labelled broadcast clips", labelled(bench)), ("spliced footage", spliced(bench))):
        counts = [tally(bench, paths, detect)["all"] for detect in (ours, theirs)]
        own, peer = (2 * count["correct"] / count.total() for count in counts)
        yield at_least(
            f"F1 on {counts[0]['reference']} boundaries in {name}", own, 0.9, f"PySceneDetect adaptive: {peer:.3f}"
        )
