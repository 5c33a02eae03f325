"""OpenAI's Whisper: names the language, and transcribes those that Parakeet lacks."""

import zlib
from functools import cached_property

import numpy as np
from tokenizers import Tokenizer

from hybrid.base.errors import HybridError
from hybrid.base.records import Word
from hybrid.media.sound import RATE
from hybrid.modalities.speech.tokens import words_of
from hybrid.modalities.speech.whisper_steps import MOST_TOKENS, Decoding, log_softmax, spectrogram
from hybrid.models.runtime import Model, Runtime

_FRAME_SECONDS = 0.02
Verdict = tuple[float, dict[str, float]]  # the chance that a sound is speech, and of each language if it is


class Whisper:
    GLANCE_SECONDS = 10
    piece_seconds = (10, 22, 20)  # in longer pieces it often stops at a change of speaker

    def __init__(self, name: str, runtime: Runtime) -> None:
        self.model = Model("whisper", name, runtime)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer.from_file(str(self.model.folder / "tokenizer.json"))

    def glance(self, samples: np.ndarray) -> Verdict | None:
        """What `identify` would say, for a quarter of the work; None unless that is beyond doubt."""
        [logits] = self.model.network("language")(spectrogram(self.model, samples, self.GLANCE_SECONDS))
        speech, languages = self._verdict(np.exp(log_softmax(logits[0])))
        return (speech, languages) if speech > 0.6 and max(languages.values()) > 0.9 else None

    def identify(self, samples: np.ndarray) -> Verdict:
        return self._verdict(Decoding(self.model, samples).opening)

    def _verdict(self, opening: np.ndarray) -> Verdict:
        facts = self.model.facts
        total = float(opening[list(facts["languages"].values())].sum()) + 1e-12
        languages = {code: float(opening[token]) / total for code, token in facts["languages"].items()}
        return 1 - float(opening[facts["no_speech"]]), languages

    def transcribe(self, samples: np.ndarray, language: str) -> list[Word]:
        """The words of a piece. Where Whisper stops early, it is asked again for the rest."""
        if language not in self.model.facts["languages"]:
            raise HybridError(f"Whisper does not know the language {language!r}.")
        words: list[Word] = []
        start = 0.0
        while len(samples) / RATE - start > (1.5 if words else 0):
            heard = self._hear(samples[round(start * RATE) :], language)
            if not heard:
                break
            words += [Word(start + word.start, start + word.end, word.text) for word in heard]
            start = max(words[-1].end + 0.2, start + 1)
        return words

    def _hear(self, samples: np.ndarray, language: str) -> list[Word]:
        facts, seconds = self.model.facts, len(samples) / RATE
        decoding = Decoding(self.model, samples)
        decoding.feed(facts["languages"][language])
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
            return []
        edges = _align(np.stack(decoding.attention[3:], 1)[..., : max(int(seconds / _FRAME_SECONDS), 1)])
        timed = [(token, edges[n], min(edges[n + 1], edges[n] + 1)) for n, token in enumerate(tokens)]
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
