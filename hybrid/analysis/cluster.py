"""Runs jobs on a Dask cluster whose workers see the media under the same paths."""

import importlib.util
import itertools
import logging
from collections.abc import Iterable, Iterator
from typing import Any

lazy from distributed import Client, KilledWorker, as_completed, get_worker

from hybrid.analysis.job import Job
from hybrid.analysis.local import Outcome
from hybrid.analysis.worker import attempt
from hybrid.base.errors import HybridError, MediaError
from hybrid.base.records import Record


def _on_worker(job: Job) -> Record | HybridError:
    return attempt(job, get_worker().state.nthreads)


def run_on_cluster(jobs: Iterable[tuple[int, Job]], address: str) -> Iterator[Outcome]:
    """Each job's outcome as it finishes. Dask runs a lost worker's jobs again elsewhere."""
    if not importlib.util.find_spec("distributed"):
        raise HybridError("--cluster needs Dask: install this package with its `cluster` extra.")
    logging.getLogger("distributed").setLevel(logging.ERROR)
    try:
        client: Any = Client(address, timeout=15, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise HybridError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        waiting, numbers = iter(jobs), dict[str, int]()
        running: Any = as_completed(loop=client.loop)

        def top_up() -> None:
            # Few jobs are out at once, so that finished records never pile up on the workers.
            room = 2 * max(sum(client.nthreads().values()), 1) - len(numbers)
            for number, job in itertools.islice(waiting, max(room, 0)):
                future = client.submit(_on_worker, job, pure=False)
                numbers[future.key] = number
                running.add(future)

        top_up()
        for future in running:
            try:
                outcome = future.result()
            except KilledWorker:
                outcome = MediaError("every worker that took it died")
            number = numbers.pop(future.key)
            top_up()
            yield number, outcome
