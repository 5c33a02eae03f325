"""Corrects a query's typing errors from the library's own words, since the models would misread them."""

import re
from functools import cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from hybrid.language.queries import ENGLISH, is_quoted, language_of_query
from hybrid.language.tables import stop_words, word_table
from hybrid.lexicon.concepts import shipped
from hybrid.modalities.words.index import speech_index
from hybrid.modalities.words.sought import SURE_ENOUGH
from hybrid.scoring.snapshot import Snapshot

_PLAIN_WORD = re.compile(r"(?<![\w'’])[a-z]{4,}(?![\w'’])")  # one with a capital may be a name
_MOST_WORDS = 24


@cache
def _visible_things() -> list[str]:
    return sorted({word for concept in shipped() for word in _PLAIN_WORD.findall(concept.description)})


class Mended(NamedTuple):
    text: str
    language: str = ENGLISH
    readings: tuple[str, ...] = ()


def mended(snapshot: Snapshot, text: str) -> Mended:
    """Text in quotation marks is taken as it is, and so is any that is not English."""

    def mend() -> Mended:
        if is_quoted(text):
            return Mended(text)
        vocabulary = speech_index(snapshot).vocabulary
        language = language_of_query(text, lambda form: vocabulary.has(form, ENGLISH))
        meant = _respellings(snapshot, text) if language == ENGLISH else {}
        readings = tuple(f"{new} for {old}" for old, new in meant.items())
        return Mended(_PLAIN_WORD.sub(lambda word: meant.get(word[0], word[0]), text), language, readings)

    return snapshot.recently_made(("mended", text), mend)


def _respellings(snapshot: Snapshot, text: str) -> dict[str, str]:
    """For each word that is in no dictionary and is never said, the one that was likely meant."""
    index, found = speech_index(snapshot), {}
    for word in _PLAIN_WORD.findall(text)[:_MOST_WORDS]:
        if word in stop_words(ENGLISH) or word_table(ENGLISH).knows(word) or index.vocabulary.has(word):
            continue
        said = [one.text for one in index.stand_ins.of(word, SURE_ENOUGH)] if index.languages else []
        others = [*_visible_things(), *sorted(stop_words(ENGLISH))]
        slip = process.extractOne(word, [*said, *others], scorer=OSA.distance, score_cutoff=1)
        if word not in others and (meant := slip[0] if slip else next(iter(said), None)):
            found[word] = meant
    return found
