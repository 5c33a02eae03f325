"""What can be told from a few typed words: their language, and what they ask to leave out."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

import regex

from hybrid.language.scripts import folded
from hybrid.language.tables import stop_word_languages, stop_words, word_table

ENGLISH, UNKNOWN = "en", "und"
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_OTHER_SCRIPT = regex.compile(r"[^\p{Latin}\P{L}]")
_LEAVING_OUT = re.compile(
    r",?\s*\b(?:(?:but |and )?(?:without(?: any)?|with no|(?P<bare>no)|except(?: for)?|excluding)|but not)\s+(?=\w)",
    re.IGNORECASE,
)
_NOBODY = re.compile(r"\b(?:with )?(?:nobody|no[- ]one)(?: (?:in it|there|around))?\b", re.IGNORECASE)
_DESERTED = re.compile(
    r"\b(?:deserted|(?:empty(?: \w+)? (?:\w*room|hall|office|street|road|beach|stage|stadium|corridor|kitchen|"
    r"square|park|playground|restaurant|station|house|field)s?))\b",
    re.IGNORECASE,
)
# What follows a thing that is left out may go on describing the rest, as in "a street without cars at night".
_GOING_ON = re.compile(r"\s+(?=(?:at|during|under|near|beside|by)\b)|\s*,\s*(?=with\b)", re.IGNORECASE)


def is_quoted(text: str) -> bool:
    return any(mark in text for mark in '"“”')


def language_of_query(text: str, is_said_in_english: Callable[[str], bool]) -> str:
    """English unless another language is clear, since that needs a model which may have to be downloaded."""
    if len(_OTHER_SCRIPT.findall(text)) > len(text) / 3:
        return UNKNOWN
    # Capitals mark names, which say nothing of the language, but the first word has one anyway.
    words = [word for at, word in enumerate(_WORD.findall(text)) if word.islower() or not at]
    forms, english, table = set(map(folded, words)), stop_words(ENGLISH), word_table(ENGLISH)
    strange = {form for form in forms - english if not table.knows(form) and not is_said_in_english(form)}
    found = {language: (forms & stop_words(language)) - english for language in stop_word_languages()}
    language = max(found, key=lambda one: (len(forms & stop_words(one)), len(stop_words(one)) > 250))
    signs = len(found[language]) + min(len(strange - found[language]), 1) * bool(found[language] & strange)
    signs += any(not word.isascii() for word in words) + ("¿" in text)
    return language if found[language] and signs >= 2 + len((forms & english) - stop_words(language)) else ENGLISH


class Description(NamedTuple):
    """`wanted` is empty where a description only says what is not to be seen."""

    wanted: str
    unwanted: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"pictures{f' of {self.wanted}' * bool(self.wanted)} that do not show {' or '.join(self.unwanted)}"


def described(text: str, things: Collection[str]) -> Description:
    """`things` are those that "no" can deny at the start: "no people" is a wish, and "no entry" is a sign."""
    text, wanted, unwanted = _NOBODY.sub("without people", text), [], []
    breaks = list(_LEAVING_OUT.finditer(text))
    for at, found in enumerate(breaks):
        wanted += [text[: found.start()]] * (not at)
        phrase = text[found.end() : breaks[at + 1].start() if at + 1 < len(breaks) else None]
        denied, *rest = _GOING_ON.split(phrase.strip(" .!?"), maxsplit=1)
        is_after_article = bool(re.fullmatch(r"\s*(?:(?:.* )?(?:an?|the|says?|saying))?", text[: found.start()]))
        if found["bare"] and is_after_article and denied.lower().removesuffix("s") not in things:
            return Description(text)
        unwanted += re.split(r"\s*(?:,|\b(?:or|nor|and)\b)\s*", re.sub(r" (?:in it|in view|visible)$", "", denied))
        wanted += rest
    if _DESERTED.search(text):
        unwanted.append("people")
    return Description(" ".join(wanted).strip() if breaks else text, tuple(dict.fromkeys(filter(None, unwanted))))
