"""Runs jobs on a Dask cluster whose workers see the media under the same paths."""

import importlib.util
import itertools
import logging
import math
import pickle
import time
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError
from typing import Any

lazy from distributed import Client, Queue, get_client, get_worker

from hybrid.base import limits
from hybrid.base.errors import HybridError, MediaError
from hybrid.base.progress import Progress
from hybrid.pipeline.jobs import Event, Finished, Job, Share
from hybrid.pipeline.worker import perform

_CONNECT_SECONDS = 15
_EVENTS_AHEAD = 256
_under_way: dict[tuple[str, int], Callable[[Event], None]] = {}


def _on_worker(number: int, packed_job: bytes, device: str, queue_name: str) -> None:
    events: Any = Queue(queue_name, client=get_client())

    def send(event: Event) -> None:
        events.put(pickle.dumps((number, event)))

    _under_way[queue_name, number] = send
    try:
        send(Share(0.0))
        perform(pickle.loads(packed_job), device, get_worker().state.nthreads, _still_preparing, send)
    finally:
        del _under_way[queue_name, number]


def _still_preparing(_: Progress) -> None:
    """A job that waits for a model has not hung."""
    for send in list(_under_way.values()):
        send(Share(0.0))


def run_on_dask(
    jobs: Iterable[tuple[int, Job]], device: str, address: str
) -> Generator[tuple[int | None, Event | None]]:
    """As `run_locally`. Dask runs a lost worker's jobs again elsewhere."""
    if not importlib.util.find_spec("distributed"):
        raise HybridError("--cluster needs Dask: install this package with its `cluster` extra.")
    for logger in ("distributed", "tornado"):
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    try:
        client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise HybridError(f"No Dask scheduler answers at {address}: {error}") from None
    try:
        yield from _events(client, iter(jobs), device)
    except (OSError, CancelledError, RuntimeError, AttributeError) as error:
        # A client that has lost its scheduler fails in several ways, by where it was at the time.
        if client.status == "running" and not isinstance(error, OSError | CancelledError):
            raise
        raise HybridError(
            f"The Dask scheduler at {address} was lost. What was finished is kept; index again to continue."
        ) from None
    finally:
        client.close()


def _events(client: Any, waiting: Iterable[tuple[int, Job]], device: str) -> Generator[tuple[int | None, Event | None]]:
    events: Any = Queue(client=client, maxsize=_EVENTS_AHEAD)
    running: dict[int, Any] = {}
    heard: dict[int, float] = {}
    while True:
        room = 2 * max(sum(client.nthreads().values()), 1) - len(running)
        for number, job in itertools.islice(waiting, max(room, 0)):
            running[number] = client.submit(_on_worker, number, pickle.dumps(job), device, events.name, pure=False)
        if not running:
            return
        try:
            arrived = [events.get(timeout=0.5), *events.get(batch=True)]
        except TimeoutError:
            arrived = []
            yield None, None
        now = time.monotonic()  # all that was sent before now is in hand
        for number, event in map(pickle.loads, arrived):
            if number in running:
                heard[number] = now
                if isinstance(event, Finished):
                    del running[number]
                yield number, event
        for number, future in list(running.items()):
            if future.cancelled():
                raise CancelledError
            if future.status == "error":
                del running[number]
                yield number, Finished(MediaError(f"no worker could finish it: {future.exception()}"))
            elif now - heard.get(number, math.inf) > limits.STALL_SECONDS:
                running.pop(number).cancel()
                yield number, Finished(MediaError("the decoder hung on it; restart the Dask worker to free its thread"))
