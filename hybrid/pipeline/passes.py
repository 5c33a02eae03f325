"""The order of a run's work. With much to do, what helps a search most is done for every file first."""

from collections.abc import Collection
from typing import NamedTuple

from hybrid.base.processes import core_count
from hybrid.pipeline.jobs import Step
from hybrid.pipeline.planning import Plan
from hybrid.pipeline.running import Machines
lazy from hybrid.models.runtime import is_ready

_MUCH_TO_DO = 120.0  # seconds of waiting; a choice, which the manual states


class Pass(NamedTuple):
    """One round of the files. `subject` is what it is about, for people."""

    subject: str
    is_first_look: bool = False
    hears: bool = True
    needs_other_models: bool = False

    def steps(self, plan: Plan, tried: Collection[str]) -> list[Step]:
        """Those of a plan that it takes. What an earlier pass `tried` has failed, if it is still to do."""
        waiting = set() if self.hears else _after_the_sound(plan)
        return [step for step in plan.steps if step.modality.name not in {*waiting, *tried}]


FIRST_LOOK = Pass("first look", is_first_look=True)
_PICTURES, _SOUND, _EVERYTHING = Pass("pictures", hears=False), Pass("sound", needs_other_models=True), Pass("")


def passes_for(plans: Collection[Plan], machines: Machines) -> list[Pass]:
    if not any(plan.recording.info and plan.recording.info.kind == "video" for plan in plans):
        return [_EVERYTHING]
    heard = [step for plan in plans for step in plan.steps if step.modality.needs_sound]
    if sum(step.cost for plan in plans for step in plan.steps) > _MUCH_TO_DO * (machines.cores or core_count()):
        return [FIRST_LOOK, _PICTURES, _SOUND] if heard else [FIRST_LOOK, _EVERYTHING]
    # Pictures do not wait for a recogniser to be fetched.
    models = {model[1:] for step in heard for model in step.modality.models(step.options, "cpu")}
    return [_EVERYTHING] if machines.scheduler or all(is_ready(*model) for model in models) else [_PICTURES, _SOUND]


def _after_the_sound(plan: Plan) -> set[str]:
    assert plan.recording.info
    names: set[str] = set()
    for step in plan.steps:
        inputs = step.modality.inputs(plan.recording.info, step.options)
        if step.modality.needs_sound or names & {*inputs.needs, *inputs.uses}:
            names.add(step.modality.name)
    return names
