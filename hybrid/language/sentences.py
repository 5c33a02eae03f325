"""Where sentences and paragraphs begin in timed words. Subtitles and recognisers may give no punctuation at all."""

import re
from collections.abc import Sequence
from itertools import pairwise

from hybrid.base.records import Word

# All in this file were chosen, not fitted. benchmarks/moments.py measures the outcome.
_CLOSERS = "\"'”’»)]」』*_♪"
_FULL_STOPS = (*".?!…。？！؟।",)
_ABBREVIATION = re.compile(
    r"\W*(?:[A-HJ-ZА-Я]|(?:\w\.)+\w|(?i:mrs?|ms|dr|prof|st|mt|sr|jr|vs|mme|mlle|sra|hr|nr|fig|vol|bzw|ca))\."
)
_HESITATION = 1.0  # seconds after a full stop, past which even a word in lower case begins a sentence
_SILENCE, _SILENCE_AMID_PUNCTUATION = 1.5, 5.0  # seconds that end a sentence with no full stop
_MOST_WORDS, _MOST_WORDS_UNPUNCTUATED = 80, 30
_SLOWEST_WORD = 0.6  # seconds. Where words are slower, as in lyrics, a sentence holds fewer.
_PARAGRAPH_SILENCE, _PARAGRAPH_WORDS = 2.0, 90
# Word times are estimates, so a cut leaves room around them: more in silence, and little where speech runs on.
_LEAST_BREATH, _BREATH = 0.12, 0.35


def sentences(words: Sequence[Word]) -> list[range]:
    stops = [word.text.rstrip(_CLOSERS).endswith(_FULL_STOPS) for word in words]
    is_punctuated = sum(stops) * _MOST_WORDS >= len(words)
    silence = _SILENCE_AMID_PUNCTUATION if is_punctuated else _SILENCE
    firsts = [
        at
        for at, (word, following) in enumerate(pairwise(words), 1)
        if (stops[at - 1] and _ends_a_sentence(word, following))
        or abs(following.start - word.end) > silence
        or word.speaker != following.speaker
    ]
    runs = (range(*edges) for edges in pairwise([0, *firsts, len(words)]) if words)
    most = _MOST_WORDS if is_punctuated else _MOST_WORDS_UNPUNCTUATED

    def fitting(run: range) -> int:
        seconds = words[run[-1]].end - words[run.start].start
        return (
            most
            if seconds <= most * _SLOWEST_WORD
            else max(min(int(len(run) * most * _SLOWEST_WORD / seconds), most), 2)
        )

    return [part for run in runs for part in in_parts(words, run, fitting(run))]


def _ends_a_sentence(word: Word, following: Word) -> bool:
    if following.start - word.end > _HESITATION:
        return True
    # Some subtitles are all in lower case, so only a quotation or a trailing off is taken to go on in it.
    goes_on = following.text[:1].islower() and word.text.endswith(("…", "...", "etc.", *_CLOSERS))
    return not (goes_on or _ABBREVIATION.fullmatch(word.text))


def in_parts(words: Sequence[Word], run: range, most: int) -> list[range]:
    """A run of words in parts of at most so many, cut at pauses and commas."""

    def merit(at: int) -> float:
        return words[at].start - words[at - 1].end + 0.3 * words[at - 1].text.endswith((*",;:，、—",))

    parts = []
    while len(run) > most:
        longest = min(most, len(run) - most // 4)
        # Of equal places, the one that leaves parts of like length.
        even = run.start + len(run) / -(-len(run) // most)
        cut = max(run[max(most // 4, 1) : longest + 1], key=lambda at: (round(merit(at), 2), -abs(at - even)))
        parts.append(range(run.start, cut))
        run = range(cut, run.stop)
    return [*parts, run]


def paragraphs(words: Sequence[Word], runs: Sequence[range]) -> list[range]:
    """Paragraphs, as ranges of words. A new one begins with a new speaker, after a silence, or when one grows long."""
    firsts = [0]
    for run in runs[1:]:
        word, before, length = words[run.start], words[run.start - 1], run.start - firsts[-1]
        pause = word.start - before.end
        if word.speaker != before.speaker or pause / _PARAGRAPH_SILENCE + length / _PARAGRAPH_WORDS >= 1:
            firsts.append(run.start)
    return [range(*edges) for edges in pairwise([*firsts, len(words)]) if words]


def padded_times(words: Sequence[Word], run: range) -> tuple[float, float]:
    """When to start and end a cut, so that these words are heard whole, and no others."""
    start, end = words[run.start].start, max(words[run[-1]].end, words[run.start].end)
    before, after = words[run.start - 1] if run.start else None, words[run.stop] if run.stop < len(words) else None
    lead = _room(start - before.end, before) if before else _BREATH
    tail = _room(after.start - end, after) if after else _BREATH
    return round(max(start - lead, 0.0), 3), round(end + tail, 3)


def _room(silence: float, neighbour: Word) -> float:
    """Seconds of padding towards a neighbouring word, never so much that most of it would be heard."""
    silence = max(silence, 0.0)
    return min(max(silence, _LEAST_BREATH), _BREATH, silence + 0.4 * (neighbour.end - neighbour.start))
