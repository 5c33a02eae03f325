"""One pass over a file's picture, which finds its shots and shows the frames that stand for them."""

import math
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import takewhile

from hybrid.base.errors import MediaError
from hybrid.base.records import Problem
from hybrid.media.container import Media
from hybrid.media.frames import Frame, frames_at, working_picture
from hybrid.media.pictures import Viewer
from hybrid.modalities.shots.detector import Boundary, BoundarySource, GivenBoundaries, ShotDetector
from hybrid.modalities.shots.playback import Playback
from hybrid.modalities.shots.reference import Reference
from hybrid.modalities.shots.sampler import Candidate, Sampler
from hybrid.pipeline.modality import Bookmark
from hybrid.pipeline.work import Work

# A bookmark takes a moment to write, so one is set only after both this much of the recording and of the clock.
_BOOKMARK_AFTER, _BOOKMARK_SECONDS = 60.0, 5.0


class NoPictureError(MediaError):
    """Not one frame could be decoded."""


class Scan:
    """After `run`, `kept` has the times of the frames that were shown, and `end` is where the picture ends."""

    def __init__(self, work: Work, reference: Reference | None) -> None:
        self._work, self._every_frame = work, bool(reference or work.clip)
        self._source: BoundarySource = GivenBoundaries(reference) if reference else ShotDetector()
        self._sampler = Sampler(self._source, set(work.first_look.timeline.kept))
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
        with closing(Playback(work, every_frame=self._every_frame)) as playback:
            media, viewer, marked_at, marked_when = playback.media, playback.viewer, first, time.monotonic()
            media.damage = damage
            for decoded in takewhile(lambda one: one.start <= last, playback.decoded_frames(first)):
                start, end, frame, _, then_jumps = decoded
                if (work.clip and end <= first) or start <= fed + 1e-6:
                    continue
                if work.clip and not self.end:
                    self._opening.append(Boundary(start, "start", start, start))
                self.end, fed = end, start
                tiny = playback.tiny(decoded)
                for follower in work.followers:
                    if follower.wants(start):
                        follower.feed(start, tiny, frame)
                self._keep(viewer, self._sampler.feed(start, frame, tiny, then_jumps=then_jumps))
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
            if work.bookmark or playback.path != work.path:
                # What is known of a file's end comes from having read all of its packets.
                with Media(work.path, work.alive) as whole:
                    reached = whole.last_packet_end(again := whole.picture_stream())
                    whole.damage = max(whole.damage, media.damage)
                    yield from whole.problems(again, self.end if playback.path == work.path else reached)
            else:
                yield from media.problems(playback.stream, self.end)

    def _keep(self, viewer: Viewer, chosen: Iterator[Candidate]) -> None:
        for candidate in chosen:
            self.kept.append(candidate.time)
            self._work.show(partial(self._look, viewer, candidate))

    def _look(self, viewer: Viewer, one: Candidate) -> Frame:
        if one.frame is None:
            [again] = frames_at(self._work.path, self._work.info, [one.time])
            return Frame(one.time, again.picture, one.tiny, one.before, one.gap)
        return Frame(one.time, working_picture(viewer, one.frame), one.tiny, one.before, one.gap)
