"""Progress on stderr, with the time that is left."""

import sys
import threading
import time

import hybrid
from tui.output import file_name, size

_QUIET_SECONDS = 0.7  # work that is over sooner needs no meter
_BAR = 24


class Estimate:
    """Follows the steps of each task, to say how long it will still take."""

    def __init__(self) -> None:
        self._firsts: dict[str, tuple[float, float]] = {}

    def age(self, step: hybrid.Progress) -> float:
        return time.monotonic() - self._firsts.setdefault(step.task, (time.monotonic(), step.done))[0]

    def words(self, step: hybrid.Progress) -> str:
        age = self.age(step)
        if not step.total:
            return "…"
        amount = f"{size(step.done)} of {size(step.total)}" if step.unit == "bytes" else f"{step.done / step.total:.0%}"
        gained = step.done - self._firsts[step.task][1]
        return amount + (
            f", {hybrid.clock((step.total - step.done) * age / gained + 1)} left"
            if gained > step.total / 200 and age > 1.5
            else ""
        )


class Meter:
    """One line that is redrawn on a terminal. In a log, a new line now and then."""

    def __init__(self) -> None:
        self._estimate, self._drawn, self._lock = Estimate(), 0.0, threading.Lock()
        self._live, self._showing = sys.stderr.isatty(), False

    def __call__(self, step: hybrid.Progress) -> None:
        with self._lock:
            young, now = self._estimate.age(step) < _QUIET_SECONDS, time.monotonic()
            if step.finished:
                self.clear()
            elif step.total is None or (not young and now - self._drawn > (0.1 if self._live else 10)):
                self._drawn = now
                self._draw(step)

    def _draw(self, step: hybrid.Progress) -> None:
        words, task = (
            "  ".join(filter(None, [self._estimate.words(step), step.state, file_name(step.detail)])),
            hybrid.printable(step.task),
        )
        if not self._live:
            print(f"{task}: {words}".rstrip(), file=sys.stderr, flush=True)
            return
        filled = round(_BAR * step.done / step.total) if step.total else 0
        # Wrapping is switched off, so a long line is cut rather than left behind.
        print(
            f"\r\x1b[?7l{task} {'━' * filled}{'╌' * (_BAR - filled)} {words}\x1b[K\x1b[?7h",
            end="",
            file=sys.stderr,
            flush=True,
        )
        self._showing = True

    def clear(self) -> None:
        if self._showing:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._showing = False
