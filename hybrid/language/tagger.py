"""Lemmas by part of speech, from an installed spaCy pipeline (Smith et al. 2001, section 2.5)."""

from functools import cache
from typing import Any

lazy import spacy

from hybrid.base.errors import HybridError
from hybrid.language.codes import language_code
from hybrid.language.tokens import forms_of

_WORDS_AT_ONCE = 2000


@cache
def _pipeline(name: str) -> Any:
    try:
        return spacy.load(name, exclude=["parser", "ner"])
    except OSError:
        raise HybridError(f"The spaCy pipeline {name} is not installed.") from None


def tagged_lemmas(words: list[str], language: str, pipeline: str) -> list[str] | None:
    """The lemma of each word's first token; None if the pipeline is for another language."""
    nlp = _pipeline(pipeline)
    if language_code(nlp.lang) != language:
        return None
    lemmas = []
    for first in range(0, len(words), _WORDS_AT_ONCE):
        some = words[first : first + _WORDS_AT_ONCE]
        document, offset = nlp(" ".join(some)), 0
        for word in some:
            span = document.char_span(offset, offset + len(word), alignment_mode="expand") or ()
            lemmas.append(next((form for token in span for form in forms_of(token.lemma_)), ""))
            offset += len(word) + 1
    return lemmas
