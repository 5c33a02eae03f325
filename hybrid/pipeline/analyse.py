"""The making of one file's parts. Each runs as soon as those that it is made from are there, and fails alone."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

lazy import av

from hybrid.base.bugs import BugError
from hybrid.base.errors import HybridError, MediaError
from hybrid.formats.packing import unpack
from hybrid.models.loaded import LoadedModels
from hybrid.pipeline.jobs import Analyse, Event, Failed, Share, Step
from hybrid.pipeline.modality import FrameModality, Inputs
from hybrid.pipeline.recipes import recipe_of
from hybrid.pipeline.timeline import SHOTS
from hybrid.pipeline.work import Follower, SharedSound, Work
from hybrid.pipeline.writer import PartWriter
lazy from hybrid.pipeline.watching import Audience, Watcher


def as_hybrid_error(error: Exception) -> HybridError:
    """Sorts any error into the file's fault, the machine's, or a bug of ours."""
    if isinstance(error, HybridError):
        return error
    if isinstance(error, MemoryError):
        return HybridError("there was not enough memory")
    if isinstance(error, av.FFmpegError | OSError):
        return MediaError(error.strerror or str(error))
    return BugError.of(error)


def analyse(job: Analyse, models: LoadedModels, emit: Callable[[Event], None]) -> None:
    _Analysis(job, models, emit).run()


class _Analysis:
    def __init__(self, job: Analyse, models: LoadedModels, emit: Callable[[Event], None]) -> None:
        self._job, self._models, self._emit = job, models, emit
        self._steps = {step.modality.name: step for step in job.steps}
        self._settled = {name: threading.Event() for name in self._steps}
        self._recipes, self._parts = dict(job.recipes), dict(job.given)
        self._watched = [step for step in job.steps if isinstance(step.modality, FrameModality)]
        self._sound = SharedSound(job.path, partial(self._advance, "", 0.0))
        self._followers: dict[str, Follower] = {}
        self._shares = dict.fromkeys(self._steps, 0.0)
        self._cost = sum(step.cost for step in job.steps) or 1.0

    def run(self) -> None:
        tasks: list[Callable[[], None]] = [
            partial(self._make, step) for step in self._job.steps if step not in self._watched
        ]
        if self._watched and SHOTS not in self._steps:
            tasks.append(self._watch_again)
        with closing(self._sound), ThreadPoolExecutor(len(tasks) or 1) as threads:
            for future in [threads.submit(task) for task in tasks]:
                future.result()

    def _inputs(self, step: Step) -> Inputs:
        return step.modality.inputs(self._job.info, step.options)

    def _advance(self, name: str, share: float) -> None:
        if name in self._shares:
            self._shares[name] = min(max(share, self._shares[name]), 1.0)
        self._emit(Share(sum(self._steps[one].cost * done for one, done in self._shares.items()) / self._cost))

    def _work(self, step: Step, name: str) -> Work:
        return Work(self._job, step.options, self._models, self._parts, self._sound, partial(self._advance, name))

    def _begin(self, step: Step, recipes: dict[str, str]) -> PartWriter | None:
        """A writer for the part. None if it cannot be made, or if the stored one is up to date."""
        name = step.modality.name
        recipe = recipe_of(step.modality, self._job.info, step.options, self._job.sources, recipes)
        if recipe is not None and recipe == step.stored:
            self._recipes[name] = recipe
            return None
        self._parts.pop(name, None)
        if recipe is None:
            return None
        is_read = any(name in (*inputs.needs, *inputs.uses) for inputs in map(self._inputs, self._job.steps))
        return PartWriter(step, recipe, self._emit, keep=is_read)

    def _finish(self, writer: PartWriter) -> None:
        writer.finish()
        self._recipes[writer.name], self._parts[writer.name] = writer.recipe, writer.kept

    def _make(self, step: Step) -> None:
        name, inputs = step.modality.name, self._inputs(step)
        for other in self._settled.keys() & {*inputs.needs, *inputs.uses}:
            self._settled[other].wait()
        try:
            if writer := self._begin(step, self._recipes):
                work = self._work(step, name)
                work.bookmark = unpack(writer.bookmark) if writer.bookmark else None
                work.follower = self._followers.get(name)
                if name == SHOTS and not work.bookmark:
                    self._followers = {
                        one: made
                        for one, its in self._steps.items()
                        if not its.unfinished and (made := its.modality.follower())
                    }
                    work.followers = list(self._followers.values())
                if name == SHOTS:
                    self._watch(writer.recipe, partial(self._write, step, work, writer))
                else:
                    self._write(step, work, writer)
            elif name == SHOTS and name in self._recipes:
                self._watch_again()
        except Exception as error:
            self._emit(Failed(name, as_hybrid_error(error)))
        finally:
            self._advance(name, 1.0)
            for ended in [step, *(self._watched if name == SHOTS else ())]:
                self._settled[ended.modality.name].set()

    def _write(self, step: Step, work: Work, writer: PartWriter, audience: Audience | None = None) -> None:
        if audience:
            work.show, work.show_again = audience.show, audience.show_again
        for item in step.modality.analyse(work):
            writer.take(item)
        if audience:  # a file is listed once it has shots, and should not then wait long for its pictures
            audience.finish()
        self._finish(writer)
        self._settled[writer.name].set()

    def _watch_again(self) -> None:
        try:
            if SHOTS in self._recipes and self._watched:
                kept = self._work(self._watched[0], SHOTS).timeline.kept
                self._watch(self._recipes[SHOTS], lambda audience: audience.show_again(kept))
        except Exception as error:
            for step in self._watched:
                self._emit(Failed(step.modality.name, as_hybrid_error(error)))
        finally:
            for step in self._watched:
                self._settled[step.modality.name].set()

    def _watch(self, shots_recipe: str, play: Callable[[Audience], None]) -> None:
        watchers = [
            Watcher(step.modality, self._work(step, step.modality.name), writer)
            for step in self._watched
            if isinstance(step.modality, FrameModality)
            and (writer := self._begin(step, self._recipes | {SHOTS: shots_recipe}))
        ]
        play(audience := Audience(self._job, watchers, self._models))
        audience.finish()
        for watcher in watchers:
            if watcher.error:
                self._emit(Failed(watcher.writer.name, as_hybrid_error(watcher.error)))
            else:
                self._finish(watcher.writer)
