"""A cut's frames and sound, at a reel's rates. What goes wrong in its source is raised as `CutFailed`."""

import math
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

import av
import numpy as np

from hybrid.base.errors import MediaError
from hybrid.base.times import clock
from hybrid.exporting.clips import Cut, CutFailed
from hybrid.media.audio import stereo_runs
from hybrid.media.container import Media
from hybrid.media.decoding import timed_frames
from hybrid.media.photos import read_photo
from hybrid.media.pictures import Viewer

SOUND_RATE = 48_000
_LONGEST_SIDE, _LONGEST_PHOTO_SIDE = 4096, 1920
# A file's stated length may be a little generous, so only data that ends this many seconds early counts as lost.
_SLACK = 1.0
_JITTER = SOUND_RATE // 200  # Matroska rounds times to a millisecond, and to follow that would click


@contextmanager
def _blamed_on(cut: Cut) -> Iterator[None]:
    try:
        yield
    except (MediaError, av.FFmpegError) as error:
        raise CutFailed(cut, str(error) if isinstance(error, MediaError) else "it cannot be decoded") from error


class Reader:
    """Reads one cut. `pictures` and `sound` each give exactly what was asked for, held or filled where they lack."""

    def __init__(self, cut: Cut) -> None:
        self.cut = cut
        self._reached = cut.start

    def pictures(self, rate: Fraction) -> Generator[tuple[Any, int]]:
        """Each frame that is needed, upright and in ordinary colour, with how many of the reel's frames show it.

        None stands for black.
        """
        cut, count, given, frame = self.cut, self.cut.frame_count(rate), 0, None
        with _blamed_on(cut):
            if cut.file.info.kind == "image":
                frame = _rgb_frame(read_photo(cut.path, _LONGEST_PHOTO_SIDE))
                self._reached = cut.end
            elif cut.has_picture:
                # A little way into each frame, so that times which a container has rounded do not pick the one before.
                start = cut.start + 0.2 / max(float(rate), min(float(cut.rate), 240.0))
                with Media(cut.path) as media:
                    viewer = Viewer(stream := media.picture_stream())
                    stream.codec_context.thread_type = "AUTO"
                    for until, decoded in self._shown(media, stream, start):
                        if (due := min(math.ceil((until - start) * float(rate)), count)) > given:
                            yield (frame := _as_seen(viewer, decoded)), due - given
                            if (given := due) == count:
                                return
        yield frame, count - given

    def sample(self) -> Any:
        """A frame of the same size and colour as the cut's, found without decoding up to it. None if there is none."""
        if self.cut.file.info.kind != "video":
            return next(self.pictures(Fraction(1)))[0]
        with _blamed_on(self.cut), Media(self.cut.path) as media:
            frames = timed_frames(media, stream := media.picture_stream(), self.cut.start)
            return next((_as_seen(Viewer(stream), frame) for *_, frame in frames), None)

    def _shown(self, media: Media, stream: Any, start: float) -> Iterator[tuple[float, Any]]:
        """Each frame, after the time until which it shows."""
        cut, shown, shown_end, missing = self.cut, None, start, 0.0
        for time, end, frame in timed_frames(media, stream, start):
            # A long gap in an intact file is a still screen, but in a damaged one it is lost picture.
            missing += max(min(time, cut.end) - max(shown_end, start), 0)
            if media.damage and missing > max((cut.end - cut.start) / 2, _SLACK):
                raise MediaError("most of the moment is damaged")
            self._reached = max(self._reached, end)
            if shown is not None:
                yield time, shown
            shown, shown_end = frame, end
        if shown is not None:
            yield shown_end, shown

    def sound(self, count: int) -> Generator[np.ndarray]:
        """`count` samples of two channels, in runs."""
        cut, given = self.cut, 0
        if cut.has_sound:
            with _blamed_on(cut), Media(cut.path) as media:
                for time, run in stereo_runs(media, media.sound_stream(cut.track), SOUND_RATE, cut.start):
                    self._reached = max(self._reached, time + run.shape[1] / SOUND_RATE)
                    at = min(round((time - cut.start) * SOUND_RATE), count)
                    if given and abs(at - given) < _JITTER:
                        at = given
                    yield from _silence(at - given)
                    given = max(given, at)
                    if (part := run[:, given - at : count - at]).size:
                        yield part
                    if (given := given + part.shape[1]) == count:
                        return
        yield from _silence(count - given)

    def check_reached_end(self) -> None:
        """Picture may end before sound, or sound before picture. If both end early, the file is cut off."""
        cut = self.cut
        if self._reached == cut.start:
            raise CutFailed(cut, "nothing can be decoded there")
        if cut.end - self._reached > _SLACK:
            raise CutFailed(cut, f"the recording breaks off at {clock(self._reached)}")


def _as_seen(viewer: Viewer, decoded: Any) -> Any:
    is_plain = viewer.needs_only_scaling(decoded, _LONGEST_SIDE)
    return decoded if is_plain else _rgb_frame(viewer.picture(decoded, _LONGEST_SIDE))


def _rgb_frame(picture: np.ndarray) -> Any:
    return av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(picture), "rgb24")


def _silence(count: int) -> Iterator[np.ndarray]:
    for done in range(0, count, SOUND_RATE):
        yield np.zeros((2, min(SOUND_RATE, count - done)), np.float32)
