"""From words to phrases that are each in one voice, and from those to the voices."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hybrid.base.records import Transcript
from hybrid.language.sentences import in_parts, sentences
from hybrid.media.sound import Piece
from hybrid.models.encoders import unit
from indexes.grouping import grouped, totals

# Chosen on the trial conversations of benchmarks/speakers.py.
_PAUSE, _LONGEST = 0.4, 3.0  # seconds
_TELLING = 1.2  # seconds. A shorter phrase only joins the nearest voice.
_SHARE_OF_OWN_LIKENESS = 0.74
_USUAL_LIKENESS, _WORTH_OF_USUAL = 0.6, 3  # of two phrases of one sentence, and how many pairs that counts as
_LEAST_SPEECH, _LEAST_SHARE = 2.0, 0.01  # seconds, and a share of the first thousand seconds of speech
_STAYING = 0.08  # what a voice gains for going on within a sentence


class Phrase(NamedTuple):
    """`track` is 0 for the default one. It `goes_on` if it is not the first of its sentence."""

    track: int
    start: float
    end: float
    goes_on: bool

    @property
    def piece(self) -> Piece:
        first = max(round(100 * self.start), 0)
        return Piece(first, min(max(round(100 * self.end), first + 30), first + round(200 * _LONGEST)))


def phrases_of(transcripts: Sequence[Transcript]) -> Iterator[Phrase]:
    for transcript in (one for one in transcripts if one.spoken):
        words = transcript.words
        for sentence in sentences(words):
            pauses = [at for at in sentence[1:] if words[at].start - words[at - 1].end > _PAUSE]
            for first, stop in pairwise([sentence.start, *pauses, sentence.stop]):
                fitting = int((stop - first) * _LONGEST / max(words[stop - 1].end - words[first].start, 1e-3))
                for run in in_parts(words, range(first, stop), max(fitting, 2)):
                    yield Phrase(
                        transcript.track or 0, words[run.start].start, words[run[-1]].end, run.start > sentence.start
                    )


def voices_of(phrases: Sequence[Phrase], vectors: np.ndarray) -> tuple[list[int], np.ndarray]:
    """Each phrase's voice, numbered as they are first heard, and each voice's vector."""
    seconds, goes_on = np.array([(one.end - one.start, one.goes_on) for one in phrases]).T
    telling = seconds >= min(_TELLING, seconds.max())
    groups = grouped(vectors[telling], _SHARE_OF_OWN_LIKENESS * _own_likeness(vectors, telling, goes_on > 0))
    speech = np.bincount(groups, seconds[telling])
    is_voice = speech >= min(max(_LEAST_SPEECH, _LEAST_SHARE * min(speech.sum(), 1000)), speech.max())
    means = unit(totals(vectors[telling] * seconds[telling, None], groups)[is_voice])
    fits = (vectors @ means.T) * np.sqrt(seconds.clip(0.1, _LONGEST))[:, None]
    heard, firsts, voices = np.unique(_best_path(fits, _STAYING * goes_on), return_index=True, return_inverse=True)
    return firsts.argsort().argsort()[voices].tolist(), means[heard[firsts.argsort()]]


def _own_likeness(vectors: np.ndarray, telling: np.ndarray, goes_on: np.ndarray) -> float:
    """How alike one voice is to itself, for this model in this room. A fixed threshold would suit only one of each."""
    pairs = np.flatnonzero(goes_on[1:] & telling[1:] & telling[:-1])
    likeness = np.einsum("ij,ij->i", vectors[pairs], vectors[pairs + 1])
    return float((likeness.sum() + _WORTH_OF_USUAL * _USUAL_LIKENESS) / (len(pairs) + _WORTH_OF_USUAL))


def _best_path(fits: np.ndarray, staying: np.ndarray) -> np.ndarray:
    """The likeliest sequence of voices, by the Viterbi algorithm."""
    best, came_from = fits[0], np.zeros(fits.shape, np.int32)
    for at in range(1, len(fits)):
        came_from[at] = np.where(best + staying[at] >= best.max(), np.arange(len(best)), best.argmax())
        best = np.maximum(best + staying[at], best.max()) + fits[at]
    path = np.full(len(fits), best.argmax())
    for at in range(len(fits) - 1, 0, -1):
        path[at - 1] = came_from[at, path[at]]
    return path
