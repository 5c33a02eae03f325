"""What every benchmark is given, and how it reports."""

import csv
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import hybrid

HYBRID = (sys.executable, "-m", "tui")
PEER = (sys.executable, "-m", "benchmarks.peers")


class Result(NamedTuple):
    what: str
    ours: str
    peer: str = ""
    target: str = ""
    met: bool | None = None


@dataclass(frozen=True)
class Bench:
    """`data` is the folder of public test sets. `work` keeps libraries and made files from run to run."""

    data: Path
    work: Path

    @property
    def models(self) -> Path:
        """Copies of the models for faces, speakers and sounds, in a folder for each."""
        return self.data.parent / "models"

    @property
    def model_copies(self) -> dict[str, Path]:
        return {f"{name}_model": self.models / f"{name}s" for name in ("face", "speaker", "sound")}

    def library(self, name: str, *paths: Path, with_: str = "", **options: object) -> hybrid.Library:
        library = hybrid.Library(self.work / name, **options)
        if failed := library.index(paths, with_=with_).failed:
            raise RuntimeError(failed)
        return library

    def converted_whisper(self) -> Path:
        """Whisper base in faster-whisper's format."""
        if not (folder := self.work / "faster-whisper-base").exists():
            timed([*PEER, "convert_whisper", folder])
        return folder

    def fresh(self, name: str) -> Path:
        shutil.rmtree(self.work / name, ignore_errors=True)
        return self.work / name

    def table(self, name: str) -> list[dict[str, str]]:
        with (self.data / name).open(encoding="utf-8") as file:
            return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def instruction_sets() -> list[str]:
    """Those that decide how fast the models run."""
    flags = Path("/proc/cpuinfo").read_text() if os.path.exists("/proc/cpuinfo") else ""
    return [name for name in ("avx2", "avx512", "vnni", "bf16", "amx") if name in flags]


def timed(command: Sequence[object], repeats: int = 1, **environment: str) -> tuple[float, str]:
    """The median seconds of a whole process, and what it printed."""
    times = []
    environment["PYTHONDONTWRITEBYTECODE"] = ""  # as for users; a container may compile every module at each start
    for _ in range(repeats):
        began = time.perf_counter()
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=os.environ | environment)
        times.append(time.perf_counter() - began)
        if done.returncode:
            raise RuntimeError(f"{command} failed: {done.stderr[-2000:]}")
    return sorted(times)[len(times) // 2], done.stdout


def ratio(what: str, ours: float, peer: float, name: str, target: float | None) -> Result:
    met = None if target is None else peer / ours >= target
    return Result(
        what,
        f"**{peer / ours:.1f}×** ({seconds(ours)})",
        f"{name}: {seconds(peer)}",
        f"{target:g}×" if target else "",
        met,
    )


def seconds(value: float) -> str:
    if value >= 0.3:
        return f"{value:.{1 if value >= 3 else 2}f} s"
    return f"{1000 * value:.{1 if value < 0.02 else 0}f} ms"


def within(what: str, ours: float, target: float) -> Result:
    return Result(what, seconds(ours), "", seconds(target), ours <= target)


def at_least(what: str, ours: float, target: float, peer: str = "") -> Result:
    return Result(what, f"{ours:.3f}", peer, f"{target:.3f}", ours >= target)
