"""Going through a file's picture in the cheapest way that misses nothing."""

from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from itertools import islice

import numpy as np

from hybrid.media.container import Media
from hybrid.media.decoding import timed_frames
from hybrid.media.frames import TINY
from hybrid.media.hardware import chip_for
from hybrid.media.keyframes import SMOOTHED_BY_SCALING, KeyframeDecoder
from hybrid.media.pictures import Viewer
from hybrid.media.proxies import proxy_of
from hybrid.modalities.shots.skimming import DecodedFrame, Skimmer, is_worth_skimming
from hybrid.pipeline.work import Work

# Set by hand, not by a script. benchmarks/indexing.py measures the outcome.
_PIXELS_AHEAD = 12_000_000
_PIXELS_A_THREAD = 300_000  # with fewer, a decoder's threads spend more on waiting for each other than they save


def _read_ahead[T](items: Iterator[T], batch: int) -> Generator[T]:
    """The same items, made on another thread, so that decoding goes on while shots are looked for."""
    with ThreadPoolExecutor(1) as reader:
        coming = deque(reader.submit(list, islice(items, batch)) for _ in range(3))
        while ready := coming.popleft().result():
            coming.append(reader.submit(list, islice(items, batch)))
            yield from ready


class Playback:
    """A file's picture, open to be gone through once. With `every_frame`, none is left out and no proxy is used."""

    def __init__(self, work: Work, *, every_frame: bool) -> None:
        self._work, self._every_frame, self._stack = work, every_frame, ExitStack()
        self.path = (not every_frame and proxy_of(work.path, work.info)) or work.path
        may_accelerate = work.models.runtime.may_accelerate and self.path == work.path
        self._chip = chip_for(self.path, work.info.width * work.info.height) if may_accelerate else None
        self.media = self._stack.enter_context(Media(self.path, work.alive, self._chip))
        self.stream = self.media.picture_stream()
        self.viewer = Viewer(self.stream)

    def close(self) -> None:
        self._stack.close()

    def tiny(self, decoded: DecodedFrame) -> np.ndarray:
        return self.viewer.tiny(decoded.frame, *TINY) if decoded.tiny is None else decoded.tiny

    def decoded_frames(self, first: float = 0.0) -> Iterator[DecodedFrame]:
        """From a frame at or before the time `first`."""
        context, cores = self.stream.codec_context, self._work.models.width
        size = context.width * context.height
        context.thread_type, context.thread_count = "AUTO", min(cores, size // _PIXELS_A_THREAD + 1)
        if max(context.width, context.height) >= SMOOTHED_BY_SCALING:
            context.options = {"skip_loop_filter": "noref"}
        if self._every_frame or not is_worth_skimming(self.media, self.stream):
            decoded_frames: Iterator[DecodedFrame] = (
                DecodedFrame(*timed) for timed in timed_frames(self.media, self.stream, first)
            )
        else:
            keyframes = self._stack.enter_context(closing(KeyframeDecoder(partial(Media, self.path), cores)))
            decoded_frames = Skimmer(self.media, self.stream, keyframes, cores).decoded_frames(first)
        return self._stack.enter_context(closing(_read_ahead(decoded_frames, min(_PIXELS_AHEAD // (size + 1) + 1, 64))))
