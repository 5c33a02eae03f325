"""Shot boundaries against labelled clips, and against transitions spliced from the footage."""

import csv
import json
import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path
from unittest import mock

import cv2

import hybrid
from benchmarks import splice
from benchmarks.bench import PEER, Bench, Result, at_least, timed
from benchmarks.inputs import pictures_of
from benchmarks.originals import encode
from hybrid.evaluation.boundaries import Transition, match_boundaries
from hybrid.media.probe import probe
from hybrid.modalities.shots.sampler import Sampler
from hybrid.modalities.table import MODALITIES
from hybrid.pipeline.analyse import analyse
from hybrid.pipeline.jobs import Analyse, Step
from hybrid.pipeline.outside import OutsideFindings

SEEDS = (101, 102, 103)  # not those with which the detector was developed
_SHORTEST_SHOTS = (3, 15)  # frames; the peer is given whichever serves it better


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


def theirs(bench: Bench, path: Path, shortest: int) -> list[Transition]:
    frames = json.loads(timed([*PEER, "shots_and_fades", path, str(shortest)])[1])
    return [Transition(frame, frame, False) for frame in frames]


def tally(bench: Bench, paths: list[Path], detect) -> dict[str, Counter]:
    totals = {kind: Counter() for kind in ("cuts", "gradual", "all")}
    for path in paths:
        rows = csv.DictReader(path.with_suffix(".tsv").read_text().splitlines(), delimiter="\t")
        truth = [Transition(int(row["first_frame"]), int(row["last_frame"]), row["kind"] != "cut") for row in rows]
        for row in match_boundaries(truth, detect(bench, path)):
            totals[row["kind"]].update({name: row[name] for name in ("reference", "correct", "inserted")})
    return totals


def _f1(count: Counter) -> float:
    return 2 * count["correct"] / count.total()


def boundaries(bench: Bench) -> Iterator[Result]:
    for name, paths in (("labelled broadcast clips", labelled(bench)), ("spliced footage", spliced(bench))):
        own = tally(bench, paths, ours)
        peers = (tally(bench, paths, partial(theirs, shortest=shortest)) for shortest in _SHORTEST_SHOTS)
        peer = max(peers, key=lambda counts: _f1(counts["all"]))
        yield at_least(
            f"F1 on {own['all']['reference']} boundaries in {name}",
            _f1(own["all"]),
            0.9,
            f"PySceneDetect: {_f1(peer['all']):.3f}",
        )
        for kind, called in (("cuts", "cuts"), ("gradual", "gradual transitions")):
            if count := own[kind]["reference"]:
                found = str(own[kind]["correct"]), f"PySceneDetect: {peer[kind]['correct']}"
                yield Result(f"Found, of the {count} {called} among them", *found)


_FIXED_GROUPS = {"preset": "superfast", "sc_threshold": "0"}
_ENCODINGS = {
    "a keyframe every second, at a fixed bit rate": (
        "libx264",
        _FIXED_GROUPS | {"g": "25", "b": "1M", "maxrate": "1M", "bufsize": "1M"},
    ),
    "a keyframe every 10 seconds": ("libx264", _FIXED_GROUPS | {"g": "250", "crf": "23"}),
    "HEVC, a keyframe every 2 seconds": (
        "libx265",
        {"preset": "ultrafast", "x265-params": "keyint=50:scenecut=0:log-level=error"},
    ),
}


def _scanned(path: Path, *, skims: bool) -> tuple[list[Transition], int]:
    """The boundaries, and how many frames were looked at. Small pictures are skimmed too, being quicker to make."""
    rate, holdings = Fraction(probe(str(path)).frame_rate), hybrid.Library(path.parent / "none").holdings
    with (
        mock.patch("hybrid.modalities.shots.skimming._LEAST_PIXELS", 0 if skims else math.inf),
        mock.patch.object(Sampler, "feed", autospec=True, side_effect=Sampler.feed) as fed,
    ):
        job, events = Analyse(str(path), info := probe(str(path)), [Step(MODALITIES["shots"], {"shots": None})]), []
        analyse(job, holdings.models(), events.append)
    shots = OutsideFindings(holdings, info, events).timeline.shots
    changes = [shot for shot in shots if shot.transition not in ("start", "split")]
    return [
        Transition(at := round(shot.start * rate), at, shot.transition != "cut") for shot in changes
    ], fed.call_count


def skimming(bench: Bench) -> Iterator[Result]:
    """What decoding every frame finds, against what is found by skimming the same file."""
    sources, sets = labelled(bench), {}
    for number, (name, (codec, options)) in enumerate(_ENCODINGS.items()):
        sets[name] = [
            encode(
                bench.work / f"inputs/skim-{number}-{path.name}",
                (cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420) for picture in pictures_of(path, splice.SIZE)),
                codec,
                options,
                25,
            )
            for path in sources
        ]
    for name, paths in sets.items():
        counts = Counter()
        for path in paths:
            (every, frames), (found, looked_at) = (_scanned(path, skims=skims) for skims in (False, True))
            cuts = {one for one in every if not one.gradual}
            counts.update(frames=frames, looked_at=looked_at, cuts=len(cuts), exact=len(cuts & {*found}))
            counts.update(
                all=len(every),
                new=len(found),
                same=sum(any(abs(one.first - other.first) <= 8 for other in found) for one in every),
            )
        others = max(counts["new"] - counts["same"], 0)
        yield Result(
            f"{name[0].upper()}{name[1:]}: of {counts['all']} boundaries, {counts['cuts']} of them cuts",
            f"{counts['same']} found, {counts['exact']} cuts to the frame, and {others} others",
            f"from {counts['looked_at'] / counts['frames']:.0%} of the frames",
        )
