"""From the words for a sound to the model's classes."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from hybrid.language.queries import ENGLISH
from hybrid.language.tokens import tokenise

# Everyday words for what AudioSet calls otherwise.
_SAID_AS = {
    "cow": "cattle", "bull": "cattle", "puppy": "dog", "woof": "bark", "kitten": "cat", "miaow": "meow",
    "hen": "chicken", "violinist": "violin", "pianist": "piano", "blast": "explosion",
    "lamb": "sheep", "baa": "bleat", "birdsong": "bird", "laugh": "laughter", "applaud": "applause", "weep": "cry",
    "phone": "telephone", "plane": "airplane", "aeroplane": "airplane", "motorbike": "motorcycle", "lorry": "truck",
    "gun": "gunshot", "explode": "explosion", "storm": "thunderstorm", "sea": "ocean", "river": "stream",
    "talk": "speech", "speak": "speech", "voice": "speech", "hoover": "vacuum", "kid": "child", "quiet": "silence",
}  # fmt: skip
_FILLERS = frozenset("sound noise hear someone somebody people person man woman play loud distant make".split())


class Named(NamedTuple):
    """`groups` has the classes for each thing that the words name. `unknown` are the words that name none."""

    groups: list[list[int]]
    unknown: list[str]


def _terms(text: str) -> dict[str, str]:
    """Each word's stem, with the word as it was written."""
    found = {token.term or token.form: token.form for token in tokenise(text.split(), ENGLISH) if token.term}
    return {_stem(term): form for term, form in found.items()}


def _stem(term: str) -> str:
    """The tables leave some words in -ing as they are, as nouns."""
    return re.sub(r"(.)\1$", r"\1", re.sub(r"(?<=\w{3})(ing|e)$", "", term))


@cache
def _names(classes: tuple[str, ...]) -> list[tuple[int, frozenset[str], frozenset[str]]]:
    """Each name of each class as stems, and those that its brackets add."""
    names = []
    for number, label in enumerate(classes):
        main, _, aside = label.partition("(")
        names += [(number, frozenset(own), frozenset(_terms(aside))) for one in main.split(",") if (own := _terms(one))]
    return names


def classes_named(text: str, classes: Sequence[str]) -> Named:
    if exact := [
        number for number, label in enumerate(classes) if text.lower() in label.lower().split(", ") or text == label
    ]:
        return Named([exact], [])
    others, names = {_stem(word): _stem(meant) for word, meant in _SAID_AS.items()}, _names(tuple(classes))
    terms = _terms(text)
    groups: dict[frozenset[str], list[int]] = {}
    # The longest names first, so that "a car alarm" is neither a car nor just any alarm.
    for asked in ({*terms}, {others.get(term, term) for term in terms}):
        for number, stems, _ in sorted(names, key=lambda name: -len(name[1])):
            if stems <= asked and not any(stems < longer for longer in groups) and not stems <= _filler_stems():
                groups.setdefault(stems, []).append(number)
    left = {term for term in terms if not any({term, others.get(term)} & stems for stems in groups)} - _filler_stems()
    if left and (
        holding := [number for number, stems, aside in names if {others.get(one, one) for one in left} <= stems | aside]
    ):
        groups[frozenset(left)], left = holding, set()
    return Named([sorted({*numbers}) for numbers in groups.values()], [terms[term] for term in terms if term in left])


@cache
def _filler_stems() -> frozenset[str]:
    return frozenset(map(_stem, _FILLERS))
