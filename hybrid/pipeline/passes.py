"""The order of a run's work. With much to do, what helps a search most is done for every file first."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from hybrid.base.processes import core_count
from hybrid.base.records import MediaInfo
from hybrid.pipeline.jobs import Step
from hybrid.pipeline.modality import Modality
from hybrid.pipeline.planning import Plan
from hybrid.pipeline.running import Machines
lazy from hybrid.models.runtime import is_ready

_MUCH_TO_DO = 120.0  # seconds of waiting; a choice, which the manual states
_COSTLY_TO_DECODE = 1280 * 720  # pixels, from which to decode a film again takes longer than to read its frames


class Pass(NamedTuple):
    """One round of the files. `subject` is what it is about, for people, and `puts_off` picks what must wait."""

    subject: str
    puts_off: Callable[[Modality, MediaInfo], bool] = lambda modality, info: False
    is_first_look: bool = False
    needs_other_models: bool = False

    def steps(self, plan: Plan, tried: Collection[str]) -> list[Step]:
        """Those of a plan that it takes. What an earlier pass `tried` has failed, if it is still to do."""
        assert plan.recording.info
        info, waiting = plan.recording.info, set[str]()
        for step in plan.steps:
            inputs = step.modality.inputs(info, step.options)
            if self.puts_off(step.modality, info) or waiting & {*inputs.needs, *inputs.uses}:
                waiting.add(step.modality.name)
        return [step for step in plan.steps if step.modality.name not in {*waiting, *tried}]


def _is_heard(modality: Modality, info: MediaInfo) -> bool:
    return modality.needs_sound


def _comes_last(modality: Modality, info: MediaInfo) -> bool:
    return modality.comes_last and info.kind == "video" and info.width * info.height < _COSTLY_TO_DECODE


FIRST_LOOK = Pass("first look", is_first_look=True)
_EVERYTHING = Pass("")
_BY_WORTH = (
    Pass("pictures", lambda *step: _is_heard(*step) or _comes_last(*step)),
    Pass("sound", _comes_last, needs_other_models=True),
    Pass("words on screen"),
)
_PICTURES_FIRST = (Pass("pictures", _is_heard), Pass("sound", needs_other_models=True))


def passes_for(plans: Collection[Plan], machines: Machines) -> list[Pass]:
    if not any(plan.recording.info and plan.recording.info.kind == "video" for plan in plans):
        return [_EVERYTHING]
    heard = [step for plan in plans for step in plan.steps if step.modality.needs_sound]
    if sum(step.cost for plan in plans for step in plan.steps) > _MUCH_TO_DO * (machines.cores or core_count()):
        return [FIRST_LOOK, *_BY_WORTH] if heard else [FIRST_LOOK, _EVERYTHING]
    # Pictures do not wait for a recogniser to be fetched.
    models = {model[1:] for step in heard for model in step.modality.models(step.options, "cpu")}
    return [_EVERYTHING] if machines.scheduler or all(is_ready(*model) for model in models) else [*_PICTURES_FIRST]
