"""The process in which files are analysed, so that a decoder's crash or hang costs one file.

It reads pickled tasks from its parent, and answers each with `progress`, `share`, `block` and `done` messages.
"""

import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import Any

lazy import cv2

from hybrid.analysis.job import Job
from hybrid.base.errors import HybridError, MediaError
from hybrid.base.processes import claim_stdout
from hybrid.base.progress import Report, silent
from hybrid.base.records import Record
from hybrid.settings import Settings
lazy from hybrid.analysis.analyse import analyse
lazy from hybrid.kit import Kit
lazy from hybrid.models.runtime import Runtime, choose_device

_kit_lock = threading.Lock()


@cache
def _kit(settings: Settings, cores: int, report: Report) -> Any:
    cv2.setNumThreads(1)
    return Kit(settings, Runtime(choose_device(settings.device), cores, report))


def attempt(
    job: Job, cores: int, report: Report = silent, advance: Callable[[float], None] = lambda share: None
) -> Record | HybridError:
    """The file's record, or why there is none. A `MediaError` is the file's fault; any other is not."""

    try:
        with _kit_lock:
            kit = _kit(job.settings, cores, report)
        return analyse(job, kit, advance)
    except HybridError as error:
        return error
    except Exception as error:
        return MediaError(getattr(error, "strerror", None) or f"{type(error).__name__}: {error}")


def main() -> None:
    parent, lock, cores = claim_stdout(), threading.Lock(), int(sys.argv[1])

    def send(*message: object) -> None:
        with lock:
            pickle.dump(message, parent)
            parent.flush()

    def report(progress: object) -> None:
        send("progress", None, progress)

    def work(number: int, job: Job) -> None:
        told = 0.0

        def advance(share: float) -> None:
            nonlocal told
            if time.monotonic() - told > 0.2:
                told = time.monotonic()
                send("share", number, share)

        outcome = attempt(job, cores, report, advance)
        if isinstance(outcome, Record):
            for block in outcome.blocks:
                send("block", number, block)
            outcome.blocks = ()
        send("done", number, outcome)

    try:
        while True:
            threading.Thread(target=work, args=pickle.load(sys.stdin.buffer), daemon=True).start()
    finally:
        os._exit(0)  # the parent has finished or died; nothing here is worth waiting for


if __name__ == "__main__":
    main()
