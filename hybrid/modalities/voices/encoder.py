"""A few seconds of speech as a vector that is alike for one voice. It takes Kaldi's filter banks, as WeSpeaker does."""

from functools import cache

import numpy as np

from hybrid.media.sound import HOP, RATE
from hybrid.models.encoders import unit
from hybrid.models.runtime import Model, Runtime

_WINDOW, _SPECTRUM, _BANDS = 400, 512, 80
_FRAMES = 200  # of 10 ms. Shorter speech is repeated, since some networks take nothing less.


class VoiceEncoder:
    def __init__(self, name: str, runtime: Runtime) -> None:
        self._network = Model("speakers", name, runtime).network("network")

    def vector(self, samples: np.ndarray) -> np.ndarray:
        bands = _filter_banks(np.pad(samples, (0, max(_WINDOW - len(samples), 0))))
        bands = np.resize(bands - bands.mean(0), (max(len(bands) // 50 * 50, _FRAMES), _BANDS))
        return unit(self._network(bands[None].astype(np.float32))[0].ravel())


def _filter_banks(samples: np.ndarray) -> np.ndarray:
    frames = np.lib.stride_tricks.sliding_window_view(samples * 32768, _WINDOW)[::HOP]
    frames = frames - frames.mean(1, keepdims=True)
    frames -= 0.97 * np.hstack([frames[:, :1], frames[:, :-1]])
    spectrum = np.fft.rfft(frames * np.hamming(_WINDOW).astype(np.float32), _SPECTRUM)
    return np.asarray(np.log(np.maximum((spectrum.real**2 + spectrum.imag**2) @ _triangles(), 1e-7)))


@cache
def _triangles() -> np.ndarray:
    """They are even on the mel scale, from 20 Hz up."""
    mels = np.log1p(np.fft.rfftfreq(_SPECTRUM, 1 / RATE) / 700)[:, None]
    edges = np.linspace(np.log1p(20 / 700), mels.max(), _BANDS + 2)
    return np.asarray((1 - np.abs(mels - edges[1:-1]) / (edges[1] - edges[0])).clip(0), np.float32)
