"""Brings a library up to date with files on disk."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from hybrid.base.errors import MediaError
from hybrid.base.progress import Report
from hybrid.media.discover import Found, discover
from hybrid.pipeline.current_parts import choose_current_parts
from hybrid.pipeline.holdings import Holdings
from hybrid.pipeline.index_report import IndexReport
from hybrid.pipeline.intake import Arrival, take_in
from hybrid.pipeline.one_pass import OnePass
from hybrid.pipeline.passes import FIRST_LOOK, Pass, passes_for
from hybrid.pipeline.planning import Plan, RunRequest, plan
from hybrid.pipeline.running import Machines
from hybrid.pipeline.succession import compare_with_predecessor
from hybrid.pipeline.tally import Tally
from hybrid.pipeline.workers import dismiss_idle_workers
from hybrid.store.files import shot_count
from hybrid.store.parts import all_parts, drop_parts, read_parts
from hybrid.store.recordings import read_failures, read_recordings, with_predecessors, write_failures
lazy from hybrid.pipeline.derive import current_indexes
lazy from hybrid.pipeline.folder_watch import touched

_MOST_DEAD_ROWS = 1.25  # times the live ones


def index_paths(
    holdings: Holdings,
    paths: Iterable[str | Path],
    exclude: Sequence[str],
    request: RunRequest,
    machines: Machines,
    report: Report,
    only: Collection[str] | None = None,
    *,
    quick: bool = False,
) -> IndexReport:
    """With `only`, it looks at nothing but what those paths touch. If `quick`, it stops after the first look."""
    discovery = discover(paths, holdings.database.folder, exclude)
    if only is not None:
        problems = {path: cause for path, cause in discovery.problems.items() if path in only}
        discovery = replace(
            discovery, found=touched(discovery.found, set(only)), problems=problems, passed_over=Counter(), skipped=[]
        )
    result = IndexReport(failed=discovery.problems, passed_over=dict(discovery.passed_over), skipped=discovery.skipped)
    found = [item for item in discovery.found if _has_options(item, request, result.failed)]
    intake = take_in(holdings, found, result.failed, machines.run_here, report)
    _drop_parts(holdings, intake.arrivals, request.again)
    if plans := _plans(holdings, intake.arrivals, request, first_look=quick):
        passes = [FIRST_LOOK] if quick else passes_for(plans.values(), machines)
        _run_passes(holdings, plans, passes, request, machines, result, report)
    result.moved, result.unchanged = intake.moved, len(intake.paths - {*result.indexed, *result.failed})
    # Whether a recording is the one that was there before cannot be told from a first look.
    waiting = set() if quick else with_predecessors(holdings.database)
    for arrival in intake.arrivals:
        if arrival.file in waiting and (note := compare_with_predecessor(holdings, arrival.file)):
            result.notes[arrival.path] = "; ".join(filter(None, [note, result.notes.get(arrival.path)]))
    _keep_failures(holdings, intake.paths, result.failed)
    return result


def _has_options(item: Found, request: RunRequest, failures: dict[str, str]) -> bool:
    try:
        request.options_for(item.path)
    except MediaError as error:
        failures[item.path] = str(error)
    return item.path not in failures


def _plans(
    holdings: Holdings, arrivals: Iterable[Arrival], request: RunRequest, *, first_look: bool
) -> dict[int, Plan]:
    recordings, parts, kept = read_recordings(holdings.database), all_parts(holdings.database), holdings.options
    plans = (
        plan(
            holdings,
            arrival,
            recordings[arrival.file],
            parts.get(arrival.file, []),
            request,
            kept,
            first_look=first_look,
        )
        for arrival in arrivals
        if arrival.file in recordings and recordings[arrival.file].info
    )
    return {one.recording.id: one for one in plans if one.steps}


def _run_passes(
    holdings: Holdings,
    plans: dict[int, Plan],
    passes: list[Pass],
    request: RunRequest,
    machines: Machines,
    result: IndexReport,
    report: Report,
) -> None:
    tried: dict[int, set[str]] = {file: set() for file in plans}

    def work_of(turn: Pass, among: dict[int, Plan], done: dict[int, set[str]]) -> dict[int, Plan]:
        """Files that cannot be searched yet come first."""
        if turn.is_first_look and len(passes) > 1:  # others have nothing to gain from two passes
            timed = (
                one for one in among.values() if one.recording.info and one.recording.info.kind in ("video", "audio")
            )
            return _plans(holdings, (one.arrival for one in timed), request, first_look=True)
        chosen = (one._replace(steps=turn.steps(one, done[file])) for file, one in among.items())
        work = {one.recording.id: one for one in sorted(chosen, key=lambda one: one.recording.is_listed) if one.steps}
        for file, one in work.items():
            done[file] |= {step.modality.name for step in one.steps}
        return work

    foreseen: dict[int, set[str]] = {file: set() for file in plans}
    listed = (file for file, one in plans.items() if one.recording.is_listed)
    tally = Tally([_costs(work_of(turn, plans, foreseen)) for turn in passes], len(plans), listed, report)
    for number, turn in enumerate(passes):
        if number:
            left = (one.arrival for one in plans.values() if one.arrival.path not in result.failed)
            plans = _plans(holdings, left, request, first_look=False)
            current_indexes(holdings, report)
        if turn.needs_other_models:  # they may have to be converted, which takes the memory that the last ones hold
            dismiss_idle_workers()
        tally.begin(turn.subject, _costs(work := work_of(turn, plans, tried)))
        if work:
            OnePass(holdings, work, result, tally, report).run(machines)
    result.indexed = [path for path in dict.fromkeys(result.indexed) if path not in result.failed]
    # A file that gained a part has left its earlier rows in the indexes, which every search would have to scan.
    if holdings.database.exists:
        rows = current_indexes(holdings, report).columns.rows("shot.file")
        if rows > _MOST_DEAD_ROWS * shot_count(holdings.database):
            current_indexes(holdings, report, anew=True)
    tally.end()


def _costs(plans: dict[int, Plan]) -> dict[int, float]:
    return {file: sum(step.cost for step in one.steps) for file, one in plans.items()}


def _drop_parts(holdings: Holdings, arrivals: list[Arrival], names: Collection[str]) -> None:
    if names and arrivals:
        with holdings.database.transaction():
            for arrival in arrivals:
                _drop_with_followers(holdings, arrival.file, names)


def _drop_with_followers(holdings: Holdings, file: int, names: Collection[str]) -> None:
    """What was made from a part goes with it, since the new one may differ though its recipe is the same."""
    doomed, info = set(names), read_recordings(holdings.database, file)[file].info
    for modality in holdings.modalities:
        inputs = modality.inputs(info, {}) if info else modality.made_from
        if doomed & {*inputs.needs, *inputs.uses}:
            doomed.add(modality.name)
    drop_parts(holdings.database, [part.id for part in read_parts(holdings.database, file) if part.name in doomed])
    choose_current_parts(holdings, file, anew=True)


def _keep_failures(holdings: Holdings, tried: set[str], failures: dict[str, str]) -> None:
    earlier = read_failures(holdings.database)
    cleared = [path for path in earlier if path in tried or not os.path.lexists(path)]
    lasting = {path: cause for path, cause in failures.items() if os.path.lexists(path)}
    write_failures(holdings.database, cleared, lasting)
