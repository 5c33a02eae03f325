"""The frames that analysis looks at."""

from collections.abc import Generator, Sequence
from typing import Any, NamedTuple

import numpy as np

from hybrid.base.errors import MediaError
from hybrid.base.records import MediaInfo
from hybrid.media.container import Media
from hybrid.media.decoding import timed_frames
from hybrid.media.photos import read_photo
from hybrid.media.pictures import Viewer, without_bars

WORKING_SIDE = 960
TINY = (64, 36)
_SEEK_SECONDS = 20.0  # a shorter gap is decoded through, since a seek goes back to a keyframe anyway
_LEAD_SECONDS = 0.25


class Frame(NamedTuple):
    """An RGB picture without its black bars. In a video, `before` and `tiny` are `TINY` copies `gap` seconds apart."""

    time: float
    picture: np.ndarray
    tiny: np.ndarray | None = None
    before: np.ndarray | None = None
    gap: float = 0.0


def working_picture(viewer: Viewer, decoded: Any) -> np.ndarray:
    return without_bars(viewer.picture(decoded, WORKING_SIDE))


def frames_at(path: str, info: MediaInfo, times: Sequence[float]) -> Generator[Frame]:
    """The frame that shows at each of the rising `times`."""
    if info.kind == "image":
        yield from (Frame(time, read_photo(path, WORKING_SIDE)) for time in times)
        return
    done = 0
    while done < len(times):
        with Media(path) as media:
            for frame in _run_of_frames(media, times[done:]):
                done += 1
                yield frame


def _run_of_frames(media: Media, times: Sequence[float]) -> Generator[Frame]:
    """The first of the frames, and as many more as can be reached without seeking again."""
    stream = media.picture_stream()
    stream.codec_context.thread_type = "AUTO"
    viewer, decoded = Viewer(stream), timed_frames(media, stream, times[0] - _LEAD_SECONDS)
    if (showing := next(decoded, None)) is None:
        raise MediaError("none of its picture can be decoded")
    before, coming = showing, next(decoded, None)
    for at, time in enumerate(times):
        if at and time - showing[1] > _SEEK_SECONDS and not media.may_jump:
            return
        while coming and coming[0] <= time + 2e-3:
            before, showing, coming = showing, coming, next(decoded, None)
        tiny, earlier = (viewer.tiny(timed[2], *TINY) for timed in (showing, before))
        yield Frame(time, working_picture(viewer, showing[2]), tiny, earlier, showing[0] - before[0])
