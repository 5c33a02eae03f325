"""Which subtitles say what a sound track says, found by recognising a little of it, and what they lack."""

from collections.abc import Callable
from functools import cache

import numpy as np

from hybrid.base.records import Transcript, Word
from hybrid.language.codes import alike
from hybrid.language.tokens import tokenise
from hybrid.media.sound import Piece
from hybrid.modalities.speech.duplicates import without_repeats
from hybrid.modalities.speech.pieces import spread
from hybrid.modalities.speech.recognise import Said, TrackListener
from hybrid.modalities.speech.subtitle_check import subtitled
from hybrid.modalities.speech.voice import VOICED

# All chosen, not fitted.
_PROBES = 3
_SLACK = 6.0  # seconds by which a subtitle's words may be out of step
# The share of heard terms that subtitles must have. They shorten what is said, and Whisper base mishears much.
_AGREEMENT = {"parakeet": 0.3, "whisper": 0.15}
_AGREEMENT_ACROSS_LANGUAGES = 0.6  # a translation keeps names, and a wrong tag keeps everything


class SubtitledTrack:
    """`spoken` maps the index of each set of subtitles that the track says to the language that it says them in."""

    def __init__(self, listener: TrackListener, subtitles: list[Transcript], alive: Callable[[], None]) -> None:
        self._listener, self._subtitles, self._alive = listener, subtitles, alive
        self._pieces = listener.pieces(listener.voice) if subtitles else []
        self._hear = cache(listener.hear)
        self.spoken = {at: language for at, one in enumerate(subtitles) if (language := self._language_said(one))}
        self._covered = {at: subtitled([subtitles[at]], listener.sound.length) for at in self.spoken}

    def lacking(self, said: Said) -> list[Word]:
        """The words that no subtitles in their language have."""
        words = said.words
        for at, language in self.spoken.items():
            if words and language in alike(said.language):
                words = [word for word in words if not _is_under(word, self._covered[at])]
                words = without_repeats(words, _near(self._subtitles[at], said.words), 3, _SLACK)
        return words

    def covers(self, piece: Piece) -> bool:
        return any(piece.of(covered).mean() > 0.5 for covered in self._covered.values())

    def _language_said(self, subtitles: Transcript) -> str | None:
        covered = subtitled([subtitles], self._listener.sound.length)
        shared = [int((piece.of(covered) & (piece.of(self._listener.voice) > VOICED)).sum()) for piece in self._pieces]
        enough = max(shared, default=0) / 2
        probes = spread([piece for piece, count in zip(self._pieces, shared, strict=True) if count > enough], _PROBES)
        heard: dict[tuple[str, str], list[bool]] = {}
        for said in (said for piece in probes for said in self._hear(piece)[0]):
            self._alive()
            if words := [word for word in said.words if _is_under(word, covered)]:
                written = _terms(_near(subtitles, words), said.language)
                found = heard.setdefault((said.language, said.source), [])
                found += [term in written for term in _terms(words, said.language)]
        for (language, source), found in heard.items():
            least = _AGREEMENT[source] if subtitles.language in alike(language) else _AGREEMENT_ACROSS_LANGUAGES
            if sum(found) > max(least * len(found), 1):
                return language
        return None


def _is_under(word: Word, covered: np.ndarray) -> bool:
    return bool(covered[min(round(50 * (word.start + word.end)), len(covered) - 1)])


def _near(subtitles: Transcript, words: list[Word]) -> list[Word]:
    first, last = words[0].start - _SLACK, words[-1].end + _SLACK
    return [word for word in subtitles.words if first <= word.start <= last]


def _terms(words: list[Word], language: str) -> set[str]:
    return {token.term for token in tokenise([word.text for word in words], language) if token.term}
