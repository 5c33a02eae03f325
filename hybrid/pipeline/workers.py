"""Runs jobs in worker processes on this machine. They wait a while for the next run, with their models loaded."""

import atexit
import os
import queue
import threading
import time
from collections import deque
from collections.abc import Generator, Iterable

from hybrid.base import limits
from hybrid.base.cache import fingerprint
from hybrid.base.errors import MediaError
from hybrid.base.processes import Helper, core_count
from hybrid.base.progress import Progress
from hybrid.pipeline.jobs import Event, Finished, Job

_CORES_A_WORKER = 8  # past this, one interpreter's lock holds the threads back
_BYTES_A_WORKER = 5 * 2**30
_IDLE_SECONDS = 120
_EVENTS_AHEAD = 256
# Several calls already run at once, so more threads would only fight for the cores.
_SINGLE_THREADED = {"OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
# glibc would hand each large array back to the system, and fault its pages in again for the next.
_KEEP_MEMORY = {"MALLOC_ARENA_MAX": "4", "MALLOC_MMAP_THRESHOLD_": str(2**24), "MALLOC_TRIM_THRESHOLD_": str(2**25)}

# A worker's death has no event.
type _Inbox = queue.Queue[tuple[_Worker, int | None, Event | None]]


class _Worker:
    """`surroundings` names all that a worker takes from its start, so that it serves only a run that has the same."""

    def __init__(self, surroundings: str, inbox: _Inbox) -> None:
        self.helper = Helper("hybrid.pipeline.worker", **_SINGLE_THREADED, **_KEEP_MEMORY)  # type: ignore[arg-type]
        self.surroundings, self.inbox = surroundings, inbox
        self.jobs: dict[int, Job] = {}
        self.heard: dict[int, float] = {}
        self.preparing: set[str] = set()
        self.has_hung = False
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        try:
            for number, event in self.helper.messages():
                self.inbox.put((self, number, event))
            self.inbox.put((self, None, None))
        except queue.ShutDown:
            pass

    def is_stalled(self) -> bool:
        longest_silence = time.monotonic() - min(self.heard.values(), default=float("inf"))
        return not self.preparing and longest_silence > limits.STALL_SECONDS


class _Idle:
    def __init__(self) -> None:
        self._lock, self._timers = threading.Lock(), dict[_Worker, threading.Timer]()

    def add(self, worker: _Worker) -> None:
        with self._lock:
            self._timers[worker] = timer = threading.Timer(_IDLE_SECONDS, self._dismiss, [worker])
            timer.daemon = True
            timer.start()

    def take(self, surroundings: str) -> _Worker | None:
        """Those that do not fit are stopped, since the next one needs their memory."""
        for worker in list(self._timers):
            if worker.surroundings != surroundings or worker.helper.process.poll() is not None:
                self._dismiss(worker)
            elif self._claim(worker):
                return worker
        return None

    def dismiss_all(self) -> None:
        for worker in list(self._timers):
            self._dismiss(worker)

    def _claim(self, worker: _Worker) -> bool:
        with self._lock:
            if timer := self._timers.pop(worker, None):
                timer.cancel()
            return timer is not None

    def _dismiss(self, worker: _Worker) -> None:
        if self._claim(worker):
            worker.helper.stop()


_idle = _Idle()
dismiss_idle_workers = atexit.register(_idle.dismiss_all)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.__init__)  # type: ignore[misc]


def _worker_count(cores: int) -> int:
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") if hasattr(os, "sysconf") else 0
    return max(min(-(-cores // _CORES_A_WORKER), memory // _BYTES_A_WORKER), 1)


def run_locally(
    jobs: Iterable[tuple[int, Job]], device: str, cores: int | None
) -> Generator[tuple[int | None, Event | None]]:
    """Each event with its job's number, and `(None, None)` now and then while nothing happens."""
    run = _Run(jobs, device, cores or core_count())
    try:
        yield from run.events()
    finally:
        run.end()


class _Run:
    """The jobs of a worker that died are tried again, each alone."""

    def __init__(self, jobs: Iterable[tuple[int, Job]], device: str, cores: int) -> None:
        self._waiting, self._device, self._count = iter(jobs), device, _worker_count(cores)
        self._cores = max(cores // self._count, 1)
        self._surroundings = fingerprint(device, self._cores, os.getcwd(), sorted(os.environ.items()))
        self._inbox: _Inbox = queue.Queue(_EVENTS_AHEAD)
        self._workers: list[_Worker] = []
        self._suspects: deque[tuple[int, Job]] = deque()
        self._on_trial: set[int] = set()

    def events(self) -> Generator[tuple[int | None, Event | None]]:
        self._hand_out()
        while any(worker.jobs for worker in self._workers):
            # A worker's message may still be waiting, if the caller was slow to come back.
            for worker in filter(_Worker.is_stalled, self._workers if self._inbox.empty() else ()):
                worker.has_hung = True
                worker.helper.process.kill()
            try:
                worker, number, event = self._inbox.get(timeout=0.5)
            except queue.Empty:
                yield None, None
                continue
            if event is None:
                yield from self._bury(worker)
                continue
            if isinstance(event, Progress):
                (worker.preparing.discard if event.finished or event.problem else worker.preparing.add)(event.task)
            worker.heard |= dict.fromkeys(worker.jobs if number is None else [number], time.monotonic())
            if isinstance(event, Finished) and number is not None:
                del worker.jobs[number], worker.heard[number]
                self._hand_out()
            yield number, event

    def end(self) -> None:
        self._inbox.shutdown(immediate=True)
        for worker in self._workers:
            if worker.jobs:
                worker.helper.stop()
            else:
                worker.preparing.clear()
                _idle.add(worker)

    def _bury(self, worker: _Worker) -> Generator[tuple[int, Finished]]:
        self._workers.remove(worker)
        worker.helper.stop()
        if len(worker.jobs) == 1:
            cause = "the decoder hung on it" if worker.has_hung else "the decoder crashed on it"
            yield next(iter(worker.jobs)), Finished(MediaError(cause))
        else:
            self._suspects += worker.jobs.items()
            self._on_trial |= worker.jobs.keys()
        self._hand_out()

    def _hand_out(self) -> None:
        while True:
            free = [one for one in self._workers if len(one.jobs) <= self._cores and not self._on_trial & {*one.jobs}]
            worker = min(free, key=lambda one: len(one.jobs), default=None)
            wants_another = len(self._workers) < self._count and (worker is None or bool(worker.jobs))
            if not wants_another and (worker is None or (self._suspects and worker.jobs)):
                return
            if (numbered := self._suspects.popleft() if self._suspects else next(self._waiting, None)) is None:
                return
            if wants_another or worker is None:
                worker = self._hire()
            number, job = numbered
            worker.jobs[number], worker.heard[number] = job, time.monotonic()
            worker.helper.send((number, job, self._device, self._cores))

    def _hire(self) -> _Worker:
        worker = _idle.take(self._surroundings) or _Worker(self._surroundings, self._inbox)
        worker.inbox = self._inbox
        worker.helper.send(None)
        self._workers.append(worker)
        return worker
