"""Runs jobs in worker processes on this machine."""

import contextlib
import os
import pickle
import queue
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from hybrid.analysis.job import Job
from hybrid.base import limits
from hybrid.base.errors import HybridError, MediaError
from hybrid.base.processes import core_count, start_helper
from hybrid.base.progress import Report
from hybrid.base.records import FrameBlock, Record
from hybrid.base.spool import Spool

Outcome = tuple[int, Record | HybridError]
_CORES_A_WORKER = 8  # past this, one interpreter's lock holds the threads back
_BYTES_A_WORKER = 5 * 2**30
# Each call is already one of several at once, so more threads would only fight for the cores.
_SINGLE_THREADED = {"OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
# glibc would hand each large array back to the system, and fault its pages in again for the next.
_KEEP_MEMORY = {"MALLOC_ARENA_MAX": "4", "MALLOC_MMAP_THRESHOLD_": str(2**24), "MALLOC_TRIM_THRESHOLD_": str(2**25)}


class _Worker:
    def __init__(self, cores: int, inbox: queue.Queue[tuple[_Worker, Any]]) -> None:
        self.process = start_helper("hybrid.analysis.worker", str(cores), **_SINGLE_THREADED, **_KEEP_MEMORY)  # type: ignore[arg-type]
        self.jobs: dict[int, Job] = {}
        self.heard: dict[int, float] = {}
        self.preparing: set[str] = set()
        threading.Thread(target=self._listen, args=(inbox,), daemon=True).start()

    def _listen(self, inbox: queue.Queue[tuple[_Worker, Any]]) -> None:
        assert self.process.stdout
        blocks = defaultdict[int, Spool[FrameBlock]](Spool)
        try:
            with self.process.stdout as pipe:
                while True:
                    kind, number, value = message = pickle.load(pipe)
                    if kind == "block":
                        blocks[number].extend([value])
                        continue
                    if kind == "done" and number in blocks:
                        value.blocks = blocks.pop(number)
                    inbox.put((self, message))
        except EOFError, pickle.UnpicklingError:
            inbox.put((self, ("died", None, None)))
        except OSError as error:
            inbox.put((self, ("full", None, error)))

    def give(self, number: int, job: Job) -> None:
        assert self.process.stdin
        self.jobs[number], self.heard[number] = job, time.monotonic()
        with contextlib.suppress(OSError):  # its death arrives as a message
            pickle.dump((number, job), self.process.stdin)
            self.process.stdin.flush()

    def stalled(self) -> bool:
        return not self.preparing and any(time.monotonic() - self.heard[n] > limits.STALL_SECONDS for n in self.jobs)

    def stop(self) -> None:
        assert self.process.stdin
        self.process.kill()
        self.process.wait()
        with contextlib.suppress(OSError):
            self.process.stdin.close()


def _worker_count(cores: int) -> int:
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") if hasattr(os, "sysconf") else 0
    return max(min(-(-cores // _CORES_A_WORKER), memory // _BYTES_A_WORKER), 1)


def run_locally(
    jobs: Iterable[tuple[int, Job]], cores: int | None, report: Report, advance: Callable[[int, float], None]
) -> Iterator[Outcome]:
    """Each job's outcome as it finishes. The jobs of a worker that died are tried again, each alone."""
    cores = cores or core_count()
    count = _worker_count(cores)
    share = max(cores // count, 1)
    inbox: queue.Queue[tuple[_Worker, Any]] = queue.Queue()
    workers: list[_Worker] = []
    waiting = iter(jobs)
    suspects: deque[tuple[int, Job]] = deque()
    on_trial: set[int] = set()

    def hand_out() -> None:
        while True:
            free = [worker for worker in workers if len(worker.jobs) <= share and not on_trial & worker.jobs.keys()]
            worker = min(free, key=lambda worker: len(worker.jobs), default=None)
            fresh = len(workers) < count and (worker is None or bool(worker.jobs))
            if not fresh and (worker is None or (suspects and worker.jobs)):
                return
            if (job := suspects.popleft() if suspects else next(waiting, None)) is None:
                return
            if fresh or worker is None:
                workers.append(worker := _Worker(share, inbox))
            worker.give(*job)

    try:
        hand_out()
        while any(worker.jobs for worker in workers):
            # Word from a worker may still be waiting, if the caller was slow to come back.
            for worker in filter(_Worker.stalled, workers if inbox.empty() else ()):
                worker.process.kill()
            try:
                worker, (kind, number, value) = inbox.get(timeout=1)
            except queue.Empty:
                continue
            if kind == "progress":
                (worker.preparing.discard if value.finished else worker.preparing.add)(value.task)
                worker.heard = dict.fromkeys(worker.jobs, time.monotonic())
                report(value)
            elif kind == "share":
                worker.heard[number] = time.monotonic()
                advance(number, value)
            elif kind == "done":
                del worker.jobs[number], worker.heard[number]
                hand_out()
                yield number, value
            elif kind == "full":
                raise HybridError(f"The temporary folder cannot be written: {value.strerror}")
            else:
                workers.remove(worker)
                cause = "the decoder hung on it" if worker.stalled() else "the decoder crashed on it"
                worker.stop()
                if len(worker.jobs) == 1:
                    yield next(iter(worker.jobs)), MediaError(cause)
                else:
                    suspects += worker.jobs.items()
                    on_trial |= worker.jobs.keys()
                hand_out()
    finally:
        for worker in workers:
            worker.stop()
