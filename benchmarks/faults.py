"""Indexing that is killed, and indexing that goes on for a very long time."""

import os
import random
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import av

import hybrid
from benchmarks import inputs
from benchmarks.bench import HYBRID, Bench, Result, seconds, timed

KILLS = 100


def _contents(folder: Path) -> object:
    with hybrid.Library(folder) as library:
        stored = [
            library.database.rows(f"SELECT file, name, {columns} JOIN parts ON id = part ORDER BY 1, 2, 3")
            for columns in ("number, data FROM stretches", "time, image FROM stills")
        ]
        found = [library.query(query).ranking(999) for query in ("said:subtitle", "file:*")]
        return library.files(), stored, found, library.check()


def kills(bench: Bench) -> Iterator[Result]:
    """The models are left out, so that more of the kills fall where the library is being written."""
    paths = [bench.data / "subtitles", *sorted((bench.data / "msrvtt200/clips").iterdir())[:4]]
    command = [*HYBRID, "index", *map(str, paths), "--skip", "speech,picture,ocr,meaning", "--library"]
    whole = min(timed([*command, bench.fresh("unbroken")])[0] for _ in range(2))
    expected, same, midway = _contents(bench.work / "unbroken"), 0, 0
    for seed in range(KILLS):
        with subprocess.Popen(
            [*command, folder := bench.fresh("killed")], stderr=subprocess.DEVNULL, start_new_session=True
        ) as run:
            time.sleep(random.Random(seed).uniform(0.1, 1) * whole)
            os.killpg(run.pid, signal.SIGKILL)
        with hybrid.Library(folder) as library:
            midway += 0 < len(library.files()) < len(expected[0])
        timed([*command, folder])
        hybrid.Library(folder).snapshot()
        same += _contents(folder) == expected
    yield Result(
        f"{KILLS} kills at seeded points ({midway} with some files stored) that end in the same library",
        str(same),
        "",
        str(KILLS),
        same == KILLS,
    )


def _looped(source: Path, target: Path, times: int) -> Path:
    with av.open(str(target), "w") as output:
        for turn in range(times):
            with av.open(str(source)) as container:
                if not turn:
                    streams = [output.add_stream_from_template(stream) for stream in container.streams]
                for packet in container.demux():
                    if packet.size and packet.pts >= 0 and packet.pts * packet.time_base < 60:
                        shift = int(60 * turn / packet.time_base)
                        packet.pts, packet.dts, packet.stream = (
                            packet.pts + shift,
                            packet.dts + shift,
                            streams[packet.stream.index],
                        )
                        output.mux(packet)
    return target


_PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def long_recording(bench: Bench) -> Iterator[Result]:
    """A minute of small video is looped. Without the models their fixed gigabytes do not hide any growth."""
    film = bench.data / "footage/sintel_trailer.mp4"
    pictures = [picture for _, picture in zip(range(60 * 5), inputs.pictures_of(film, (160, 90), 6), strict=False)]
    minute = inputs.write(bench.work / "inputs/minute.mp4", [(pictures, inputs.sound_of(film))], (160, 90), 5)
    measured = []
    for hours in (1, 10):
        path = _looped(minute, bench.work / f"inputs/{hours}h.mkv", 60 * hours)
        command = [*HYBRID, "index", path, "--skip", "speech,picture,ocr,meaning", "--library", bench.fresh("timed")]
        time, printed = timed([sys.executable, "-c", _PEAK, *command])
        measured.append((time, int(printed) / 1024))
    (short, small), (long, large) = measured
    yield Result(
        "Ten hours against one: peak memory",
        f"{large / small:.2f}× ({large:.0f} MB)",
        f"{small:.0f} MB",
        "1.3×",
        large <= 1.3 * small,
    )
    yield Result(
        "Ten hours against one: time",
        f"{long / short:.1f}× ({seconds(long)})",
        seconds(short),
        "about 10×",
        long <= 11 * short,
    )
