"""A recording's words, arranged to be read."""

import bisect
import re
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from hybrid.base.records import Word
from hybrid.base.times import clock
from hybrid.formats.textfiles import printable
from hybrid.language.scripts import folded, join_words, unspaced
from hybrid.language.sentences import padded_times, paragraphs, sentences

_NO_LETTER = re.compile(r"[^\w\s]|_")


class Reading:
    """Sentences, paragraphs and all other runs are ranges of places in `words`."""

    def __init__(self, words: Sequence[Word], language: str = "") -> None:
        self.words, self.language = words, language

    @cached_property
    def sentences(self) -> list[range]:
        return sentences(self.words)

    @cached_property
    def paragraphs(self) -> list[range]:
        return paragraphs(self.words, self.sentences)

    @cached_property
    def _middles(self) -> list[float]:
        """Each word's middle time, made never to fall, even where two people speak at once."""
        return list(accumulate(((word.start + word.end) / 2 for word in self.words), max))

    def between(self, start: float, end: float) -> range:
        """The words that are mostly said in that time."""
        return range(bisect.bisect_left(self._middles, start), bisect.bisect_right(self._middles, end))

    def word_at(self, time: float) -> int:
        """The one being said, or else the next, or else the last."""
        at = bisect.bisect_left(self._middles, time)
        return max(at - 1 if at == len(self.words) or (at and time < self.words[at - 1].end) else at, 0)

    def sentence_at(self, word: int) -> range:
        return self.sentences[bisect.bisect_right(self.sentences, word, key=lambda run: run.start) - 1]

    def in_whole_sentences(self, run: range) -> range:
        return range(self.sentence_at(run.start).start, self.sentence_at(run[-1]).stop) if run else run

    def times(self, run: range) -> tuple[float, float]:
        """When to start and end a cut, so that these words are heard whole, and no others."""
        return padded_times(self.words, run)

    def text(self, run: range) -> str:
        return join_words(self.words[at].text for at in run)

    def speakers(self, run: range) -> list[str]:
        return list(dict.fromkeys(filter(None, (self.words[at].speaker for at in run))))

    @cached_property
    def _letters(self) -> tuple[str, list[int]]:
        """All the words as one string with no spaces, and where each begins in it."""
        bare = _NO_LETTER.sub("", folded("\n".join(word.text.replace("\n", " ") for word in self.words)))
        words = bare.replace(" ", "").split("\n")
        return "".join(words), [0, *accumulate(map(len, words))]

    def find(self, text: str) -> list[range]:
        """Where words begin with this, whatever the case, accents, spaces and punctuation."""
        (letters, starts), wanted = self._letters, "".join(_NO_LETTER.sub("", folded(text)).split())
        found = []
        for match in re.finditer(f"(?={re.escape(wanted)})", letters) if wanted else ():
            first = bisect.bisect_right(starts, match.start()) - 1
            if starts[first] == match.start() or unspaced(wanted):
                found.append(range(first, bisect.bisect_left(starts, match.start() + len(wanted))))
        return found

    def __str__(self) -> str:
        """Each paragraph under its time and speaker, with a line for each sentence."""
        opening, lines = {paragraph.start for paragraph in self.paragraphs}, []
        for sentence in self.sentences:
            if sentence.start in opening:
                first = self.words[sentence.start]
                lines += ["", printable(f"[{clock(first.start)}] {first.speaker or ''}".strip())]
            lines.append(printable(self.text(sentence)))
        return "".join(f"{line}\n" for line in lines[1:])
