"""Cutting sound where nobody speaks: into pieces for a recogniser, and those into phrases."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from hybrid.base.records import Word
from hybrid.media.sound import SILENT_POWER, Piece, Sound
from hybrid.modalities.speech.voice import VOICED, voiced_seconds

# Set by hand.
_FAINTEST_VOICE = 0.12  # Silero's own threshold loses the lines of a film that are spoken under music
_MARGIN = 70  # hundredths of a second; chosen on one film trailer
# Chosen, not fitted: a breath, and the least voice from which Whisper names a language.
_PAUSE, _PHRASE_SECONDS = 20, 1.5
_LONGEST_WORD = 2.0  # seconds. Subtitles stretch their words over as long as a line is shown.


def runs(marked: np.ndarray, offset: int = 0) -> list[Piece]:
    edges = np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2) + offset
    return [Piece(first, last) for first, last in edges.tolist()]


def covered_by(words: Iterable[Word], piece: Piece, margin: float) -> np.ndarray:
    """For each hundredth of a second in `piece`, whether a word is within `margin` seconds."""
    covered = np.zeros(piece.last - piece.first, bool)
    for word in words:
        edges = word.start - margin, min(word.end, word.start + _LONGEST_WORD) + margin
        first, last = (max(round(100 * edge) - piece.first, 0) for edge in edges)
        covered[first:last] = True
    return covered


def pieces_of(sound: Sound, voice: np.ndarray, shortest: int, longest: int, gap: int) -> list[Piece]:
    """Pieces of at most `longest` seconds, which leave out every stretch of `gap` seconds with no voice."""
    pieces = (piece for whole in _stretches(voice, longest, gap) for piece in _cut(sound, whole, shortest, longest))
    return [piece for piece in pieces if piece.seconds >= 0.1]


def _cut(sound: Sound, whole: Piece, shortest: int, longest: int) -> list[Piece]:
    pieces, (first, last) = [], whole
    while last - first > 100 * longest:
        # Cut where it is quietest, and leave enough for a last piece that makes sense on its own.
        power = sound.power(Piece(first, min(first + 100 * longest, last - 300)))
        loudness = np.convolve(np.log(power + SILENT_POWER), np.hanning(41), "same")
        cut = first + 100 * shortest + int(loudness[100 * shortest : -20].argmin())
        pieces.append(Piece(first, cut))
        first = cut
    return [*pieces, Piece(first, last)]


def _stretches(voice: np.ndarray, longest: int, gap: int) -> list[Piece]:
    """Where there may be a voice, with margins. Neighbours are joined across a short gap."""
    stretches: list[Piece] = []
    for first, last in runs(voice > _FAINTEST_VOICE):
        new = Piece(max(first - _MARGIN, 0), min(last + _MARGIN, len(voice)))
        old = stretches[-1] if stretches else None
        if old and new.first - old.last < 100 * (gap if new.last - old.first <= 100 * longest else 1):
            stretches[-1] = Piece(old.first, new.last)
        else:
            stretches.append(new)
    # A lone flicker of the detector is a note or a noise; even one quiet word is worth more than this.
    return [one for one in stretches if one.of(voice).clip(0.05).sum(dtype=float) - 5 * one.seconds > 10]


def phrases_of(sound: Sound, voice: np.ndarray, piece: Piece, longest: int) -> list[Piece]:
    """`piece` cut at its pauses, the longest first, wherever that leaves enough voice on both sides."""
    pauses = [pause for pause in runs(piece.of(voice) <= VOICED, piece.first) if pause.last - pause.first >= _PAUSE]
    cuts = [piece.first, piece.last]
    for pause in sorted(pauses, key=lambda pause: -pause.seconds):
        cut = (pause.first + pause.last) // 2
        before, after = max(at for at in cuts if at <= cut), min(at for at in cuts if at > cut)
        if min(voiced_seconds(voice[before:cut]), voiced_seconds(voice[cut:after])) >= _PHRASE_SECONDS:
            cuts.append(cut)
    return [phrase for edges in pairwise(sorted(cuts)) for phrase in _cut(sound, Piece(*edges), 3, longest)]


def wordless(voice: np.ndarray, piece: Piece, words: list[Word], least_seconds: float) -> list[Piece]:
    """The stretches between words that hold at least so much voice, without their silent ends."""
    found = []
    for between in runs(~covered_by(words, piece, 0.1), piece.first):
        if voiced_seconds(between.of(voice)) >= least_seconds:
            voiced = runs(between.of(voice) > VOICED, between.first)
            found.append(
                Piece(max(voiced[0].first - _MARGIN, between.first), min(voiced[-1].last + _MARGIN, between.last))
            )
    return found


def spread(pieces: list[Piece], count: int) -> list[Piece]:
    """At most `count` of them, evenly apart."""
    count = min(count, len(pieces))
    return [pieces[(2 * at + 1) * len(pieces) // (2 * count)] for at in range(count)]
