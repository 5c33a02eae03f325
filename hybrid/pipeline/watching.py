"""Feeds the kept frames of one file to each frame modality, on the models' threads, while decoding goes on."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from typing import Any

from hybrid.formats.packing import unpack
from hybrid.media.frames import Frame, frames_at
from hybrid.models.loaded import LoadedModels
from hybrid.pipeline.jobs import Analyse
from hybrid.pipeline.modality import Bookmark, FrameModality
from hybrid.pipeline.work import Work
from hybrid.pipeline.writer import PartWriter

_STRETCH_FRAMES = 32
_GPU_BATCH = 32


class Watcher:
    """One modality's side of it. After an `error` it is shown no more, and the others go on."""

    def __init__(self, modality: FrameModality, work: Work, writer: PartWriter) -> None:
        self.modality, self.work, self.writer = modality, work, writer
        self.first: int = unpack(writer.bookmark)[0] if writer.bookmark else 0
        self.error: Exception | None = None
        self._done, self._found = self.first, list[Any]()

    def examine(self, numbered: list[tuple[int, Frame]]) -> Sequence[Any] | Exception:
        frames = [frame for number, frame in numbered if number >= self.first]
        try:
            return self.modality.examine(frames, self.work) if frames and not self.error else ()
        except Exception as error:
            return error

    def take(self, found: Sequence[Any] | Exception, *, is_last: bool = False) -> None:
        if self.error:
            return
        try:
            if isinstance(found, Exception):
                raise found
            self._found += found
            if len(self._found) >= (1 if is_last else _STRETCH_FRAMES):
                self._done += len(self._found)
                self.writer.take(self.modality.stretch(self._found))
                self.writer.take(Bookmark(self._done))
                self._found = []
        except Exception as error:
            self.error = error


class Audience:
    def __init__(
        self, job: Analyse, watchers: list[Watcher], models: LoadedModels, advance: Callable[[float], None]
    ) -> None:
        self._job, self._watchers, self._models, self._advance = job, watchers, models, advance
        self._shown = 0
        self._batch: list[tuple[int, Frame]] = []
        self._busy: deque[Future[list[Sequence[Any] | Exception]]] = deque()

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
                self._advance(time / (job.info.duration or 1e9))

    def finish(self) -> None:
        self._submit(most_busy=0)
        for watcher in self._watchers:
            watcher.take((), is_last=True)

    def _submit(self, most_busy: int) -> None:
        batch, self._batch = self._batch, []
        if batch:
            self._busy.append(self._models.pool.submit(lambda: [watcher.examine(batch) for watcher in self._watchers]))
        while len(self._busy) > most_busy:
            for watcher, found in zip(self._watchers, self._busy.popleft().result(), strict=True):
                watcher.take(found)
            self._advance(0.0)
