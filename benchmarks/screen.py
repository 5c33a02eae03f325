"""The screen in a real terminal device, at 200 by 60, over 100,000 shots. Times run from a key to its bytes."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from benchmarks import inputs
from benchmarks.bench import HYBRID, Bench, Result, within
from benchmarks.generate import generated

_ESCAPES = re.compile(rb"\x1b\[[0-9;?]*[A-Za-z]")


class Terminal:
    def __init__(self, device: int) -> None:
        self._device = device

    def until(self, pattern: str, keys: str = "") -> float:
        began, shown = time.perf_counter(), b""
        os.write(self._device, keys.encode())
        while not re.search(pattern.encode(), _ESCAPES.sub(b"", shown)):
            if time.perf_counter() - began > 60 or not select.select([self._device], [], [], 60)[0]:
                raise TimeoutError(pattern)
            shown = shown[-300:] + os.read(self._device, 2**20)
        return time.perf_counter() - began

    def rest(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            if select.select([self._device], [], [], left)[0]:
                os.read(self._device, 2**20)


@contextmanager
def opened(*words: object) -> Iterator[Terminal]:
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 60, 200, 0, 0))
    environment = os.environ | {"HYBRID_PICTURES": "blocks", "COLORTERM": "truecolor", "TERM": "xterm-256color"}
    with subprocess.Popen(
        [*HYBRID, *map(str, words)], stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    ) as app:
        try:
            yield Terminal(ours)
        finally:
            app.kill()


def _searches(terminal: Terminal, captions: list[str]) -> float:
    """Each query is pasted and entered at once, so nothing was searched for during a pause in typing."""
    times = []
    for caption in captions:
        terminal.until("", "/")
        terminal.rest(0.2)
        times.append(terminal.until(r"\d ms", f"\x1b[200~{caption}\x1b[201~\r"))
        terminal.rest(0.6)
    return float(np.median(times))


def latency(bench: Bench) -> Iterator[Result]:
    library, captions = generated(bench, 100_000), [row["caption"] for row in bench.table("msrvtt200/captions.tsv")]
    with opened("--library", library.path) as terminal:
        yield within("First paint", terminal.until("said or seen"), 1)
        terminal.rest(6)
        typed = []
        for at, letter in enumerate(text := "a man plays a guitar", 1):
            typed.append(terminal.until(re.escape(text[:at].rstrip()[-1]), letter))
            terminal.rest(0.12)
        terminal.until("", "\r")
        terminal.rest(1)
        yield within("Enter to visible results, median of 15", _searches(terminal, captions[:15]), 0.2)
        moved = []
        for hit in range(2, 42):
            moved.append(terminal.until(f"number {hit}", "\x1b[C"))
            terminal.rest(0.25)
        yield within("A typed letter, slowest of 20", max(typed), 0.05)
        yield within("An arrow key, median of 40", float(np.median(moved)), 0.05)
        yield within("The slowest of those, which scrolls the grid", max(moved), 0.05)
    with opened(inputs.edited(bench), "--library", library.path) as terminal:
        terminal.until("Indexing")
        terminal.rest(10)
        terminal.until("", "\r")
        terminal.rest(1)
        yield within("Enter to visible results while indexing, median of 10", _searches(terminal, captions[15:25]), 0.4)
