"""Choosing a language and a recogniser for a recording's sound, and running it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np

from hybrid.base.records import Transcript, Word
from hybrid.language.tables import stop_words
from hybrid.media.sound import Piece, Sound
from hybrid.modalities.speech.parakeet import LANGUAGES, Parakeet
from hybrid.modalities.speech.whisper import Verdict, Whisper
lazy from hybrid.kit import Kit

_MOST_PROBES, _MOST_GLANCES = 8, 3
_LEAST_VOICE_A_WORD = 0.12  # seconds; with less, the words were made up from a noise
# Whisper's training data for these was noisy, and it names them for music and noise.
_HEARD_IN_MUSIC = ("nn", "jw", "cy", "haw", "la", "km", "mi", "sn")


class Recogniser(Protocol):
    """Each also has `piece_seconds`: its shortest and longest piece, and the shortest gap worth leaving out."""

    def transcribe(self, samples: np.ndarray, language: str) -> list[Word]:
        """The words in up to 30 s of sound, timed from its start."""


def _verdicts(probes: list[np.ndarray], kit: Kit) -> Iterator[Verdict]:
    """One for each probe. Those that a glance settles come first, as they may spare a full hearing of the rest."""
    doubtful = []
    for samples in probes[:_MOST_GLANCES]:
        if verdict := kit.whisper.glance(samples):
            yield verdict
        else:
            doubtful.append(samples)
    yield from (kit.whisper.identify(samples) for samples in doubtful + probes[_MOST_GLANCES:])


def identify_language(sound: Sound, voice: np.ndarray, kit: Kit) -> str | None:
    """The language of the stretches that sound most like speech; music would give a random answer."""
    pieces = sound.pieces(voice, 5, Whisper.GLANCE_SECONDS, 3)
    spoken = [float((voice[piece.first : piece.last] > 0.5).sum()) / 100 for piece in pieces]
    # Among pieces with enough speech, the golden ratio spreads the probes evenly, starting in the middle.
    order = sorted(range(len(pieces)), key=lambda n: (-min(spoken[n], 4), (n - len(pieces) // 2) * 0.618034 % 1))
    votes: dict[str, float] = defaultdict(float)
    probes = [sound.samples(pieces[n]) for n in [n for n in order[:_MOST_PROBES] if spoken[n] > 0.4] or order[:1]]
    for speech, languages in _verdicts(probes, kit):
        language = max(languages, key=languages.__getitem__)
        if speech > 0.5 and languages[language] > (0.97 if language in _HEARD_IN_MUSIC else 0.7):
            votes[language] += speech * languages[language] ** 2
        # One clear probe settles a short file. A long one may open in another language.
        if votes[language] > (0.6 if len(pieces) < 100 else 1.5):
            break
    return max((language for language in votes if votes[language] > 0.25), key=votes.__getitem__, default=None)


def _half_english(words: list[Word], language: str) -> bool:
    """Parakeet cannot be told the language, and on poor sound it may translate into English."""
    english = stop_words("en") - stop_words(language)
    return sum(word.text.lower().strip(".,?!") in english for word in words) > max(2, 0.12 * len(words))


def recognise(sound: Sound, kit: Kit, advance: Callable[[float], None]) -> Transcript:
    settings, voice = kit.settings, sound.voice(kit.voice.chances, lambda: advance(0.0))
    language = settings.language or identify_language(sound, voice, kit)
    by_parakeet = settings.asr == "parakeet" or (settings.asr != "whisper" and (language or "en") in LANGUAGES)
    words: list[Word] = []
    if pieces := sound.pieces(voice, *(Parakeet if by_parakeet else Whisper).piece_seconds):
        recogniser: Recogniser = kit.parakeet if by_parakeet else kit.whisper

        def hear(piece: Piece) -> list[Word]:
            samples = sound.samples(piece)
            heard = recogniser.transcribe(samples, language or "en")
            unsure = settings.asr != "parakeet" and by_parakeet and language not in (None, "en")
            translated = unsure and _half_english(heard, language or "")
            if language and translated and next(_verdicts([samples], kit))[1]["en"] < 0.1:
                heard = kit.whisper.transcribe(samples, language)
            if voice[piece.first : piece.last].sum(dtype=float) / 100 < _LEAST_VOICE_A_WORD * len(heard):
                return []
            return [Word(round(piece.start + w.start, 2), round(piece.start + w.end, 2), w.text) for w in heard]

        for number, heard in enumerate(kit.map(hear, pieces), 1):
            words += heard
            advance(number / len(pieces))
    return Transcript(words, language or "", "parakeet" if by_parakeet else "whisper")
