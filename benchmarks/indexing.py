"""Indexing as a whole process, with the models cached, until everything is searchable."""

import json
from collections.abc import Iterator
from pathlib import Path

import hybrid
from benchmarks import inputs
from benchmarks.bench import HYBRID, PEER, Bench, Result, instruction_sets, ratio, seconds, timed

AVX2 = dict.fromkeys(("ONEDNN_MAX_CPU_ISA", "MKL_ENABLE_INSTRUCTIONS", "CT2_FORCE_CPU_ISA"), "AVX2") | {
    "ATEN_CPU_CAPABILITY": "avx2"
}


def _indexed(bench: Bench, path: Path, *options: str, **environment: str) -> float:
    return timed([*HYBRID, "index", path, "--library", bench.fresh("timed"), *options], **environment)[0]


def _warm_up(bench: Bench, **environment: str) -> None:
    """Both sides compile and cache what they can before they are timed."""
    _indexed(bench, sample := Path(__file__).parent.parent / "samples/space.mp4", **environment)
    timed([*PEER, "fast", sample, bench.converted_whisper()])


def _described(bench: Bench, name: str) -> str:
    with hybrid.Library(bench.work / "timed") as library:
        return f"{name} ({hybrid.clock(library.status()['duration'])})"


def stacks(bench: Bench) -> Iterator[Result]:
    _warm_up(bench)
    target = 3 if "vnni" in instruction_sets() else 1.5
    for name, make in (
        ("Edited films, 360p", inputs.edited),
        ("Edited films, 1080p", inputs.full_hd),
        ("A talk in one take", inputs.talk),
        ("24 short clips", inputs.clips),
    ):
        ours = _indexed(bench, path := make(bench), "--skip", "ocr")
        name = _described(bench, name)
        yield ratio(name, ours, timed([*PEER, "fast", path, bench.converted_whisper()])[0], "the fast stack", target)
        if make is inputs.edited:
            yield ratio(name, ours, timed([*PEER, "usual", path])[0], "the usual stack", 7)
    if "avx512" in instruction_sets():
        held, path = AVX2 | {"HYBRID_CACHE": str(bench.work / "cache-avx2")}, inputs.edited(bench)
        _warm_up(bench, **held)
        peer = timed([*PEER, "fast", path, bench.converted_whisper()], **held)[0]
        yield ratio(
            "Edited films, 360p, both held to AVX2",
            _indexed(bench, path, "--skip", "ocr", **held),
            peer,
            "the fast stack",
            None,
        )


def folder(bench: Bench) -> Iterator[Result]:
    _warm_up(bench)
    ours = _indexed(bench, path := bench.data / "footage", "--skip", "ocr")
    peer = timed([*PEER, "fast", path, bench.converted_whisper()])[0]
    yield ratio(_described(bench, "The footage as it comes, subtitles and all"), ours, peer, "the fast stack", 1)


def parts(bench: Bench) -> Iterator[Result]:
    _warm_up(bench)
    for name, path in (("360p", inputs.edited(bench)), ("1080p", inputs.full_hd(bench))):
        ours = timed([*HYBRID, "shots", path, "--library", bench.fresh("timed"), "--format", "json"])
        assert json.loads(ours[1])
        yield ratio(f"Shots alone, {name}", ours[0], timed([*PEER, "shots", path])[0], "PySceneDetect adaptive", 3)
    for name, make in (
        ("the 1080p films, which have little text", inputs.full_hd),
        ("the edited films", inputs.edited),
    ):
        without, whole = (_indexed(bench, make(bench), *options) for options in (["--skip", "ocr"], []))
        more = whole / without - 1
        yield Result(
            f"Words on screen, added to {name}", f"{more:+.0%}", f"without: {seconds(without)}", "+15%", more <= 0.15
        )
    with hybrid.Library(bench.work / "timed") as library:
        library.database.rows("PRAGMA wal_checkpoint(TRUNCATE)")
        status = library.status()
    hourly = status["bytes"] / status["duration"] * 3600 / 1e6
    yield Result("Disk for an hour of the edited films", f"{hourly:.1f} MB", "", "25 MB", hourly <= 25)
