"""Feeds the kept frames of one file to each frame modality, on the models' threads, while decoding goes on."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from hybrid.formats.packing import unpack
from hybrid.media.frames import Frame, frames_at
from hybrid.models.loaded import LoadedModels
from hybrid.pipeline.jobs import Analyse
from hybrid.pipeline.modality import Bookmark, FrameModality
from hybrid.pipeline.work import Work
from hybrid.pipeline.writer import PartWriter

_STRETCH_FRAMES = 32
_GPU_BATCH = 32
_FRAMES_COMPARED = 12


class _Same(NamedTuple):
    """Stands for what was found so many frames before."""

    frames_back: int


class _Shown(NamedTuple):
    """A frame for one watcher. It is examined unless what it holds is `known`."""

    frame: Frame
    known: Any = None


class Watcher:
    """One modality's side of it. After an `error` it is shown no more, and the others go on."""

    def __init__(self, modality: FrameModality, work: Work, writer: PartWriter) -> None:
        self.modality, self.work, self.writer = modality, work, writer
        self.first: int = unpack(writer.bookmark)[0] if writer.bookmark else 0
        self.error: Exception | None = None
        self._done, self._found = self.first, list[Any]()
        self._remembered = modality.remembered(work.first_look)
        self._recent: deque[tuple[int, Frame]] = deque(maxlen=_FRAMES_COMPARED)

    def sort_out(self, numbered: list[tuple[int, Frame]]) -> list[_Shown]:
        """To be called in the frames' order."""
        wanted = [] if self.error else [(number, frame) for number, frame in numbered if number >= self.first]
        return [_Shown(frame, self._known(number, frame)) for number, frame in wanted]

    def _known(self, number: int, frame: Frame) -> Any:
        if not number % _STRETCH_FRAMES:  # a run that goes on from a bookmark must come to the same
            self._recent.clear()
        if (known := self._remembered.get(frame.time)) is None:
            for earlier, other in reversed(self._recent):
                if self.modality.repeats(other, frame):
                    return _Same(number - earlier)
        self._recent.append((number, frame._replace(picture=np.empty(0))))
        return known

    def examine(self, shown: list[_Shown]) -> Sequence[Any] | Exception:
        frames = [frame for frame, known in shown if known is None]
        try:
            found = iter(
                self.modality.examine(frames, self.work) if frames and not self.error else [None] * len(frames)
            )
        except Exception as error:
            return error
        return [next(found) if known is None else known for _, known in shown]

    def take(self, found: Sequence[Any] | Exception, *, is_last: bool = False) -> None:
        if self.error:
            return
        try:
            if isinstance(found, Exception):
                raise found
            for one in found:
                self._found.append(self._found[-one.frames_back] if isinstance(one, _Same) else one)
                if len(self._found) == _STRETCH_FRAMES:
                    self._write()
            if is_last and self._found:
                self._write()
        except Exception as error:
            self.error = error

    def _write(self) -> None:
        self._done += len(self._found)
        self.writer.take(self.modality.stretch(self._found))
        self.writer.take(Bookmark(self._done))
        self._found = []


class Audience:
    def __init__(self, job: Analyse, watchers: list[Watcher], models: LoadedModels) -> None:
        self._job, self._watchers, self._models = job, watchers, models
        self._shown = 0
        self._batch: list[tuple[int, Frame]] = []
        self._busy: deque[tuple[float, Future[list[Sequence[Any] | Exception]]]] = deque()

    def _first_wanted(self) -> float:
        return min((watcher.first for watcher in self._watchers if not watcher.error), default=float("inf"))

    def show(self, look: Callable[[], Frame]) -> None:
        """The next kept frame. `look` is called only if someone wants it."""
        if self._shown >= self._first_wanted():
            self._batch.append((self._shown, look()))
        self._shown += 1
        if len(self._batch) >= (1 if self._models.runtime.device == "cpu" else _GPU_BATCH):
            self._submit(most_busy=4 * self._models.width)

    def show_again(self, times: Sequence[float]) -> None:
        """The first kept frames, which an earlier run chose."""
        self._shown = int(min(self._first_wanted(), len(times)))
        wanted, job = times[self._shown :], self._job
        with closing(frames_at(job.path, job.info, [time + job.shift for time in wanted])) as frames:
            for time, frame in zip(wanted, frames, strict=True):
                if self._first_wanted() > len(times):
                    return
                self.show(partial(frame._replace, time=time))

    def finish(self) -> None:
        self._submit(most_busy=0)
        for watcher in self._watchers:
            watcher.take((), is_last=True)

    def _submit(self, most_busy: int) -> None:
        batch, self._batch = self._batch, []
        if batch:
            shown = [(watcher, watcher.sort_out(batch)) for watcher in self._watchers]
            future = self._models.pool.submit(lambda: [watcher.examine(frames) for watcher, frames in shown])
            self._busy.append((batch[-1][1].time, future))
        while len(self._busy) > most_busy or (self._busy and self._busy[0][1].done()):
            time, future = self._busy.popleft()
            for watcher, found in zip(self._watchers, future.result(), strict=True):
                watcher.take(found)
                watcher.work.advance(time / (self._job.info.duration or 1e9))
