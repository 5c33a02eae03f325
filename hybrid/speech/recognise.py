"""Choosing a language and a recogniser for a recording's sound, and running it."""

from collections import Counter
from collections.abc import Callable
from typing import Protocol

import numpy as np

from hybrid.language.tables import stop_words
from hybrid.models.kit import Kit
from hybrid.records import Transcript, Word
from hybrid.speech.parakeet import LANGUAGES, Parakeet
from hybrid.speech.sound import Piece, Sound

_MOST_PROBES = 8
# Whisper's training data for these was noisy, and it names them for music and noise.
_HEARD_IN_MUSIC = ("nn", "jw", "cy", "haw", "la", "km", "mi", "sn")


class Recogniser(Protocol):
    piece_seconds: tuple[int, int]

    def transcribe(self, samples: np.ndarray, language: str) -> list[Word]:
        """The words in up to 30 s of sound, timed from its start."""


def identify_language(sound: Sound, kit: Kit) -> str | None:
    """The language of the stretches that sound like speech; music would give a random answer."""
    pieces = sound.pieces(*Parakeet.piece_seconds)
    # The golden ratio spreads any number of first probes evenly, starting in the middle.
    order = sorted(range(len(pieces)), key=lambda n: (n - len(pieces) // 2) * 0.618034 % 1)
    votes: Counter[str] = Counter()
    for number in order[:_MOST_PROBES]:
        speech, languages = kit.whisper.identify(sound.samples(pieces[number]))
        language = max(languages, key=languages.__getitem__)
        if speech > 0.5 and languages[language] > (0.97 if language in _HEARD_IN_MUSIC else 0.7):
            votes[language] += speech * languages[language] ** 2  # type: ignore[assignment]
        # One clear probe settles a short file. A long one may open in another language.
        if votes[language] > (0.6 if len(pieces) < 40 else 1.5):
            break
    best = votes.most_common(1)
    return best[0][0] if best and best[0][1] > 0.25 else None


def _half_english(words: list[Word], language: str) -> bool:
    """Parakeet cannot be told the language, and on poor sound it may translate into English."""
    english = stop_words("en") - stop_words(language)
    return sum(word.text.lower().strip(".,?!") in english for word in words) > max(2, 0.12 * len(words))


def recognise(sound: Sound, kit: Kit, advance: Callable[[float], None]) -> Transcript:
    settings = kit.settings
    language = settings.language or identify_language(sound, kit)
    by_parakeet = settings.asr == "parakeet" or (settings.asr != "whisper" and (language or "en") in LANGUAGES)
    words: list[Word] = []
    if pieces := sound.pieces(*Parakeet.piece_seconds):
        recogniser: Recogniser = kit.parakeet if by_parakeet else kit.whisper
        if not by_parakeet:
            pieces = sound.pieces(*recogniser.piece_seconds)

        def hear(piece: Piece) -> list[Word]:
            samples = sound.samples(piece)
            heard = recogniser.transcribe(samples, language or "en")
            unsure = settings.asr != "parakeet" and by_parakeet and language not in (None, "en")
            if language and unsure and _half_english(heard, language) and kit.whisper.identify(samples)[1]["en"] < 0.1:
                heard = kit.whisper.transcribe(samples, language)
            return [Word(round(piece.start + w.start, 2), round(piece.start + w.end, 2), w.text) for w in heard]

        for number, heard in enumerate(kit.map(hear, pieces), 1):
            words += heard
            advance(number / len(pieces))
    return Transcript(words, language or "", "parakeet" if by_parakeet else "whisper")
