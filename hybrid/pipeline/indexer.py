"""Brings a library up to date with files on disk."""

import os
import time
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from hybrid.base.errors import MediaError
from hybrid.base.progress import Progress, Report
from hybrid.media.discover import Found, discover
from hybrid.pipeline.holdings import Holdings
from hybrid.pipeline.intake import Arrival, take_in
from hybrid.pipeline.jobs import Event, Finished, Share
from hybrid.pipeline.planning import Plan, Wishes, job_for, plan
from hybrid.pipeline.recorder import Recorder
from hybrid.pipeline.running import Machines
from hybrid.pipeline.settling import settle
from hybrid.pipeline.succession import succeed
from hybrid.store.files import read_files
from hybrid.store.parts import all_parts, drop_parts, read_parts
from hybrid.store.recordings import read_failures, read_recordings, with_predecessors, write_failures
lazy from hybrid.pipeline.derive import current_indexes
lazy from hybrid.pipeline.folder_watch import touched

_COMMIT_SECONDS = 1.0
_DERIVE_SECONDS = 5.0
_LEAST_BYTES = 200_000  # bytes stand in for work in the progress bar, and small files count too


@dataclass
class IndexReport:
    """What a run did. `partial` and `failed` give each path its cause, and `notes` what else there is to know.

    `passed_over` counts the files that are no recordings, by extension, and `skipped` lists what a rule left out.
    """

    indexed: list[str] = field(default_factory=list)
    unchanged: int = 0
    moved: int = 0
    partial: dict[str, str] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    passed_over: dict[str, int] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)


def index_paths(
    holdings: Holdings,
    paths: Iterable[str | Path],
    exclude: Sequence[str],
    wishes: Wishes,
    machines: Machines,
    report: Report,
    only: Collection[str] | None = None,
) -> IndexReport:
    """With `only`, it looks at nothing but what those paths touch."""
    discovery = discover(paths, holdings.database.folder, exclude)
    if only is not None:
        problems = {path: cause for path, cause in discovery.problems.items() if path in only}
        discovery = replace(
            discovery, found=touched(discovery.found, set(only)), problems=problems, passed_over=Counter(), skipped=[]
        )
    result = IndexReport(failed=discovery.problems, passed_over=dict(discovery.passed_over), skipped=discovery.skipped)
    found = [item for item in discovery.found if _has_options(item, wishes, result.failed)]
    intake = take_in(holdings, found, result.failed, machines.run_here, report)
    plans = _plans(holdings, intake.arrivals, wishes)
    result.moved, result.unchanged = intake.moved, len(intake.paths) - len(plans)
    if plans:
        _Indexing(holdings, plans, result, report).run(machines)
    waiting = with_predecessors(holdings.database)
    for arrival in intake.arrivals:
        if arrival.file in waiting and (note := succeed(holdings, arrival.file)):
            result.notes[arrival.path] = "; ".join(filter(None, [note, result.notes.get(arrival.path)]))
    _keep_failures(holdings, intake.paths, result.failed)
    return result


def _has_options(item: Found, wishes: Wishes, failures: dict[str, str]) -> bool:
    try:
        wishes.options_for(item.path)
    except MediaError as error:
        failures[item.path] = str(error)
    return item.path not in failures


def _plans(holdings: Holdings, arrivals: list[Arrival], wishes: Wishes) -> dict[int, Plan]:
    database, kept = holdings.database, holdings.options
    if wishes.again and arrivals:
        with database.transaction():
            for arrival in arrivals:
                _drop_with_followers(holdings, arrival.file, wishes.again)
    recordings, parts = read_recordings(database), all_parts(database)
    plans = (
        plan(holdings, arrival, recordings[arrival.file], parts.get(arrival.file, []), wishes, kept)
        for arrival in arrivals
        if arrival.file in recordings and recordings[arrival.file].info
    )
    return {one.recording.id: one for one in plans if one.steps}


def _drop_with_followers(holdings: Holdings, file: int, names: Collection[str]) -> None:
    """What was made from a part goes with it, since the new one may differ though its recipe is the same."""
    doomed, info = set(names), read_recordings(holdings.database, file)[file].info
    for modality in holdings.modalities:
        inputs = modality.inputs(info, {}) if info else modality.made_from
        if doomed & {*inputs.needs, *inputs.uses}:
            doomed.add(modality.name)
    drop_parts(holdings.database, [part.id for part in read_parts(holdings.database, file) if part.name in doomed])
    settle(holdings, file, anew=True)


def _keep_failures(holdings: Holdings, tried: set[str], failures: dict[str, str]) -> None:
    earlier = read_failures(holdings.database)
    cleared = [path for path in earlier if path in tried or not os.path.lexists(path)]
    lasting = {path: cause for path, cause in failures.items() if os.path.lexists(path)}
    write_failures(holdings.database, cleared, lasting)


class _Indexing:
    """Events are stored in groups, since each commit waits for the disk."""

    def __init__(self, holdings: Holdings, plans: dict[int, Plan], result: IndexReport, report: Report) -> None:
        self._holdings, self._result, self._report = holdings, result, report
        self._recorders = {file: Recorder(holdings, one) for file, one in plans.items()}
        self._weights = {file: one.arrival.size + _LEAST_BYTES for file, one in plans.items()}
        self._total, self._finished = sum(self._weights.values()), 0
        self._shares: dict[int, float] = {}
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
            self._advance(file, event.done)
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
            else:
                result.unchanged += 1
            for listing, lines in ((result.partial, stored[0].problems), (result.notes, stored[0].notes)):
                if lines:
                    listing[path] = "; ".join(lines)
        self._finished += self._weights[file]
        self._advance(file, 0.0, result.failed.get(path) or result.partial.get(path, ""))
        del self._shares[file], self._recorders[file]

    def _advance(self, file: int, share: float, problem: str = "") -> None:
        self._shares[file] = min(share, 0.999)
        done = self._finished + sum(self._weights[number] * part for number, part in self._shares.items())
        path = self._recorders[file].plan.arrival.path
        self._report(Progress("Indexing", done, self._total, detail=path, problem=problem))
