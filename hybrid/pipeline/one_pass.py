"""One round of the files: hands their jobs out, and stores what comes back."""

import time
from contextlib import closing
from functools import partial

from hybrid.base.progress import Progress, Report
from hybrid.pipeline.holdings import Holdings
from hybrid.pipeline.index_report import IndexReport
from hybrid.pipeline.jobs import Event, Finished, Share
from hybrid.pipeline.planning import Plan, job_for
from hybrid.pipeline.recorder import Recorder
from hybrid.pipeline.running import Machines
from hybrid.pipeline.tally import Tally
from hybrid.store.files import read_files, revision_of
from hybrid.store.parts import read_parts
lazy from hybrid.pipeline.derive import current_indexes

_COMMIT_SECONDS = 1.0
_DERIVE_SECONDS = 5.0


class OnePass:
    """Events are stored in groups, since each commit waits for the disk."""

    def __init__(
        self, holdings: Holdings, plans: dict[int, Plan], result: IndexReport, tally: Tally, report: Report
    ) -> None:
        self._holdings, self._result, self._report = holdings, result, report
        self._recorders = {file: Recorder(holdings, one) for file, one in plans.items()}
        self._tally = tally
        self._waiting: dict[int, list[Event]] = {}
        self._committed = self._derived = time.monotonic()

    def run(self, machines: Machines) -> None:
        parts_of = partial(read_parts, self._holdings.database)
        plans = [recorder.plan for recorder in self._recorders.values()]
        jobs = ((one.recording.id, job_for(self._holdings, one, parts_of(one.recording.id))) for one in plans)
        try:
            with closing(machines.run(jobs)) as events:
                for file, event in events:
                    self._take(file, event)
        finally:
            self._commit()

    def _take(self, file: int | None, event: Event | None) -> None:
        if isinstance(event, Progress):
            self._report(event)
        elif file is not None and isinstance(event, Share):
            self._tally.advance(file, self._recorders[file].plan.arrival.path, event.done)
        elif file is not None and event is not None:
            self._waiting.setdefault(file, []).append(event)
        if time.monotonic() - self._committed > _COMMIT_SECONDS:
            self._commit()
            self._derive_now_and_then()

    def _commit(self) -> None:
        waiting, self._waiting = self._waiting, {}
        if waiting:
            with self._holdings.database.transaction():
                for file, events in waiting.items():
                    self._recorders[file].record(events)
        self._tally.searchable |= {file for file in waiting if revision_of(self._holdings.database, file)}
        for file, events in waiting.items():
            if isinstance(events[-1], Finished):
                self._conclude(file)
        self._committed = time.monotonic()

    def _derive_now_and_then(self) -> None:
        """So that a search finds the files that are finished, without waiting."""
        if time.monotonic() - self._derived > _DERIVE_SECONDS:
            current_indexes(self._holdings, self._report, leave=self._recorders)
            self._derived = time.monotonic()

    def _conclude(self, file: int) -> None:
        recorder, result = self._recorders[file], self._result
        path, stored = recorder.plan.arrival.path, read_files(self._holdings.database, file)
        if recorder.failure:
            result.failed[path] = recorder.failure
        elif stored:
            if recorder.has_made_a_part:
                result.indexed.append(path)
            for listing, lines in ((result.partial, stored[0].problems), (result.notes, stored[0].notes)):
                listing.pop(path, None)
                if lines:
                    listing[path] = "; ".join(lines)
        self._tally.finish(file, path, result.failed.get(path) or result.partial.get(path, ""))
        del self._recorders[file]
