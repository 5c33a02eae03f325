"""Which parts of a recording are to be made."""

import json
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from hybrid.base.records import Problem
from hybrid.pipeline.holdings import Holdings
from hybrid.pipeline.intake import Arrival
from hybrid.pipeline.jobs import Analyse, Step, Unfinished
from hybrid.pipeline.modality import Modalities, Modality
from hybrid.pipeline.options import Options
from hybrid.pipeline.recipes import made_with, own_options, recipe_of
from hybrid.pipeline.timeline import FIRST_LOOK, SHOTS
from hybrid.store.parts import PartRow, packed_stretches, read_bookmark
from hybrid.store.recordings import Recording


class RunRequest:
    """What one run asks for: the options that were named, and the parts to leave out or to make again."""

    def __init__(self, modalities: Modalities, named: Options, skip: Collection[str], again: Collection[str]) -> None:
        self.skip, self.again = skip, again
        self._named = {name: named[name] for name in modalities.options if named.get(name) is not None}
        self._for_each_file = {
            name: read(value) for name, value in self._named.items() if (read := modalities.options[name].for_each_file)
        }

    def options_for(self, path: str) -> dict[str, Any]:
        """Raises `MediaError` if one of them has no value for this file."""
        return self._named | {name: value_for(path) for name, value_for in self._for_each_file.items()}


class Plan(NamedTuple):
    """`recipes` are those of the parts that stay as they are."""

    arrival: Arrival
    recording: Recording
    steps: list[Step]
    recipes: dict[str, str]


def plan(
    holdings: Holdings,
    arrival: Arrival,
    recording: Recording,
    parts: Sequence[PartRow],
    request: RunRequest,
    kept: Options,
    *,
    first_look: bool = False,
) -> Plan:
    """A file option that is not named stays as the part, or else the file's latest part, was made with."""
    assert recording.info
    named, finished = request.options_for(arrival.path), {part.name: part for part in parts if part.state == "done"}
    earlier = [(part.name, json.loads(part.options)) for part in parts if part.options != "{}"]
    steps, expected, recipes = list[Step](), dict[str, str](), dict[str, str]()
    for modality in holdings.modalities:
        if not modality.applies(recording.info):
            continue
        name, done = modality.name, finished.get(modality.name)
        is_skipped = name in request.skip or (first_look and not modality.in_first_look)
        if is_skipped and not done:
            continue
        layers = [options for _, options in sorted(earlier, key=lambda pair: pair[0] == name)]
        options = own_options(modality, *layers, named, kept)
        # Shots that a reference lists, and those of a photograph or a sound, are final from the start.
        if first_look and name == SHOTS and recording.info.kind == "video" and not options.get("shots"):
            if done and done.current and not is_provisional(done):
                return Plan(arrival, recording, [], {})
            options[FIRST_LOOK] = True
        recipe = recipe_of(modality, recording.info, options, recording.sources, expected)
        inputs = modality.inputs(recording.info, options)
        follows_a_step = any(step.modality.name in (*inputs.needs, *inputs.uses) for step in steps)
        is_right = done is not None and done.recipe == recipe
        if is_skipped or arrival.out_of_reach & {*inputs.sources}:
            if done and _is_still_right(modality, recording, done, kept, recipes):
                expected[name] = recipes[name] = done.recipe
        elif recipe and (follows_a_step or not is_right):
            looked = {FIRST_LOOK: True} if first_look else {}
            cost = modality.cost(recording.info, options | looked, recording.sources)
            steps.append(Step(modality, options, done.recipe if done else None, cost=cost))
            expected[name] = recipe
        elif recipe:
            expected[name] = recipes[name] = recipe
    return Plan(arrival, recording, steps, recipes)


def _is_still_right(
    modality: Modality, recording: Recording, part: PartRow, kept: Options, recipes: dict[str, str]
) -> bool:
    assert recording.info
    return part.recipe == recipe_of(
        modality, recording.info, made_with(modality, part, kept), recording.sources, recipes
    )


def is_provisional(part: PartRow) -> bool:
    return part.name == SHOTS and FIRST_LOOK in json.loads(part.options)


def job_for(holdings: Holdings, plan: Plan, parts: Sequence[PartRow]) -> Analyse:
    """With all that the worker needs from the store, which it cannot reach."""
    database, arrival, info = holdings.database, plan.arrival, plan.recording.info
    assert info
    inputs = [step.modality.inputs(info, step.options) for step in plan.steps]
    read = {name for one in inputs for name in (*one.needs, *one.uses)}

    def data_of(part: PartRow) -> list[bytes]:
        return list(packed_stretches(database, part)) if part.name in read else []

    unfinished = {
        part.name: Unfinished(part.recipe, part.stretches, bookmark, _lasting_problems(part), data_of(part))
        for part in parts
        if part.state != "done" and (bookmark := read_bookmark(database, part.id))
    }
    steps = [step._replace(unfinished=unfinished.get(step.modality.name)) for step in plan.steps]
    usable = plan.recipes.keys() | {step.modality.name for step in steps}
    given = {part.name: data_of(part) for part in parts if part.state == "done" and part.name in read & usable}
    job = Analyse(
        arrival.path, info, steps, arrival.sidecars, plan.recording.sources, plan.recipes, given, arrival.shift
    )
    current = [part for part in parts if part.current]
    if SHOTS in plan.recipes or not any(map(is_provisional, current)):
        return job
    looked_at = (part for part in current if holdings.modalities[part.name].in_first_look)
    return job._replace(first_look={part.name: list(packed_stretches(database, part)) for part in looked_at})


def _lasting_problems(part: PartRow) -> list[Problem]:
    problems = (Problem(*problem) for problem in json.loads(part.problems))
    return [problem for problem in problems if problem.kind != failure_kind(part.name)]


def failure_kind(part: str) -> str:
    return f"failed {part}"
