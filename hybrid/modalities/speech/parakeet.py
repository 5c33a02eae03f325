"""NVIDIA's Parakeet TDT recogniser."""

import numpy as np
from tokenizers import Tokenizer

from hybrid.media.sound import RATE, mel_power
from hybrid.modalities.speech.tokens import Recognised, TimedToken, words_of
from hybrid.models.runtime import Model, Runtime

LANGUAGES = frozenset("bg cs da de el en es et fi fr hr hu it lt lv mt nl pl pt ro ru sk sl sv uk".split())
_FRAME_SECONDS = 0.08  # the encoder's stride
_MOST_TOKENS_IN_A_FRAME = 10
# Set by hand, on films in which music had been heard as words.
_LEAST_SURE = 0.3  # the mean chance of a piece's tokens; speech is far above it, and a word made of a noise below


class Parakeet:
    piece_seconds = (16, 26, 2)  # it drops whole lines from pieces over 30 s

    def __init__(self, name: str, runtime: Runtime) -> None:
        self.model = Model("parakeet", name, runtime)
        self._tokenizer = Tokenizer.from_file(str(self.model.folder / "tokenizer.json"))

    def transcribe(self, samples: np.ndarray, language: str) -> Recognised:
        frames = self.model.network("encoder")(self._features(samples)[None])[0][0]
        return words_of(self._decode(frames), self._tokenizer, len(samples) / RATE)

    def _features(self, samples: np.ndarray) -> np.ndarray:
        emphasised = np.append(samples[:1], samples[1:] - 0.97 * samples[:-1])
        mel = np.log(mel_power(emphasised, np.pad(np.hanning(400), 56), self.model.array("mel")) + 2**-24)
        features: np.ndarray = (mel - mel.mean(0)) / (mel.std(0, ddof=1) + 1e-5)
        return features.astype(np.float32)

    def _decode(self, frames: np.ndarray) -> list[TimedToken]:
        """Greedily, each step names a token, or a blank, and how many frames to move on. A guess gives none."""
        facts, step = self.model.facts, self.model.network("step")
        blank, lookahead = facts["blank"], facts["lookahead"]
        padded = np.pad(frames, ((0, lookahead), (0, 0)))
        state, token = np.zeros(facts["state"], np.float32), blank
        tokens: list[TimedToken] = []
        at = stayed = 0
        while at < len(frames):
            base = at
            advanced, logits, lengths = step(np.array([token]), state, padded[base : base + lookahead])
            while at < min(base + lookahead, len(frames)):
                chosen = int(logits[at - base].argmax())
                length = facts["durations"][lengths[at - base].argmax()]
                if chosen == blank:
                    at, stayed = at + max(length, 1), 0
                    continue
                chance = 1 / float(np.exp(logits[at - base] - logits[at - base, chosen]).sum())
                tokens.append(TimedToken(chosen, at * _FRAME_SECONDS, (at + max(length, 1)) * _FRAME_SECONDS, chance))
                stayed = 0 if length else stayed + 1
                at += length or stayed >= _MOST_TOKENS_IN_A_FRAME
                state, token = advanced, chosen
                break
        return tokens if sum(token.chance for token in tokens) >= _LEAST_SURE * len(tokens) else []
