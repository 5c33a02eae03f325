"""Applies corrections to a transcript. They change only the words that they name, symbols and capitals included."""

import bisect
import dataclasses
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate, pairwise

from hybrid.base.records import Transcript, Word
from hybrid.language.scripts import UNSPACED, unspaced
from hybrid.store.corrections import Correction

NEAR_SECONDS = 2.0
# Punctuation that belongs to the sentence. Any other sign, such as # + % $, belongs to the word.
_OPENING, _CLOSING = r"""["'“‘„«‹(\[{¿¡*_♪「『（-]|\.\.\.""", r"""[\]"'”’»›)}.,;:!?*_♪」』）、。，？！-]"""
_BREAK = rf"\s—–…{UNSPACED}、。，？！「」『』（）"
_BEFORE = re.compile(rf"(?:^|[{_BREAK}])(?:{_OPENING})*\Z")
_AFTER = re.compile(rf"(?:['’][sS])?{_CLOSING}*(?:[{_BREAK}]|\Z)")


@lru_cache(4096)
def _pattern(wrong: str, any_case: bool) -> re.Pattern[str]:
    """Words typed in lower case match in any case."""
    text = " ".join(unicodedata.normalize("NFC", wrong).split())
    pieces = []
    for letter, following in pairwise(text + "\0"):
        special = {" ": rf"{_CLOSING}*\s(?:{_OPENING})*", "'": "['’]", "’": "['’]"}
        gap = r"\s?" if (unspaced(letter) or unspaced(following)) and {letter, following}.isdisjoint(" \0") else ""
        pieces.append(special.get(letter, re.escape(letter)) + gap)
    return re.compile("".join(pieces), re.IGNORECASE if any_case or text == text.lower() else 0)


@lru_cache(4096)
def _required_letters(wrong: str) -> str:
    """Letters that any text with `wrong` in it has, once folded. An i has several capitals, and so is left out."""
    runs = re.findall(rf"[{UNSPACED}]|[^\W{UNSPACED}iIİı]+", unicodedata.normalize("NFC", wrong))
    return str(max(runs, key=len, default="")).casefold()


class _Wording:
    """A transcript's words as one string."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        texts = [unicodedata.normalize("NFC", word.text) for word in words]
        self.text, self.starts = " ".join(texts), [0, *accumulate(len(text) + 1 for text in texts)]
        self._folded = self.text.casefold()

    def word_at(self, offset: int) -> int:
        return bisect.bisect_right(self.starts, offset) - 1

    def places(self, rule: Correction) -> list[re.Match[str]]:
        if _required_letters(rule.wrong) not in self._folded:  # far quicker than the pattern
            return []
        found = [one for one in _pattern(rule.wrong, rule.any_case).finditer(self.text) if self._stands_alone(one)]
        if rule.time is None:
            return found
        away = {one: abs(self.time_of(one) - rule.time) for one in found}
        return sorted((one for one in found if away[one] <= NEAR_SECONDS), key=away.__getitem__)[:1]

    def time_of(self, place: re.Match[str]) -> float:
        return self.words[self.word_at(place.start())].start

    def _stands_alone(self, place: re.Match[str]) -> bool:
        before = self.text[self.starts[self.word_at(place.start())] : place.start()]
        return bool(
            (unspaced(place[0][0]) or _BEFORE.search(before))
            and (unspaced(place[0][-1]) or _AFTER.match(self.text, place.end()))
        )


def may_hold(transcript: Transcript, wrong: str, rules: Iterable[Correction]) -> bool:
    """False only if `wrong` is not in it, before or after `rules`."""
    texts = [*(word.text for word in transcript.words), *(rule.right for rule in rules)]
    return _required_letters(wrong) in unicodedata.normalize("NFC", " ".join(texts)).casefold()


def times_of(transcript: Transcript, wrong: str) -> list[float]:
    """When each place that a correction of `wrong` would change is said."""
    wording = _Wording(list(transcript.words))
    return [wording.time_of(place) for place in wording.places(Correction(0, None, None, wrong, ""))]


def corrected(transcript: Transcript, rules: Iterable[Correction]) -> tuple[Transcript, dict[int, int]]:
    """With how many places each rule changed. Each works on what the ones before it left."""
    words, lemmas, counts = list(transcript.words), transcript.lemmas and list(transcript.lemmas), {}
    wording: _Wording | None = None
    for rule in rules:
        wording = wording or _Wording(list(words))
        if places := wording.places(rule):
            for first, stop, text in reversed(_edits(wording, places, rule.right)):
                texts, start = text.split(), words[first].start
                pace = (words[stop - 1].end - start) / len(texts)
                words[first:stop] = [
                    Word(start + at * pace, start + (at + 1) * pace, one, words[first].speaker)
                    for at, one in enumerate(texts)
                ]
                if lemmas:
                    lemmas[first:stop] = [""] * len(texts)
            counts[rule.id], wording = len(places), None
    return dataclasses.replace(transcript, words=words, lemmas=lemmas) if counts else transcript, counts


def _edits(wording: _Wording, places: list[re.Match[str]], right: str) -> list[tuple[int, int, str]]:
    """Each run of words that holds places, and its new text."""
    runs: list[tuple[int, int, list[re.Match[str]]]] = []
    for place in places:
        first, stop = wording.word_at(place.start()), wording.word_at(place.end() - 1) + 1
        if runs and first < runs[-1][1]:
            runs[-1] = (runs[-1][0], stop, [*runs[-1][2], place])
        else:
            runs.append((first, stop, [place]))
    edits = []
    for first, stop, inside in runs:
        edges = [wording.starts[first], *(edge for place in inside for edge in place.span()), wording.starts[stop] - 1]
        kept = (wording.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        edits.append((first, stop, right.join(kept)))
    return edits
