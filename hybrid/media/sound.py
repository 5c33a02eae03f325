"""A recording's sound, held on disk."""

import tempfile
import threading
from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np

RATE = 16_000
HOP = RATE // 100
SILENT_POWER = 1e-8  # 80 dB below full scale


class Piece(NamedTuple):
    """A stretch of sound, in hundredths of a second."""

    first: int
    last: int

    @property
    def start(self) -> float:
        return self.first / 100

    @property
    def seconds(self) -> float:
        return (self.last - self.first) / 100

    def of(self, values: np.ndarray) -> np.ndarray:
        """This stretch of an array that has a value for each hundredth of a second."""
        return values[self.first : self.last]

    def split(self, size: int) -> list[Piece]:
        return [Piece(first, min(first + size, self.last)) for first in range(self.first, self.last, size)]


class Readable(Protocol):
    """Sound of which any piece can be had. `length` is in hundredths of a second."""

    length: int

    def samples(self, piece: Piece) -> np.ndarray: ...


class Sound:
    """Mono samples in a nameless temporary file, so that memory does not grow with their length."""

    def __init__(self, chunks: Iterable[tuple[float, np.ndarray]] = ()) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._lock = threading.Lock()
        self._written = self.length = 0
        for time, samples in chunks:
            self.write(time, samples)

    def write(self, time: float, samples: np.ndarray) -> None:
        """Samples that nearly follow the last are joined to them, since a container's times are rounded."""
        position = round(time * RATE)
        if abs(position - self._written) > RATE // 25:
            self._written, samples = max(position, 0), samples[max(-position, 0) :]
        with self._lock:
            self._file.seek(2 * self._written)
            self._file.write((samples.clip(-1, 1) * 32767).astype(np.int16).tobytes())
        self._written += len(samples)
        self.length = max(self.length, self._written // HOP if len(samples) else 0)

    def close(self) -> None:
        self._file.close()

    def samples(self, piece: Piece) -> np.ndarray:
        with self._lock:
            self._file.seek(2 * HOP * piece.first)
            data = self._file.read(2 * HOP * (piece.last - piece.first))
        return np.frombuffer(data, np.int16).astype(np.float32) / 32768

    def power(self, piece: Piece) -> np.ndarray:
        power: np.ndarray = np.square(self.samples(piece)).reshape(-1, HOP).mean(1)
        return power


def mel_power(samples: np.ndarray, window: np.ndarray, filters: np.ndarray) -> np.ndarray:
    """Energy by hundredth of a second and mel band, with windows centred on their time."""
    padded = np.pad(samples, len(window) // 2)
    frames = np.lib.stride_tricks.sliding_window_view(padded, len(window))[::HOP][:-1]
    spectrum = np.fft.rfft(frames * window.astype(np.float32))
    power: np.ndarray = (spectrum.real**2 + spectrum.imag**2) @ filters.T
    return power
