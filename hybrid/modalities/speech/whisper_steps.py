"""Whisper's networks, run a token at a time."""

import numpy as np

from hybrid.media.sound import RATE, mel_power
from hybrid.models.runtime import Model

MOST_TOKENS = 224


def spectrogram(model: Model, samples: np.ndarray, seconds: int) -> np.ndarray:
    padded = np.pad(samples, (0, seconds * RATE))[: seconds * RATE]
    mel = np.log10(np.maximum(mel_power(padded, np.hanning(401)[:-1], model.array("mel")), 1e-10))
    return np.ascontiguousarray((np.maximum(mel, mel.max() - 8).T[None] + 4) / 4, np.float32)


class Decoding:
    """One pass of the decoder over one piece of sound. Its keys and values stay where the networks run."""

    def __init__(self, model: Model, samples: np.ndarray) -> None:
        self._sound = model.network("encoder")(spectrogram(model, samples, 30))
        self._step = model.network("step")
        self._past = model.scratch((MOST_TOKENS + 64, *model.facts["past"]))
        self._position = 0
        self.attention: list[np.ndarray] = []
        self.opening = np.exp(log_softmax(self.feed(model.facts["sot"])))

    def feed(self, token: int) -> np.ndarray:
        """The logits of the token after `token`."""
        # The past grows in strides, because each new shape costs a compilation.
        past = self._past[: self._position // 32 * 32 + 32]
        logits, written, listened = self._step(np.array([token]), np.array([self._position]), past, *self._sound)
        self._past[self._position] = written
        self._position += 1
        self.attention.append(listened)
        return np.asarray(logits[0])


def log_softmax(logits: np.ndarray) -> np.ndarray:
    shifted: np.ndarray = logits - logits.max()
    return np.asarray(shifted - float(np.log(np.exp(shifted).sum())))
