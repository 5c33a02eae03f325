"""A recording's sound, held on disk and cut into pieces that a recogniser can take."""

import os
import tempfile
import threading
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

RATE = 16_000
_HOP = RATE // 100
_SILENT_POWER = 1e-8  # 80 dB below full scale
_BLOCK = 800  # hundredths of a second that the voice detector hears at once
# Far below the usual 0.5, which loses lines that are spoken under music.
_FAINTEST_VOICE = 0.12
_MARGIN = 60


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

    def voice(self, chances: Callable[[np.ndarray], np.ndarray], advance: Callable[[], None]) -> np.ndarray:
        """The chance of speech in each hundredth of a second, from a detector with frames of its own length."""
        voice = np.zeros(self.length, np.float16)
        for first in range(0, self.length, _BLOCK):
            samples = self.samples(block := Piece(first, min(first + _BLOCK, self.length)))
            if np.square(samples).max() > _SILENT_POWER:
                found, count = np.convolve(chances(samples), np.ones(3) / 3)[1:-1], block.last - first
                voice[first : block.last] = found[np.arange(count) * len(found) // count]
            advance()
        return voice

    def pieces(self, voice: np.ndarray, shortest: int, longest: int, gap: int) -> list[Piece]:
        """Pieces of at most `longest` seconds, which leave out every stretch of `gap` seconds with no voice."""
        pieces = []
        for first, last in _stretches(voice, longest, gap):
            while last - first > 100 * longest:
                # Cut where it is quietest, and leave enough for a last piece that makes sense on its own.
                power = self.power(Piece(first, min(first + 100 * longest, last - 300)))
                loudness = np.convolve(np.log(power + _SILENT_POWER), np.hanning(41), "same")
                cut = first + 100 * shortest + int(loudness[100 * shortest : -20].argmin())
                pieces.append(Piece(first, cut))
                first = cut
            pieces.append(Piece(first, last))
        return [piece for piece in pieces if piece.seconds >= 0.1]


def _stretches(voice: np.ndarray, longest: int, gap: int) -> list[Piece]:
    """Where there may be a voice, with margins. Neighbours are joined across a short gap."""
    edges = np.flatnonzero(np.diff(voice > _FAINTEST_VOICE, prepend=False, append=False)).reshape(-1, 2)
    stretches: list[Piece] = []
    for first, last in edges.tolist():
        new = Piece(max(first - _MARGIN, 0), min(last + _MARGIN, len(voice)))
        old = stretches[-1] if stretches else None
        if old and new.first - old.last < 100 * (gap if new.last - old.first <= 100 * longest else 1):
            stretches[-1] = Piece(old.first, new.last)
        else:
            stretches.append(new)
    # A lone flicker of the detector is a note or a noise; even one quiet word is worth more than this.
    return [one for one in stretches if voice[one.first : one.last].clip(0.05).sum(dtype=float) - 5 * one.seconds > 10]


def mel_power(samples: np.ndarray, window: np.ndarray, filters: np.ndarray) -> np.ndarray:
    """Energy by hundredth of a second and mel band, with windows centred on their time."""
    padded = np.pad(samples, len(window) // 2)
    frames = np.lib.stride_tricks.sliding_window_view(padded, len(window))[::_HOP][:-1]
    spectrum = np.fft.rfft(frames * window.astype(np.float32))
    power: np.ndarray = (spectrum.real**2 + spectrum.imag**2) @ filters.T
    return power
