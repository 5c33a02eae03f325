"""Stores what a worker sends of one file."""

import json
from collections.abc import Sequence

from hybrid.base.bugs import explained
from hybrid.base.errors import HybridError, MediaError
from hybrid.base.records import Problem
from hybrid.pipeline.current_parts import choose_current_parts
from hybrid.pipeline.holdings import Holdings
from hybrid.pipeline.jobs import Begun, Event, Failed, Finished, Reached, StretchMade
from hybrid.pipeline.planning import Plan, failure_kind
from hybrid.pipeline.timeline import SHOTS, Timeline
from hybrid.store import parts
from hybrid.store.shot_names import check_names


class Recorder:
    """`failure` says why the file has no shots."""

    def __init__(self, holdings: Holdings, plan: Plan) -> None:
        self._holdings, self._database, self.plan = holdings, holdings.database, plan
        self._file, self._options = plan.recording.id, {step.modality.name: step.options for step in plan.steps}
        self._open: dict[str, int] = {}
        self.failure = ""
        self.has_made_a_part = False

    def record(self, events: Sequence[Event]) -> None:
        """To be called in a transaction."""
        if self.failure:
            return
        if not self.plan.arrival.is_unchanged():
            parts.drop_parts(self._database, self._still_open().values())
            self.failure = "it changed while it was being read; the next run will index it"
            return
        self._open = self._still_open()
        must_settle = False
        for event in events:
            must_settle |= self._record(event)
        if must_settle:
            choose_current_parts(self._holdings, self._file)

    def _still_open(self) -> dict[str, int]:
        """Another run may have finished a part since, or the recording may have been removed."""
        return {name: part for name, part in self._open.items() if parts.is_unfinished(self._database, part)}

    def _record(self, event: Event) -> bool:
        """Whether a part has ended."""
        database = self._database
        match event:
            case Begun(name, recipe) if name not in self._holdings.switched_off:  # it may have been erased meanwhile
                part = parts.begin_part(database, self._file, name, recipe, json.dumps(self._options[name]))
                if part and parts.is_unfinished(database, part):
                    self._open[name] = part
            case StretchMade(name, number, data, stills) if name in self._open:
                parts.add_stretch(database, self._open[name], number, data, stills)
            case Reached(name, stretches, None, problems) if name in self._open:
                self._finish(name, stretches, problems)
                return True
            case Reached(name, stretches, bytes(bookmark), problems) if name in self._open:
                parts.set_bookmark(database, self._open[name], stretches, bookmark, problems)
            case Failed(name, error):
                self._fail([name], error)
                return True
            case Finished(HybridError() as error):
                self._fail(list(self._open) or [SHOTS], error)
                return True
            case Finished():
                return True
        return False

    def _finish(self, name: str, stretches: int, problems: Sequence[Problem]) -> None:
        if name == SHOTS:
            row = next(row for row in parts.read_parts(self._database, self._file) if row.id == self._open[name])
            timeline = Timeline(parts.read_stretches(self._database, row._replace(stretches=stretches)))
            try:
                check_names(self._database, self._file, [shot.shot for shot in timeline.shots])
            except MediaError as error:
                parts.drop_parts(self._database, self._open.values())
                self._open, self.failure = {}, str(error)
                return
        parts.finish_part(self._database, self._open.pop(name), stretches, problems)
        self.has_made_a_part = True

    def _fail(self, names: list[str], error: HybridError) -> None:
        cause = explained(error)
        shots = self._holdings.modalities[SHOTS]
        assert self.plan.recording.info
        if {SHOTS, *shots.inputs(self.plan.recording.info, {}).needs} & {*names}:
            self.failure = self.failure or cause
        for name in self._open.keys() & names:
            message = f"no {self._holdings.modalities[name].finds}: {cause}"
            parts.fail_part(self._database, self._open.pop(name), Problem(failure_kind(name), message))
