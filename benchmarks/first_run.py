"""The first run on a machine, with the models downloaded but not yet converted."""

import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

import hybrid
from benchmarks.bench import HYBRID, Bench, Result, seconds

_SAMPLES = Path(__file__).parent.parent / "samples"


def _memory(process: psutil.Process) -> float:
    """Gigabytes that it and its helpers hold, mapped files included. Pages that they share count once."""
    try:
        return sum(one.memory_full_info().pss for one in (process, *process.children(recursive=True))) / 1e9
    except psutil.NoSuchProcess:
        return 0.0


def preparing(bench: Bench) -> Iterator[Result]:
    library, environment = bench.fresh("timed"), os.environ | {"HYBRID_CACHE": str(bench.fresh("empty-cache"))}
    began, peak, pictures = time.perf_counter(), 0.0, 0.0
    command = [*HYBRID, "index", _SAMPLES, "--library", library]
    with psutil.Popen(command, env=environment, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            time.sleep(1)
            peak = max(peak, _memory(process))
            if not pictures and (library / "library.sqlite").exists():
                with hybrid.Library(library) as opened:
                    done = sum("picture" in file.parts for file in opened.files())
                pictures = (time.perf_counter() - began) * (done == 3)
    assert not process.returncode
    yield Result("Indexing `samples/` with every model still to convert", seconds(time.perf_counter() - began))
    yield Result("Until all of its pictures are stored", seconds(pictures))
    yield Result("The most memory that its processes hold together", f"{peak:.1f} GB", "", "4 GB", peak <= 4)
