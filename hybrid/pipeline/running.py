"""Where jobs run."""

from collections.abc import Generator, Iterable
from typing import NamedTuple

from hybrid.pipeline.jobs import Event, Job
from hybrid.pipeline.workers import run_locally
lazy from hybrid.pipeline.dask_workers import run_on_dask


class Machines(NamedTuple):
    """`scheduler` is the address of a Dask cluster, if one is to do the analysis."""

    device: str
    cores: int | None
    scheduler: str | None

    def run(self, jobs: Iterable[tuple[int, Job]]) -> Generator[tuple[int | None, Event | None]]:
        return run_on_dask(jobs, self.device, self.scheduler) if self.scheduler else self.run_here(jobs)

    def run_here(self, jobs: Iterable[tuple[int, Job]]) -> Generator[tuple[int | None, Event | None]]:
        return run_locally(jobs, self.device, self.cores)
