"""The first look against a whole index, and how truthful the progress bar is."""

import itertools
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import hybrid
from benchmarks import inputs
from benchmarks.bench import HYBRID, Bench, Result, ratio, seconds, timed
from hybrid.pipeline.workers import dismiss_idle_workers

_CLIPS, _SIZE, _RATE = 40, (480, 270), 3


def _films(bench: Bench) -> tuple[Path, dict[str, tuple[float, float]]]:
    """The edited films, and MSR-VTT clips end to end, with the seconds that each caption describes."""
    folder, places, at = bench.work / "inputs/twenty", {}, 0
    rows = bench.table("msrvtt200/captions.tsv")[1::2][
        -_CLIPS:
    ]  # the spacing of keyframes was chosen on the first forty
    clips = [list(inputs.pictures_of(bench.data / "msrvtt200/clips" / row["file"], _SIZE, _RATE)) for row in rows]
    for row, clip in zip(rows, clips, strict=True):
        places[row["caption"]] = (at / _RATE, (at := at + len(clip)) / _RATE)
    if not (folder / "clips.mp4").exists():
        frames = (picture for picture in itertools.chain(*clips) for _ in range(8))
        inputs.write(folder / "clips.mp4", [(frames, np.zeros(0))], _SIZE, 8 * _RATE)
        (folder / "edited.mp4").hardlink_to(inputs.edited(bench))
    return folder, places


def _recall(library: hybrid.Library, places: dict[str, tuple[float, float]]) -> float:
    """The share of captions for which one of ten hits has its best instant in the right clip."""
    return np.mean(
        [
            any(hit.path.endswith("clips.mp4") and start <= hit.time < end for hit in hits)
            for caption, (start, end) in places.items()
            if (hits := library.search(hybrid.term("seen", caption), 10))
        ]
    )


def sooner(bench: Bench) -> Iterator[Result]:
    folder, places = _films(bench)
    library = hybrid.Library(bench.fresh("looked-at"))
    quick = timed([*HYBRID, "index", folder, "--quick", "--library", library.path])[0]
    found, length = _recall(library, places), hybrid.clock(library.status()["duration"])

    steps: list[tuple[float, float]] = []
    began, library.progress = (
        time.perf_counter(),
        lambda step: step.task == "Indexing" and steps.append((time.perf_counter(), step.done / step.total)),
    )
    library.index()
    rest = time.perf_counter() - began
    dismiss_idle_workers()

    whole = hybrid.Library(bench.fresh("timed"))
    script = "import hybrid.pipeline.passes as p; p._MUCH_TO_DO = 1e9; from tui.cli import main; main()"
    once = timed([HYBRID[0], "-c", script, "index", folder, "--library", whole.path])[0]
    yield ratio(f"`--quick` on {length} of edited films", quick, once, "a whole index in one pass", 5)
    full = _recall(whole, places)
    yield Result(
        f"Its `seen:` recall at 10, for {len(places)} captions",
        f"{found / full:.0%} ({found:.2f})",
        f"the whole index: {full:.2f}; after the rest: {_recall(library, places):.2f}",
        "80%",
        found >= 0.8 * full,
    )
    more = (quick + rest) / once - 1
    yield Result("The first look and then the rest", f"{more:+.0%}", f"one pass: {seconds(once)}", "+10%", more <= 0.1)
    gap = max(abs((when - began) / rest - share) for when, share in steps)
    yield Result("The most that the progress bar differs from the share of time gone", f"{100 * gap:.0f} points")
