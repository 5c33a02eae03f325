"""A sound track as timed runs of samples."""

from collections.abc import Iterator
from typing import Any

import av
import numpy as np

from hybrid.media.container import Media
from hybrid.media.decoding import timed_frames


def track_channels(media: Media) -> tuple[int, ...]:
    """How many channels each sound track has, in the order in which tracks are numbered."""
    return tuple(stream.codec_context.layout.nb_channels for stream in _tracks(media))


def default_track(media: Media) -> int:
    """The number of the sound track that plays when none is chosen; 1 for a file with none."""
    indexes = [stream.index for stream in _tracks(media)]
    return indexes.index(media.sound_stream().index) + 1 if indexes else 1


def _tracks(media: Media) -> list[Any]:
    return [stream for stream in media.container.streams.audio if stream.codec_context]


def stereo_runs(media: Media, stream: Any, rate: int, start: float = 0.0) -> Iterator[tuple[float, np.ndarray]]:
    """Runs of up to two seconds, 2 x samples, each with its start. A gap in the track ends a run."""
    resampler: Any = None
    shape: tuple[object, ...] = ()
    run: list[np.ndarray] = []
    began = expected = 0.0
    for time, end, frame in timed_frames(media, stream, start):
        arriving = (frame.format.name, frame.layout.name, frame.sample_rate)
        if run and (arriving != shape or abs(time - expected) > 0.04 or time - began > 2):
            yield began, np.concatenate(run, 1)
            run = []
        if arriving != shape:
            # Channels without names are separate feeds. Taken for surround, one would be dropped as the subwoofer's.
            unnamed = frame.layout.nb_channels > 2 and frame.layout.channels[0].name == "NONE"
            resampler, shape = av.AudioResampler("flt", frame.layout if unnamed else "stereo", rate), arriving
        began, expected = began if run else time, end
        frame.pts = None
        run += map(_two_sides, resampler.resample(frame))
    if run:
        yield began, np.concatenate([*run, *map(_two_sides, resampler.resample(None))], 1)


def _two_sides(frame: Any) -> np.ndarray:
    channels: np.ndarray = frame.to_ndarray().reshape(frame.samples, -1).T
    return channels if len(channels) == 2 else np.stack([channels[side::2].sum(0) for side in (0, 1)])


def mono(run: np.ndarray) -> np.ndarray:
    """The mean of both channels, unless a miswired microphone makes them cancel."""
    left, right = np.nan_to_num(run)
    middle, side = (left + right) / 2, (left - right) / 2
    chosen: np.ndarray = side if np.square(side).sum() > 4 * np.square(middle).sum() else middle
    return chosen
