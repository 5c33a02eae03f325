"""Words as tokens: the form that a phrase must match, and the term that Okapi counts."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from hybrid.language.numbers import number_spans
from hybrid.language.scripts import UNSPACED, folded, unspaced
from hybrid.language.tables import stop_words, word_table

_LETTER = rf"(?:(?![{UNSPACED}])[\p{{L}}\p{{M}}\p{{N}}])"
_TOKEN = regex.compile(rf"[{UNSPACED}]|\d+(?:[.,]\d+)+|(?:\p{{L}}\.){{2,}}|{_LETTER}+(?:'{_LETTER}+)*")
_THOUSANDS = regex.compile(r"\d{1,3}(?:[.,]\d{3})+")
_PAUSES = tuple(".,;:!?")


class Token(NamedTuple):
    """`term` is empty for a stop word. `word` and `last_word` say which of the given words it spans."""

    form: str
    term: str
    word: int
    last_word: int


@lru_cache(200_000)
def forms_of(word: str, language: str = "") -> tuple[str, ...]:
    contractions = word_table(language).contractions if language else {}
    forms: list[str] = []
    for form in _TOKEN.findall(folded(word)):
        if _THOUSANDS.fullmatch(form) or form.endswith("."):
            form = form.replace(",", "").replace(".", "")
        forms += contractions.get(form, form).replace("'", " ").split()
    return tuple(forms)


def tokenise(
    words: Sequence[str], language: str, lemmas: Sequence[str] | None = None, learned: Mapping[str, str] | None = None
) -> list[Token]:
    """Tokens of `words`. A tagger's `lemmas`, one a word, or those `learned` from it, outrank the tables."""
    stop, lemma = stop_words(language), word_table(language).lemma
    tokens: list[Token] = []
    pauses = set()
    for number, word in enumerate(words):
        for place, form in enumerate(forms_of(word, language)):
            tagged = lemmas[number] if lemmas and place == 0 else learned and learned.get(form)
            tokens.append(Token(form, "" if form in stop else tagged or lemma(form), number, number))
        if word.endswith(_PAUSES):
            pauses.add(len(tokens))
    _pair_characters(tokens)
    merged, done = [], 0
    for start, end, digits in number_spans([token.form for token in tokens], pauses, language):
        # "One" is usually a pronoun, so it matches a phrase but is not counted.
        term = "" if digits in ("1", "1st") and not tokens[start].term else digits
        merged += [*tokens[done:start], Token(digits, term, tokens[start].word, tokens[end - 1].last_word)]
        done = end
    return merged + tokens[done:]


def _pair_characters(tokens: list[Token]) -> None:
    """Without spaces there are no words to count, so each pair of characters is a term."""
    for at, token in enumerate(tokens):
        if not token.form.isascii() and unspaced(token.form):
            following = tokens[at + 1].form if at + 1 < len(tokens) else ""
            tokens[at] = token._replace(term=token.form + following if unspaced(following) else "")


@lru_cache(400_000)
def key_of(text: str, language: str = "") -> int:
    """A 64-bit name for a form or term, so that indexes need no vocabulary. No term is 0."""
    digest = hashlib.blake2b(f"{language} {text}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little") if text else 0
