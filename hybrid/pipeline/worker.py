"""The process in which files are opened, so that a decoder's crash or hang costs one file.

Its parent sends `(number, job, device, cores)`, or None when a run begins. It answers with `(number, event)`.
"""

import threading
import time
from collections.abc import Callable
from functools import cache

lazy import cv2

from hybrid.base.processes import Parent
from hybrid.base.progress import Report
from hybrid.pipeline.jobs import Event, Finished, Identify, Identity, Job, Share
lazy from hybrid.media.probe import probe
lazy from hybrid.media.streams import stream_names
lazy from hybrid.models.loaded import LoadedModels
lazy from hybrid.models.runtime import Runtime, choose_device, forget_failures
lazy from hybrid.pipeline.analyse import analyse, as_hybrid_error

_SHARE_SECONDS = 0.2
_loading = threading.Lock()


@cache
def _models(device: str, cores: int, report: Report) -> LoadedModels:
    cv2.setNumThreads(1)
    return LoadedModels(Runtime(choose_device(device, report), cores, report, may_accelerate=device != "cpu"))


def perform(job: Job, device: str, cores: int, report: Report, send: Callable[[Event], None]) -> None:
    """Whatever happens, the last event is `Finished`."""
    told = time.monotonic()

    def emit(event: Event) -> None:
        nonlocal told
        if isinstance(event, Share) and time.monotonic() - told < _SHARE_SECONDS:
            return
        told = time.monotonic()
        send(event)

    try:
        if isinstance(job, Identify):
            info = probe(job.path)
            has_streams = job.with_streams and info.kind in ("video", "audio")
            streams = stream_names(job.path, lambda: emit(Share(0.0))) if has_streams else {}
            finished = Finished(Identity(info, streams))
        else:
            with _loading:
                models = _models(device, cores, report)
            analyse(job, models, emit)
            finished = Finished()
    except Exception as error:
        finished = Finished(as_hybrid_error(error))
    send(finished)


def main() -> None:
    parent = Parent()

    def report(progress: object) -> None:
        parent.send((None, progress))

    def work(number: int, job: Job, device: str, cores: int) -> None:
        perform(job, device, cores, report, lambda event: parent.send((number, event)))

    while True:
        if message := parent.receive():
            threading.Thread(target=work, args=message, daemon=True).start()
        elif _models.cache_info().currsize:
            forget_failures()


if __name__ == "__main__":
    main()
