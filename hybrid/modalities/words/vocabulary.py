"""Every word that is said in a library, once, with how it sounds."""

from functools import cached_property

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from hybrid.language.sounds import sound_of
from hybrid.language.tables import word_table
from hybrid.language.tokens import forms_of, key_of
from hybrid.modalities.words.columns import column_text, text_column, written_words
from indexes.columns import Columns

_MOST_PROPOSED = 40


def extend_vocabulary(columns: Columns) -> None:
    """Add the words of the tokens that are new since the last time. A word of two languages is listed for each."""
    done = int(columns["vocabulary.tokens"][-1:].sum())
    forms, terms = columns["token.form"][done:], columns["token.term"][done:]
    if not len(forms):
        return
    keys, firsts = np.unique(forms ^ terms, return_index=True)
    firsts = np.sort(firsts[~np.isin(keys, columns["vocabulary.key"])])
    words = columns["token.word"][done + firsts]
    languages = columns["transcript.language"][columns["transcript.words"][:, 0].searchsorted(words, "right") - 1]
    lines = []
    for key, word, code in zip(forms[firsts].tolist(), written_words(columns, words), languages, strict=True):
        language = code.decode()
        # A number's form is its digits, which no spelling is like.
        written = forms_of(word, language)
        form = next((form for form in written if key_of(form) == key), "")
        lines.append(f"{form}\t{sound_of(form)}\t{language}\t")
    columns.append(
        {
            "vocabulary.tokens": np.array([done + len(forms)]),
            "vocabulary.key": forms[firsts] ^ terms[firsts],
            "vocabulary.form": forms[firsts],
            "vocabulary.term": terms[firsts],
            "vocabulary.text": text_column("".join(lines)),
        }
    )


class Vocabulary:
    """Its lists have an item for each word, in the order in which they were first said."""

    def __init__(self, columns: Columns) -> None:
        cells = column_text(columns["vocabulary.text"]).split("\t")[:-1]
        self.forms, self.sounds, self.languages = cells[::3], cells[1::3], cells[2::3]
        self.form_keys, self.term_keys = columns["vocabulary.form"], columns["vocabulary.term"]

    @cached_property
    def form_of(self) -> dict[int, str]:
        return dict(zip(self.form_keys.tolist(), self.forms, strict=True))

    @cached_property
    def _spoken(self) -> set[tuple[str, str]]:
        return set(zip(self.forms, self.languages, strict=True))

    def has(self, form: str, language: str | None = None) -> bool:
        return (form, language) in self._spoken if language else key_of(form) in self.form_of

    def near(self, form: str) -> set[int]:
        """The words that may be taken for this one, by spelling or by sound."""
        return {
            at
            for wanted, among in ((form, self.forms), (sound_of(form), self.sounds))
            for *_, at in process.extract(
                wanted, among, scorer=OSA.distance, score_cutoff=1 + len(wanted) // 3, limit=_MOST_PROPOSED
            )
        }

    def compounds_of(self, form: str) -> set[int]:
        """The words that are this one and another, run together."""
        holding = ((at, other) for at, other in enumerate(self.forms) if form in other and len(other) > len(form) + 1)
        rests = (
            (at, other.removeprefix(form) if other.startswith(form) else other.removesuffix(form))
            for at, other in holding
        )
        return {at for at, rest in rests if rest != self.forms[at] and word_table(self.languages[at]).knows(rest)}

    @cached_property
    def _by_sound(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for at in np.flatnonzero(self.term_keys).tolist():
            found.setdefault(self.sounds[at], []).append(at)
        return found

    def sounding_like(self, form: str) -> list[int]:
        """The words that sound like this one, leaving out stop words."""
        return self._by_sound.get(sound_of(form), [])

    def sounding_nearly_like(self, form: str) -> list[int]:
        sound = sound_of(form)
        near = process.extract(
            sound, self._distinct_sounds, scorer=OSA.distance, score_cutoff=int(len(sound) > 2), limit=8
        )
        return [word for other, *_ in near for word in self._by_sound[other]]

    @cached_property
    def _distinct_sounds(self) -> list[str]:
        return list(self._by_sound)
