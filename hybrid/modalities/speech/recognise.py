"""Hearing one piece of a sound track, in whichever languages it holds.

Asking Whisper for the language of every phrase would cost half as much again. So a piece is first heard in its
track's main language, and Whisper is asked only where that went badly: a recogniser that meets another language
falls silent, grows unsure, or writes that language's words.
"""

from collections.abc import Iterator
from functools import partial
from itertools import chain, groupby, pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np

from hybrid.base.records import Word
from hybrid.language.codes import alike
from hybrid.language.tables import guess_language, stop_words
from hybrid.media.sound import Piece, Sound
from hybrid.modalities.speech.languages import clear_language, other_language, phrase_languages
from hybrid.modalities.speech.parakeet import LANGUAGES, Parakeet
from hybrid.modalities.speech.pieces import phrases_of, pieces_of, wordless
from hybrid.modalities.speech.recognisers import Recognisers
from hybrid.modalities.speech.tokens import Recognised
from hybrid.modalities.speech.voice import voiced_seconds
from hybrid.modalities.speech.whisper import Verdict, Whisper

# Set by hand, not by a script. benchmarks/speech.py measures the outcome.
_LEAST_VOICE_A_WORD = 0.12  # seconds; with less, the words were made up from a noise
_LEAST_MISSED = 1.0  # seconds of voice. Shorter ones between words are mostly breaths and hesitations.
_UNSURE = {"parakeet": 0.7, "whisper": 0.4}
_MOST_DOUBTS = 2
_LEAST_WORDS_TO_TELL = 6  # a choice: fewer may be all names, or a quotation


class Said(NamedTuple):
    """Words in one language, by one recogniser."""

    words: list[Word]
    language: str
    source: str


class Missed(NamedTuple):
    """A voice that gave no words. Unless `is_speech`, it may well be music or noise."""

    piece: Piece
    is_speech: bool


class _Attempt(NamedTuple):
    piece: Piece
    language: str | None
    source: str
    recognised: Recognised


