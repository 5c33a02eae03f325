"""OpenAI's Whisper: names the language, and transcribes those that Parakeet lacks."""

import math
import zlib
from functools import cached_property
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from hybrid.base.errors import HybridError
from hybrid.base.records import Word
from hybrid.language.codes import alike
from hybrid.media.sound import RATE
from hybrid.modalities.speech.tokens import Recognised, TimedToken, words_of
from hybrid.modalities.speech.whisper_steps import MOST_TOKENS, Decoding, log_softmax, spectrogram
from hybrid.models.runtime import Model, Runtime

_FRAME_SECONDS = 0.02  # the encoder's stride
_OUR_NAMES = {"jw": "jv"}
_DOUBTED = 0.8  # a choice; Whisper gives a piece in one language more than 0.95 nearly always


class Verdict(NamedTuple):
    """The chance that a sound is speech, and of each language if it is."""

    speech: float
    languages: dict[str, float]

    @property
    def language(self) -> str:
        return max(self.languages, key=self.languages.__getitem__)

    def chance(self, language: str) -> float:
        """That of a language, or of one that sounds the same."""
        return sum(self.languages.get(code, 0.0) for code in alike(language))


class Whisper:
    QUICK_SECONDS = 10
    piece_seconds = (10, 22, 20)  # in longer pieces it often stops at a change of speaker

    def __init__(self, name: str, runtime: Runtime) -> None:
        self.model = Model("whisper", name, runtime)
        self._languages = {_OUR_NAMES.get(code, code): token for code, token in self.model.facts["languages"].items()}

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer.from_file(str(self.model.folder / "tokenizer.json"))

    def identify_quickly(self, samples: np.ndarray) -> Verdict:
        """Nearly what `identify` would say of the first few seconds, for a third of the work."""
        [logits] = self.model.network("language")(spectrogram(self.model, samples, self.QUICK_SECONDS))
        return self._verdict(np.exp(log_softmax(logits[0])))

    def identify(self, samples: np.ndarray) -> Verdict:
        return self._verdict(Decoding(self.model, samples).opening)

    def _verdict(self, opening: np.ndarray) -> Verdict:
        total = float(opening[list(self._languages.values())].sum()) + 1e-12
        languages = {code: float(opening[token]) / total for code, token in sorted(self._languages.items())}
        return Verdict(1 - float(opening[self.model.facts["no_speech"]]), languages)

    def transcribe(self, samples: np.ndarray, language: str) -> Recognised:
        """The words of a piece. Where Whisper stops early, it is asked again for the rest."""
        # Only the largest models know Cantonese by name; the others take it for Chinese.
        token = next((self._languages[code] for code in (language, *alike(language)) if code in self._languages), None)
        if token is None:
            raise HybridError(f"Whisper does not know the language {language!r}.")
        words: list[Word] = []
        chances: list[float] = []
        start, doubts_language = 0.0, False
        while len(samples) / RATE - start > (1.5 if words else 0):
            rest = samples[round(start * RATE) :]
            decoding = Decoding(self.model, rest)
            verdict = self._verdict(decoding.opening)
            heard = self._hear(decoding, token, len(rest) / RATE).later(start)
            if not heard.words:
                break
            doubts_language |= verdict.chance(language) < _DOUBTED
            words += heard.words
            chances += heard.chances
            start = max(words[-1].end + 0.2, start + 1)
        return Recognised(words, chances, doubts_language)

    def _hear(self, decoding: Decoding, language_token: int, seconds: float) -> Recognised:
        facts = self.model.facts
        decoding.feed(language_token)
        decoding.feed(facts["transcribe"])
        token, tokens, chances = facts["no_timestamps"], list[int](), []
        while len(tokens) < min(MOST_TOKENS, 12 + 14 * seconds):
            logits = decoding.feed(token)[: facts["eot"] + 1]
            # Judged before sound-effect tokens are ruled out: a wish to write "[Music]" is evidence.
            likelihood = log_softmax(logits)
            logits[facts["non_speech"]] = -np.inf
            logits[_looping(tokens)] = -np.inf
            token = int(logits.argmax())
            if token == facts["eot"]:
                break
            tokens.append(token)
            chances.append(float(likelihood[token]))
        silence = float(decoding.opening[facts["no_speech"]])
        if not tokens or _invented(self._tokenizer.decode(tokens), chances, silence):
            return Recognised([], [])
        edges = _align(np.stack(decoding.attention[3:], 1)[..., : max(int(seconds / _FRAME_SECONDS), 1)])
        timed = [
            TimedToken(token, edges[n], min(edges[n + 1], edges[n] + 1), math.exp(chances[n]))
            for n, token in enumerate(tokens)
        ]
        return words_of(timed, self._tokenizer, seconds)


def _looping(tokens: list[int]) -> list[int]:
    """Tokens that would begin a fourth round of the same few, from which greedy decoding never escapes."""
    return [tokens[-size] for size in range(1, 13) if tokens[-3 * size :] == tokens[-size:] * 3 and tokens]


def _invented(text: str, chances: list[float], silence: float) -> bool:
    """Over music and noise Whisper writes unlikely or looping text, and doubts that anyone spoke."""
    looping = len(text.encode()) > 2.6 * len(zlib.compress(text.encode()))
    return looping or float(np.mean(chances)) < -1.5 + silence or chances[0] < -4 or not any(map(str.isalnum, text))


def _align(attention: np.ndarray) -> list[float]:
    """When each token starts: the best path forward through heads x tokens x frames of attention."""
    attention = attention / (attention.sum(-1, keepdims=True) + 1e-9)
    standard = (attention - attention.mean(1, keepdims=True)) / (attention.std(1, keepdims=True) + 1e-9)
    gain = standard.mean(0).cumsum(1)
    best, entries = gain[0], []
    for row in gain[1:]:
        entering = best - row
        peak = np.maximum.accumulate(entering)
        entries.append(np.maximum.accumulate(np.where(entering >= peak, np.arange(len(row)), 0)))
        best = peak + row
    edges = [gain.shape[1] - 1]
    for entry in reversed(entries):
        edges.append(int(entry[edges[-1]]))
    # The first token has no entry point, and would claim all the silence before it.
    edges.append(max(edges[-1] - 20, 0))
    return [edge * _FRAME_SECONDS for edge in reversed(edges)]
