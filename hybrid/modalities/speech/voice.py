"""Where a voice may be, by Silero's detector. Only what is surely not speech is left out."""

import importlib.util
from collections.abc import Callable
from pathlib import Path

import numpy as np

from hybrid.media.sound import HOP, SILENT_POWER, Piece, Readable
from hybrid.models.processor import compile_network
from hybrid.models.runtime import Runtime

FRAME, _CONTEXT = 512, 64  # samples
_SETTLING = 8  # frames that the detector hears before its answers count
BLOCK = 800  # hundredths of a second that the detector hears at once
VOICED = 0.5  # Silero's own threshold


class VoiceDetector:
    def __init__(self, runtime: Runtime) -> None:
        # Found without importing the package, which would import torch.
        spec = importlib.util.find_spec("silero_vad")
        assert spec and spec.origin
        network = Path(spec.origin).parent / "data" / "silero_vad_16k_sequence.onnx"
        self._network = compile_network(network, runtime.streams, full_precision=True)

    def voice(self, sound: Readable, alive: Callable[[], None]) -> np.ndarray:
        """The chance of speech in each hundredth of a second of a whole recording."""
        voice = np.zeros(sound.length, np.float16)
        for block in Piece(0, sound.length).split(BLOCK):
            block.of(voice)[:] = self.chances(sound.samples(block))
            alive()
        return voice

    def chances(self, samples: np.ndarray) -> np.ndarray:
        """The chance of speech in each hundredth of a second of a few seconds."""
        count = len(samples) // HOP
        if not count or np.square(samples).max() <= SILENT_POWER:
            return np.zeros(count)
        found = np.convolve(self._by_frame(samples), np.ones(3) / 3)[1:-1]
        return found[np.arange(count) * len(found) // count]

    def _by_frame(self, samples: np.ndarray) -> np.ndarray:
        """The detector misses quiet speech, so the samples are first brought to one loudness."""
        levelled = samples * min(0.1 / (float(samples.std()) + 1e-9), 100)
        padded = np.pad(levelled, (_SETTLING * FRAME + _CONTEXT, -len(samples) % FRAME), "reflect")
        frames = np.lib.stride_tricks.sliding_window_view(padded, FRAME + _CONTEXT)[::FRAME]
        state = np.zeros((1, 1, 128), np.float32)
        return self._network(np.ascontiguousarray(frames, np.float32), state, state)[0].ravel()[_SETTLING:]


def voiced_seconds(voice: np.ndarray) -> float:
    return int((voice > VOICED).sum()) / 100
