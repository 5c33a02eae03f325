"""Where a voice may be, by Silero's detector. Only what is surely not speech is left out."""

import importlib.util
from pathlib import Path

import numpy as np

from hybrid.models.processor import compile_network
from hybrid.models.runtime import Runtime

FRAME, _CONTEXT = 512, 64  # samples
_SETTLING = 8  # frames that the detector hears before its answers count


class VoiceDetector:
    def __init__(self, runtime: Runtime) -> None:
        # Found without importing the package, which would import torch.
        spec = importlib.util.find_spec("silero_vad")
        assert spec and spec.origin
        network = Path(spec.origin).parent / "data" / "silero_vad_16k_sequence.onnx"
        self._network = compile_network(network, runtime.streams, full_precision=True)

    def chances(self, samples: np.ndarray) -> np.ndarray:
        """The chance of speech in each frame of a few seconds. They are first brought to a usual loudness."""
        levelled = samples * min(0.1 / (float(samples.std()) + 1e-9), 100)
        padded = np.pad(levelled, (_SETTLING * FRAME + _CONTEXT, -len(samples) % FRAME), "reflect")
        frames = np.lib.stride_tricks.sliding_window_view(padded, FRAME + _CONTEXT)[::FRAME]
        state = np.zeros((1, 1, 128), np.float32)
        return self._network(np.ascontiguousarray(frames, np.float32), state, state)[0].ravel()[_SETTLING:]
