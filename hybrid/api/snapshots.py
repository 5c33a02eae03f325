"""Keeps a snapshot of a library in step with what is stored."""

import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial

from hybrid.base.progress import Report
from hybrid.pipeline.holdings import Holdings
lazy from hybrid.pipeline.derive import current_indexes, keep_derived
lazy from hybrid.pipeline.outside import example_frames
lazy from hybrid.scoring.frames import FrameTable
lazy from hybrid.scoring.snapshot import Snapshot
lazy from hybrid.search.runner import Runner


def _examine(holdings: Holdings, path: str, clip: tuple[float, float] | None, parts: Collection[str]) -> FrameTable:
    """A function of its own, so that analysis is imported only for a query that has such an example."""
    return example_frames(holdings, path, clip, parts)


class Snapshots:
    def __init__(self, holdings: Holdings, report: Report) -> None:
        self._holdings, self._report, self.lock = holdings, report, threading.RLock()
        self._latest: tuple[int, Runner] | None = None

    def runner(self) -> Runner:
        with self.lock:
            holdings, version = self._holdings, self._holdings.database.version
            if self._latest is None or self._latest[0] != version:
                indexes = current_indexes(holdings, self._report)
                examine = partial(_examine, holdings)
                snapshot = Snapshot(holdings.database, *indexes, holdings.options, holdings.models, examine)
                self._latest = version, Runner(snapshot)
            return self._latest[1]

    def current(self) -> Snapshot:
        return self.runner().snapshot

    @contextmanager
    def working(self) -> Iterator[Runner]:
        """Lends the runner to one thread at a time, and afterwards saves any arrays that were slow to compute."""
        with self.lock:
            yield (runner := self.runner())
            if not self._holdings.database.is_read_only:
                keep_derived(runner.snapshot.frames.unsaved)

    def forget(self) -> None:
        with self.lock:
            self._latest = None
