"""A recording's sound, held on disk and cut into pieces that a recogniser can take."""

import os
import tempfile
import threading
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

RATE = 16_000
_HOP = RATE // 100
_SILENT_POWER = 1e-8  # 80 dB below full scale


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


class Sound:
    """Mono samples in a nameless temporary file, so that memory does not grow with their length."""

    def __init__(self, chunks: Iterable[tuple[float, np.ndarray]]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._lock = threading.Lock()
        for time, samples in chunks:
            position = round(time * RATE)
            if abs(position - self._file.tell() // 2) > RATE // 25:
                self._file.seek(2 * max(position, 0))
                samples = samples[max(-position, 0) :]
            self._file.write((samples.clip(-1, 1) * 32767).astype(np.int16).tobytes())
        self.length = self._file.seek(0, os.SEEK_END) // 2 // _HOP

    def close(self) -> None:
        self._file.close()

    def samples(self, piece: Piece) -> np.ndarray:
        with self._lock:
            self._file.seek(2 * _HOP * piece.first)
            data = self._file.read(2 * _HOP * (piece.last - piece.first))
        return np.frombuffer(data, np.int16).astype(np.float32) / 32768

    def power(self, piece: Piece) -> np.ndarray:
        power: np.ndarray = np.square(self.samples(piece)).reshape(-1, _HOP).mean(1)
        return power

    def pieces(self, shortest: int, longest: int) -> list[Piece]:
        """Pieces of `shortest` to `longest` seconds, cut where it is quietest. Silence is left out."""
        pieces, first = [], 0
        while first < self.length:
            power = self.power(Piece(first, min(first + 100 * longest, self.length)))
            audible = np.flatnonzero(power > _SILENT_POWER)
            if len(audible) == 0 or audible[0] > 100:
                first += audible[0] - 50 if len(audible) else len(power)
                continue
            cut = len(power)
            if first + cut < self.length:
                # Leave enough for a last piece that makes sense on its own.
                latest = min(cut, self.length - first - 300)
                loudness = np.convolve(np.log(power + _SILENT_POWER), np.hanning(41), "same")
                cut = 100 * shortest + int(loudness[100 * shortest : latest - 20].argmin())
            if cut >= 10:
                pieces.append(Piece(int(first), int(first + cut)))
            first += cut
        return pieces


def mel_power(samples: np.ndarray, window: np.ndarray, filters: np.ndarray) -> np.ndarray:
    """Energy by hundredth of a second and mel band, with windows centred on their time."""
    padded = np.pad(samples, len(window) // 2)
    frames = np.lib.stride_tricks.sliding_window_view(padded, len(window))[::_HOP][:-1]
    spectrum = np.fft.rfft(frames * window.astype(np.float32))
    power: np.ndarray = (spectrum.real**2 + spectrum.imag**2) @ filters.T
    return power