class TrackListener:
    """Hears one sound track. What it makes of a piece depends on no other piece, so they can be heard in any order."""

    def __init__(self, sound: Sound, voice: np.ndarray, language: str | None, recognisers: Recognisers) -> None:
        self.sound, self.voice, self.language = sound, voice, language
        self._recognisers, self._options = recognisers, recognisers.options

    def pieces(self, voice: np.ndarray) -> list[Piece]:
        recogniser = Parakeet if self._recognisers.name_for(self.language) == "parakeet" else Whisper
        return pieces_of(self.sound, voice, *recogniser.piece_seconds)

    def hear(self, piece: Piece) -> tuple[list[Said], list[Missed]]:
        verdicts: dict[Piece, Verdict] = {}
        first = self._attempt(piece, self.language)
        attempts, missed = [], []
        for attempt in [first] if self._options.language else self._by_language(first, verdicts):
            attempts.append(attempt := self._in_spoken_language(attempt, verdicts))
            for gap in wordless(self.voice, attempt.piece, attempt.recognised.words, _LEAST_MISSED):
                for phrase in self._phrases(gap):
                    attempts.append(again := self._again(phrase, attempt, verdicts))
                    if not again.recognised.words and voiced_seconds(phrase.of(self.voice)) >= _LEAST_MISSED:
                        missed.append(Missed(phrase, self._is_speech(phrase, verdicts)))
        return [said for attempt in attempts if attempt.recognised.words for said in self._said(attempt)], missed

    def _attempt(self, piece: Piece, language: str | None, source: str | None = None) -> _Attempt:
        source = source or self._recognisers.name_for(language)
        recogniser = self._recognisers.parakeet if source == "parakeet" else self._recognisers.whisper
        recognised = recogniser.transcribe(self.sound.samples(piece), language or "en").later(piece.start)
        is_noise = piece.of(self.voice).sum(dtype=float) / 100 < _LEAST_VOICE_A_WORD * len(recognised.words)
        # Made to hear a language that it lacks, Parakeet spells out the sounds. Where no language was
        # found at all, it makes up sentences from music.
        is_beyond = source == "parakeet" and language not in LANGUAGES and not self._options.language
        if is_noise or (is_beyond and fmean(recognised.chances or [0]) < _UNSURE[source]):
            recognised = Recognised([], [])
        return _Attempt(piece, language, source, recognised)

    def _by_language(self, first: _Attempt, verdicts: dict[Piece, Verdict]) -> list[_Attempt]:
        """`first`, or if it holds another language, an attempt for each run of phrases in one language."""
        phrases = self._phrases(first.piece)
        doubts = {phrase: doubt for phrase in phrases if (doubt := self._doubt(phrase, first)) > 0}
        worst = sorted(doubts, key=doubts.__getitem__, reverse=True)[:_MOST_DOUBTS]
        asked = phrases if first.recognised.doubts_language else worst
        if not any(other_language(self._verdict(phrase, verdicts), self.language) for phrase in asked):
            return [first]
        languages = phrase_languages([self._verdict(phrase, verdicts) for phrase in phrases], self.language)
        for at, phrase in enumerate(phrases):
            # Whisper takes an accent for its language; words that Parakeet is sure of show that it was only that.
            if first.source == "parakeet" and phrase not in doubts and languages[at] not in LANGUAGES:
                languages[at] = self.language
        if len({*languages}) == 1 and first.source == self._recognisers.name_for(languages[0]) == "parakeet":
            return [first._replace(language=languages[0])]  # it would only say the same again
        attempts = []
        for language, group in groupby(zip(phrases, languages, strict=True), key=lambda pair: pair[1]):
            run = [phrase for phrase, _ in group]
            attempts.append(self._attempt(Piece(run[0].first, run[-1].last), language))
        return attempts

    def _doubt(self, phrase: Piece, attempt: _Attempt) -> float:
        """Above 0 if a phrase may be in another language than it was heard in, and the higher the likelier."""
        words, chances, _ = attempt.recognised
        inside = [at for at, word in enumerate(words) if phrase.first <= 100 * word.start < phrase.last]
        if gaps := wordless(self.voice, phrase, words, _LEAST_MISSED):
            return sum(voiced_seconds(gap.of(self.voice)) for gap in gaps)
        if not inside or voiced_seconds(phrase.of(self.voice)) < _LEAST_MISSED:
            return 0.0
        if _reads_as_another([words[at].text for at in inside], attempt.language or "en"):
            return 1.0
        return _UNSURE[attempt.source] - fmean(chances[at] for at in inside)

    def _in_spoken_language(self, attempt: _Attempt, verdicts: dict[Piece, Verdict]) -> _Attempt:
        """Parakeet cannot be told the language, and on poor sound it may translate into English."""
        if self._options.asr != "auto" or attempt.source != "parakeet" or attempt.language in (None, "en"):
            return attempt
        english, words = stop_words("en") - stop_words(attempt.language), attempt.recognised.words
        count = sum(word.text.lower().strip(".,?!") in english for word in words)
        if count > max(2, 0.12 * len(words)) and self._verdict(attempt.piece, verdicts).chance("en") < 0.1:
            return self._attempt(attempt.piece, attempt.language, "whisper")
        return attempt

    def _again(self, phrase: Piece, around: _Attempt, verdicts: dict[Piece, Verdict]) -> _Attempt:
        """A second hearing, of a phrase alone, and then by the other recogniser if it is plainly speech."""
        verdict = self._verdict(phrase, verdicts)
        language = self._options.language or other_language(verdict, around.language) or around.language
        attempt = self._attempt(phrase, language)
        is_left = not attempt.recognised.words and attempt.source == "parakeet" and self._options.asr == "auto"
        if is_left and self._is_speech(phrase, verdicts):
            return self._attempt(phrase, language, "whisper")
        return self._in_spoken_language(attempt, verdicts)

    def _is_speech(self, phrase: Piece, verdicts: dict[Piece, Verdict]) -> bool:
        verdict = self._verdict(phrase, verdicts)
        is_long = voiced_seconds(phrase.of(self.voice)) >= 2 * _LEAST_MISSED
        return is_long and verdict.speech > 0.8 and clear_language(verdict) is not None

    def _phrases(self, piece: Piece) -> list[Piece]:
        return phrases_of(self.sound, self.voice, piece, Whisper.QUICK_SECONDS)

    def _verdict(self, phrase: Piece, verdicts: dict[Piece, Verdict]) -> Verdict:
        if phrase not in verdicts:
            verdicts[phrase] = self._recognisers.whisper.identify_quickly(self.sound.samples(phrase))
        return verdicts[phrase]

    def _said(self, attempt: _Attempt) -> list[Said]:
        words, language = attempt.recognised.words, attempt.language
        if language is None or (attempt.source == "parakeet" and language != self.language):
            language = guess_language((word.text for word in words), language)
        if attempt.source != "parakeet" or self._options.language:
            return [Said(words, language, attempt.source)]
        # Parakeet changes language between two sentences without being told, and only its words show that.
        by_language = groupby(_sentences(words), key=partial(_language_of, expected=language))
        return [Said([*chain(*sentences)], written, attempt.source) for written, sentences in by_language]


def _sentences(words: list[Word]) -> Iterator[list[Word]]:
    ends = [at + 1 for at, word in enumerate(words[:-1]) if word.text.endswith((".", "?", "!"))]
    return (words[first:last] for first, last in pairwise([0, *ends, len(words)]))


def _language_of(sentence: list[Word], expected: str) -> str:
    written = guess_language((word.text for word in sentence), expected)
    is_plain = len(sentence) >= _LEAST_WORDS_TO_TELL and written in LANGUAGES and written not in alike(expected)
    return written if is_plain else expected


def _reads_as_another(texts: list[str], language: str) -> bool:
    has_accents = language == "en" and any(letter.isalpha() and not letter.isascii() for letter in "".join(texts))
    return has_accents or guess_language(texts, language) not in alike(language)
