"""Runs jobs on a Dask cluster whose workers see the media under the same paths."""

import importlib.util
import itertools
import logging
import pickle
from collections.abc import Generator, Iterable
from concurrent.futures import CancelledError
from typing import Any

lazy from distributed import Client, Queue, get_worker

from hybrid.base.errors import HybridError, MediaError
from hybrid.base.progress import silent
from hybrid.pipeline.jobs import Event, Finished, Job
from hybrid.pipeline.worker import perform

_CONNECT_SECONDS = 15
_EVENTS_AHEAD = 256


def _on_worker(number: int, packed_job: bytes, device: str, events: Any) -> None:
    def send(event: Event) -> None:
        events.put(pickle.dumps((number, event)))

    perform(pickle.loads(packed_job), device, get_worker().state.nthreads, silent, send)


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
            f"The Dask scheduler at {address} was lost. What was finished is kept; index again to go on."
        ) from None
    finally:
        client.close()


def _events(client: Any, waiting: Iterable[tuple[int, Job]], device: str) -> Generator[tuple[int | None, Event | None]]:
    events: Any = Queue(client=client, maxsize=_EVENTS_AHEAD)
    running: dict[int, Any] = {}
    while True:
        room = 2 * max(sum(client.nthreads().values()), 1) - len(running)
        for number, job in itertools.islice(waiting, max(room, 0)):
            running[number] = client.submit(_on_worker, number, pickle.dumps(job), device, events, pure=False)
        if not running:
            return
        try:
            arrived = [events.get(timeout=0.5), *events.get(batch=True)]
        except TimeoutError:
            arrived = []
            yield None, None
        for number, event in map(pickle.loads, arrived):
            if number in running:
                if isinstance(event, Finished):
                    del running[number]
                yield number, event
        for number, future in list(running.items()):
            if future.cancelled():
                raise CancelledError
            if future.status == "error":
                del running[number]
                yield number, Finished(MediaError(f"no worker could finish it: {future.exception()}"))
