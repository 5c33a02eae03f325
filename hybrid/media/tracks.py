"""A recording's sound tracks, each decoded once however many want it."""

import threading
from collections.abc import Callable
from contextlib import closing
from itertools import takewhile

import av
import numpy as np

from hybrid.base.limits import RECORDING_SECONDS
from hybrid.base.records import Problem
from hybrid.language.codes import language_code
from hybrid.media.audio import mono, stereo_runs, track_channels
from hybrid.media.container import Media
from hybrid.media.sound import RATE, Piece, Readable, Sound

_WORTH_SEEKING = 600  # seconds. A shorter track is decoded whole in about the time that some excerpts take.


class SoundTrack:
    """`number` counts from 1. `language` and `title` are what the file says. `alive` is called as decoding goes on."""

    def __init__(self, media: Media, path: str, number: int, alive: Callable[[], None]) -> None:
        stream = media.sound_stream(number)
        self.number, self.is_default = number, stream.index == media.sound_stream().index
        self.language, self.title = language_code(stream.language or ""), stream.metadata.get("title", "")
        self.problems: list[Problem] = []
        self._path, self._alive, self._lock = path, alive, threading.Lock()
        self._sound: Sound | None = None
        seekable = not media.may_jump and media.container.duration_estimation_method != "bitrate"
        self._stated_seconds = (media.container.duration or 0) / av.time_base if seekable else 0.0

    def sound(self) -> Sound:
        with self._lock:
            if self._sound is None:
                with Media(self._path, self._alive) as media:
                    stream = media.sound_stream(self.number)
                    self._sound = Sound(self._samples(*run) for run in stereo_runs(media, stream, RATE))
                    self.problems = media.problems(stream, self._sound.length / 100)
            return self._sound

    def excerpts(self) -> Readable:
        """The sound, decoded piece by piece, for a caller that reads only a little of it."""
        if _WORTH_SEEKING < self._stated_seconds < RECORDING_SECONDS:
            excerpts = _Excerpts(self._path, self.number, round(100 * self._stated_seconds))
            # A header may understate the length, and then only decoding tells it.
            if not len(excerpts.samples(Piece(excerpts.length + 200, excerpts.length + 300))):
                return excerpts
        return self.sound()

    def _samples(self, time: float, run: np.ndarray) -> tuple[float, np.ndarray]:
        self._alive()
        return time, mono(run)

    def close(self) -> None:
        if self._sound:
            self._sound.close()


class _Excerpts:
    """Decodes each piece when it is asked for."""

    def __init__(self, path: str, number: int, length: int) -> None:
        self._path, self._number, self.length = path, number, length

    def samples(self, piece: Piece) -> np.ndarray:
        with Media(self._path) as media:
            runs = stereo_runs(media, media.sound_stream(self._number), RATE, piece.start)
            timed = ((time - piece.start, mono(run)) for time, run in runs)
            with closing(Sound(takewhile(lambda run: run[0] < piece.seconds, timed))) as sound:
                return sound.samples(Piece(0, piece.last - piece.first))


def sound_tracks(path: str, alive: Callable[[], None]) -> list[SoundTrack]:
    """Nothing is decoded until a track's sound is asked for."""
    with Media(path) as media:
        count = len(track_channels(media))
        return [SoundTrack(media, path, number, alive) for number in range(1, count + 1)]
