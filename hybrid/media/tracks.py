"""A recording's sound tracks, each decoded once however many want it."""

import threading
from collections.abc import Callable

import numpy as np

from hybrid.base.records import Problem
from hybrid.language.codes import language_code
from hybrid.media.audio import mono, stereo_runs
from hybrid.media.container import Media
from hybrid.media.sound import RATE, Sound


class SoundTrack:
    """`number` counts from 1. `language` and `title` are what the file says. `alive` is called as decoding goes on."""

    def __init__(self, media: Media, path: str, number: int, alive: Callable[[], None]) -> None:
        stream = media.sound_stream(number)
        self.number, self.is_default = number, stream.index == media.sound_stream().index
        self.language, self.title = language_code(stream.language or ""), stream.metadata.get("title", "")
        self.problems: list[Problem] = []
        self._path, self._alive, self._lock = path, alive, threading.Lock()
        self._sound: Sound | None = None

    def sound(self) -> Sound:
        with self._lock:
            if self._sound is None:
                with Media(self._path) as media:
                    stream = media.sound_stream(self.number)
                    self._sound = Sound(self._samples(*run) for run in stereo_runs(media, stream, RATE))
                    self.problems = media.problems(stream, self._sound.length / 100)
            return self._sound

    def _samples(self, time: float, run: np.ndarray) -> tuple[float, np.ndarray]:
        self._alive()
        return time, mono(run)

    def close(self) -> None:
        if self._sound:
            self._sound.close()


def sound_tracks(path: str, alive: Callable[[], None]) -> list[SoundTrack]:
    """Nothing is decoded until a track's sound is asked for."""
    with Media(path) as media:
        count = sum(bool(stream.codec_context) for stream in media.container.streams.audio)
        return [SoundTrack(media, path, number, alive) for number in range(1, count + 1)]
