"""Keyframes decoded by themselves, several at once."""

import queue
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from typing import Any, NamedTuple

import av
import numpy as np

from hybrid.media.container import Media
from hybrid.media.frames import TINY, WORKING_SIDE
from hybrid.media.pictures import Viewer

SMOOTHED_BY_SCALING = 3 * WORKING_SIDE  # pixels across, from which a decoder need not smooth its blocks' edges


class Keyframe(NamedTuple):
    frame: Any
    tiny: np.ndarray


class KeyframeDecoder:
    """`reopen` gives the file again, since only a stream's own decoder knows how its frames are to be turned."""

    def __init__(self, reopen: Callable[[], Media], threads: int) -> None:
        self._reopen, self._files, self._idle = reopen, ExitStack(), queue.SimpleQueue[tuple[Any, Viewer]]()
        self._pool = ThreadPoolExecutor(threads)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        self._files.close()

    def submit(self, packet: Any) -> Future[Keyframe | None]:
        """None for one that is damaged, or cannot be decoded alone."""
        return self._pool.submit(self._decode, packet)

    def _decode(self, packet: Any) -> Keyframe | None:
        try:
            context, viewer = self._idle.get_nowait()
        except queue.Empty:
            context, viewer = self._another()
        try:
            frames = [*context.decode(packet), *context.decode(None)]
            is_whole = len(frames) == 1 and not frames[0].is_corrupt
            return Keyframe(frames[0], viewer.tiny(frames[0], *TINY)) if is_whole else None
        except av.FFmpegError:
            return None
        finally:
            context.flush_buffers()
            self._idle.put((context, viewer))

    def _another(self) -> tuple[Any, Viewer]:
        media = self._files.enter_context(self._reopen())
        context = (stream := media.picture_stream()).codec_context
        context.thread_count = 1
        if max(context.width, context.height) >= SMOOTHED_BY_SCALING:
            context.options = {"skip_loop_filter": "all"}
        # A decoder may learn from the first packet how to read the rest, as it does for old x264.
        if context.name == "h264" and (first := next(media.packets(stream))) is not None:
            context.skip_frame = "ALL"
            with suppress(av.FFmpegError):
                context.decode(first)
            context.flush_buffers()
            context.skip_frame = "DEFAULT"
        return context, Viewer(stream)
