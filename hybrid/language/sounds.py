"""Roughly how a word sounds, in any language that is written in Latin letters. Other words stand for themselves."""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA

# In order. They keep what spellings of one sound share, and drop what recognisers and typists confuse.
_RULES = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        (r"^(?:kn|gn|pn)", "n"),
        (r"^ps", "s"),
        (r"wr", "r"),
        (r"ph", "f"),
        (r"(?<=[aeiou])gh|(?<=m)b$", ""),
        (r"t?s?ch|sh|[ts]i(?=on)|[cs]z", "S"),
        (r"c(?=[eiy])|z", "s"),
        (r"qu", "kw"),
        (r"[cq]", "k"),
        (r"x", "ks"),
        (r"dg|g(?=[eiy])", "j"),
        (r"(?<=.)h", ""),
        (r"(?<=[^aeiou])(?<=...)e(?=[sd]?$)", ""),
        (r"[aeiouy]+(?:w(?![aeiouy]))?", "a"),
        (r"(.)\1+", r"\1"),
    )
]
_SPOKEN_AS = {"mr": "mister", "mrs": "missus", "dr": "doctor", "st": "saint", "ok": "okay", "vs": "versus"}
_UNVOICED = str.maketrans("bdgvj", "ptkfS")


@lru_cache(100_000)
def sound_of(form: str) -> str:
    """A key for how a word sounds. The word must have been through `folded`."""
    form = _SPOKEN_AS.get(form, form)
    for pattern, sound in _RULES if form.isascii() else ():
        form = pattern.sub(sound, form)
    return form


def likeness(typed: str, heard: str) -> float:
    """From 0 to 1, by spelling and by sound. One slip of a finger counts little in a long word, however it sounds."""
    if _SPOKEN_AS.get(typed) == heard or _SPOKEN_AS.get(heard) == typed:
        return 0.97
    spelling, sounds = OSA.normalized_similarity(typed, heard), (sound_of(typed), sound_of(heard))
    sound = OSA.normalized_similarity(*sounds) + OSA.normalized_similarity(
        *(one.translate(_UNVOICED) for one in sounds)
    )
    return max(0.45 * spelling + 0.275 * sound, spelling - 0.03 * (spelling < 1))


def may_be_as_like(typed: str, heard: str, least: float) -> bool:
    """A quick bound on the likeness of two words that are no abbreviations, from their spelling alone."""
    return bool(0.45 * OSA.normalized_similarity(typed, heard) + 0.55 >= least)
