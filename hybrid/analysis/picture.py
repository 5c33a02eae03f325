"""One pass over a file's picture: its shots, and all that is kept of the frames that stand for them."""

import math
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import islice, takewhile
from typing import NamedTuple

import numpy as np

from hybrid.analysis.job import Job
from hybrid.base.errors import MediaError
from hybrid.base.records import FrameBlock, MediaInfo, Record, Shot
from hybrid.base.spool import Spool
from hybrid.kit import Kit
from hybrid.media.container import Media
from hybrid.media.decoding import timed_frames
from hybrid.media.photos import read_photo
from hybrid.media.pictures import Viewer, thumbnail, without_bars
from hybrid.modalities.descriptors.measures import describe, motion_activity
from hybrid.modalities.shots.detector import Boundary, BoundarySource, Detector, GivenBoundaries
from hybrid.modalities.shots.sampler import Candidate, Sampler
from hybrid.modalities.shots.signals import HEIGHT, WIDTH
from hybrid.modalities.shots.timeline import shots_of

_WORKING_SIDE = 960
_GPU_BATCH = 32
_BLOCK_FRAMES = 256
_PIXELS_AHEAD = 12_000_000
_PIXELS_A_THREAD = 300_000  # with fewer, a decoder's threads spend more on waiting for each other than they save


class Kept(NamedTuple):
    thumbnail: bytes
    descriptors: dict[str, np.ndarray]
    embedding: np.ndarray | None
    text: str


class Frames:
    """The kept frames of one file. They are examined on the kit's threads while decoding goes on."""

    def __init__(self, job: Job, kit: Kit) -> None:
        self.times: list[float] = []
        self.boundaries: list[Boundary] = []
        self.end = 0.0
        self.problems: list[str] = []
        self._parts, self._kit = job.parts, kit
        self._batch: list[tuple[np.ndarray, np.ndarray | None]] = []
        self._busy: deque[Future[list[Kept]]] = deque()
        self._kept = Spool[Kept]()

    def add(self, time: float, look: Callable[[], tuple[np.ndarray, np.ndarray | None]]) -> None:
        self.times.append(time)
        if "frames" in self._parts:
            self._batch.append(look())
        if len(self._batch) >= (1 if self._kit.runtime.device == "cpu" else _GPU_BATCH):
            self._submit(4 * self._kit.width)

    def _submit(self, most_busy: int) -> None:
        batch, self._batch = self._batch, []
        if batch:
            self._busy.append(self._kit.pool.submit(self._examine, batch))
        while len(self._busy) > most_busy:
            self._kept.extend(self._busy.popleft().result())

    def _examine(self, batch: list[tuple[np.ndarray, np.ndarray | None]]) -> list[Kept]:
        pictures = [picture for picture, _ in batch]
        vectors = self._kit.pictures.pictures(pictures).astype(np.float16) if "picture" in self._parts else None
        return [
            Kept(
                thumbnail(picture),
                describe(picture, motion),
                None if vectors is None else vectors[number],
                self._kit.reader.read(picture) if "ocr" in self._parts else "",
            )
            for number, (picture, motion) in enumerate(batch)
        ]

    def record(self, info: MediaInfo) -> Record:
        self._submit(0)
        times = np.array(self.times)
        shots = shots_of(self.boundaries, info.duration, times)
        if "frames" not in self._parts:
            return Record(info, shots)
        # A shot whose frames all repeated an earlier one borrows that one.
        all_times = np.union1d(times, [shot.keyframe for shot in shots])
        all_times = all_times[all_times >= shots[0].start]
        sources = np.maximum(times.searchsorted(all_times, "right") - 1, 0).tolist()
        blocks, embeddings, texts = Spool[FrameBlock](), list[np.ndarray](), list[str]()
        for first in range(0, len(sources), _BLOCK_FRAMES):
            some = slice(first, first + _BLOCK_FRAMES)
            kept = [self._kept[source] for source in sources[some]]
            descriptors = {name: np.stack([frame.descriptors[name] for frame in kept]) for name in kept[0].descriptors}
            blocks.extend([FrameBlock(all_times[some].tolist(), [frame.thumbnail for frame in kept], descriptors)])
            embeddings += [frame.embedding for frame in kept if frame.embedding is not None]
            texts += [frame.text for frame in kept]
        vectors = np.stack(embeddings) if embeddings else None
        return Record(info, shots, all_times, blocks, vectors, texts if "ocr" in self._parts else None)


def scan_photo(job: Job, kit: Kit, info: MediaInfo) -> Record:
    frames = Frames(job, kit)
    frames.add(0.0, lambda: (read_photo(job.path, _WORKING_SIDE), None))
    record = frames.record(info)
    record.shots = [Shot(None, 0.0, 0.0, 0.0, "start", 0.0, 0.0)]
    return record


def _read_ahead[T](items: Iterator[T], batch: int) -> Generator[T]:
    """The same items, made on another thread, so that decoding goes on while shots are looked for."""
    with ThreadPoolExecutor(1) as reader:
        coming = deque(reader.submit(list, islice(items, batch)) for _ in range(3))
        while ready := coming.popleft().result():
            coming.append(reader.submit(list, islice(items, batch)))
            yield from ready


def scan_video(job: Job, kit: Kit, advance: Callable[[float], None], clip: tuple[float, float] | None = None) -> Frames:
    """`advance` is told the time reached. With `clip`, only that stretch is read."""
    frames = Frames(job, kit)
    source: BoundarySource = GivenBoundaries(job.reference) if job.reference else Detector()
    sampler = Sampler(source)
    with Media(job.path) as media:
        stream = media.picture_stream()
        context = stream.codec_context
        size = context.width * context.height
        context.thread_type, context.thread_count = "AUTO", min(kit.runtime.streams, size // _PIXELS_A_THREAD + 1)
        viewer = Viewer(stream)

        def keep(chosen: Candidate) -> None:
            frames.add(
                chosen.time,
                lambda: (
                    without_bars(viewer.picture(chosen.frame, _WORKING_SIDE)),
                    motion_activity(chosen.before, chosen.tiny, chosen.gap),
                ),
            )

        first, last = clip or (0, math.inf)
        wanted = takewhile(lambda timed: timed[0] <= last, timed_frames(media, stream, first))
        shown = (timed for timed in wanted if timed[1] > first)
        with closing(_read_ahead(shown, min(_PIXELS_AHEAD // (size + 1) + 1, 64))) as ahead:
            for time, end, frame in ahead:
                if clip and not frames.end:
                    frames.boundaries.append(Boundary(time, "start", time, time))
                frames.end = end
                for chosen in sampler.feed(time, frame, viewer.tiny(frame, WIDTH, HEIGHT)):
                    keep(chosen)
                advance(time)
        for chosen in sampler.finish(frames.end):
            keep(chosen)
        if not frames.times:
            raise MediaError("it has no picture at that time" if clip else "none of its picture can be decoded")
        frames.problems = media.problems(stream, frames.end)
    frames.boundaries += source.boundaries
    return frames
