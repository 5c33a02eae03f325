"""One pass over a file's picture, which finds its shots and shows the frames that stand for them."""

import math
import time
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import islice, takewhile

from hybrid.base.errors import MediaError
from hybrid.base.records import Problem
from hybrid.media.container import Media
from hybrid.media.decoding import timed_frames
from hybrid.media.frames import TINY, Frame, frames_at, working_picture
from hybrid.media.pictures import Viewer
from hybrid.modalities.shots.detector import Boundary, BoundarySource, GivenBoundaries, ShotDetector
from hybrid.modalities.shots.reference import Reference
from hybrid.modalities.shots.sampler import Candidate, Sampler
from hybrid.pipeline.modality import Bookmark
from hybrid.pipeline.work import Work

# Set by hand, not by a script. benchmarks/indexing.py measures the outcome.
_PIXELS_AHEAD = 12_000_000
_PIXELS_A_THREAD = 300_000  # with fewer, a decoder's threads spend more on waiting for each other than they save
# A bookmark takes a moment to write, so one is set only after both this much of the recording and of the clock.
_BOOKMARK_AFTER, _BOOKMARK_SECONDS = 60.0, 5.0


class NoPictureError(MediaError):
    """Not one frame could be decoded."""


def _read_ahead[T](items: Iterator[T], batch: int) -> Generator[T]:
    """The same items, made on another thread, so that decoding goes on while shots are looked for."""
    with ThreadPoolExecutor(1) as reader:
        coming = deque(reader.submit(list, islice(items, batch)) for _ in range(3))
        while ready := coming.popleft().result():
            coming.append(reader.submit(list, islice(items, batch)))
            yield from ready


class Scan:
    """After `run`, `kept` has the times of the frames that were shown, and `end` is where the picture ends."""

    def __init__(self, work: Work, reference: Reference | None) -> None:
        self._work = work
        self._source: BoundarySource = GivenBoundaries(reference) if reference else ShotDetector()
        self._sampler = Sampler(self._source)
        self._opening: list[Boundary] = []
        self.kept: list[float] = []
        self.end = 0.0

    @property
    def boundaries(self) -> list[Boundary]:
        return self._opening + self._source.boundaries

    def run(self) -> Iterator[Bookmark | Problem]:
        work = self._work
        (first, last), fed, damage = work.clip or (0.0, math.inf), -1.0, 0
        if work.bookmark:
            (self.kept, self.end, damage, facts), arrays = work.bookmark
            first = fed = self._sampler.restore(facts, arrays)
            work.show_again(self.kept)
        with Media(work.path, work.alive) as media:
            stream = media.picture_stream()
            context, media.damage = stream.codec_context, damage
            size = context.width * context.height
            context.thread_type, context.thread_count = "AUTO", min(work.models.width, size // _PIXELS_A_THREAD + 1)
            viewer = Viewer(stream)
            wanted = takewhile(lambda timed: timed[0] <= last, timed_frames(media, stream, first))
            shown = (timed for timed in wanted if timed[1] > first and timed[0] > fed + 1e-6)
            marked_at, marked_when = first, time.monotonic()
            with closing(_read_ahead(shown, min(_PIXELS_AHEAD // (size + 1) + 1, 64))) as ahead:
                for start, end, frame in ahead:
                    if work.clip and not self.end:
                        self._opening.append(Boundary(start, "start", start, start))
                    self.end = end
                    self._keep(viewer, self._sampler.feed(start, frame, viewer.tiny(frame, *TINY)))
                    work.advance(start / (work.info.duration or 1e9))
                    if start > marked_at + _BOOKMARK_AFTER and time.monotonic() > marked_when + _BOOKMARK_SECONDS:
                        facts, arrays = self._sampler.state()
                        yield Bookmark([self.kept, self.end, media.damage, facts], arrays)
                        marked_at, marked_when = start, time.monotonic()
            self._keep(viewer, self._sampler.finish(self.end))
            if not self.kept:
                raise NoPictureError(
                    "it has no picture at that time" if work.clip else "none of its picture can be decoded"
                )
            if work.bookmark:
                # What is known of a file's end comes from having read all of its packets.
                with Media(work.path, work.alive) as whole:
                    whole.last_packet_end(again := whole.picture_stream())
                    whole.damage = max(whole.damage, media.damage)
                    yield from whole.problems(again, self.end)
            else:
                yield from media.problems(stream, self.end)

    def _keep(self, viewer: Viewer, chosen: Iterator[Candidate]) -> None:
        for candidate in chosen:
            self.kept.append(candidate.time)
            self._work.show(partial(self._look, viewer, candidate))

    def _look(self, viewer: Viewer, one: Candidate) -> Frame:
        if one.frame is None:
            [again] = frames_at(self._work.path, self._work.info, [one.time])
            return Frame(one.time, again.picture, one.tiny, one.before, one.gap)
        return Frame(one.time, working_picture(viewer, one.frame), one.tiny, one.before, one.gap)
