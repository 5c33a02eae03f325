"""Work that a model needs once: it keeps reporting while it lasts, and is not repeated in a run where it failed."""

import contextlib
import dataclasses
import json
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from hybrid.base.cache import made_once
from hybrid.base.errors import ModelError
from hybrid.base.progress import Progress, Report

_BEAT_SECONDS = 2.0
_failures: dict[Path, str] = {}
_run_began = time.time()


def forget_failed_preparations() -> None:
    global _run_began
    _failures.clear()
    _run_began = time.time()


def prepared_once(folder: Path, make: Callable[[Path, Report], object], name: str, report: Report) -> Path:
    """`folder`, which `make` fills, here or in another process, if it does not exist yet."""
    if folder.exists():
        return folder
    if folder in _failures:
        raise ModelError(_failures[folder])

    # The note tells the run's other processes, which may be waiting for their turn to try the same.
    note = folder.with_name(folder.name + ".failed")

    def attempt(draft: Path) -> None:
        with contextlib.suppress(FileNotFoundError, ValueError):
            when, message = json.loads(note.read_bytes())
            if when > _run_began:
                raise ModelError(message)
        try:
            make(draft, steps)
        except ModelError as error:
            with contextlib.suppress(OSError):
                note.write_text(json.dumps([time.time(), str(error)]))
            raise

    with _repeating(Progress(preparing_task(name)), report) as steps:
        try:
            return made_once(folder, attempt)
        except ModelError as error:
            _failures[folder] = str(error)
            raise
        except OSError as error:
            _failures[folder] = f"The model {name} could not be prepared: {error}"
            raise ModelError(_failures[folder]) from error


def preparing_task(name: str) -> str:
    return f"Preparing {name} (once)"


@contextlib.contextmanager
def _repeating(first: Progress, report: Report) -> Iterator[Report]:
    """A report that repeats its latest step, so that a wait is not taken for a hang, and finishes every task."""
    unfinished: dict[str, Progress] = {}
    lock, over = threading.Lock(), threading.Event()

    def steps(step: Progress) -> None:
        with lock:
            unfinished.pop(step.task, None)
            if not step.finished:
                unfinished[step.task] = step
            report(step)

    def repeat() -> None:
        while not over.wait(_BEAT_SECONDS):
            with lock:
                report(next(reversed(unfinished.values()), first))

    steps(first)
    repeater = threading.Thread(target=repeat, daemon=True)
    repeater.start()
    try:
        yield steps
    finally:
        over.set()
        repeater.join()
        for step in reversed((unfinished | {first.task: first}).values()):
            report(dataclasses.replace(step, done=step.total or 1.0, total=step.total or 1.0))
