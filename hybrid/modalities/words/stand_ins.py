"""What may have been written down for a word: another spelling, another word that sounds alike, or several."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hybrid.language.sounds import likeness, may_be_as_like
from hybrid.modalities.words.vocabulary import Vocabulary
from indexes.postings import Postings

# The first was chosen on the trial halves of benchmarks/forgiving.py, and the rest were set by hand.
LEAST_LIKENESS = 0.6
_BY_CHANCE = 0.08
_PART_OF_A_WORD = 0.7  # as "shop" is of "shopboy"
_LEAST_WHOLE = 0.87
_BEHIND_THE_BEST = 0.2
_MOST_STAND_INS, _LEAST_LETTERS, _LONGEST_WORD = 6, 3, 40
_MOST_PLACES = 20_000  # of a word that may be one part; a commoner one is found from the other part
_MIXERS = np.array([1, 3, 5], np.uint64)


class StandIn(NamedTuple):
    """`places` are the first of the tokens, and `anchors` the one among them by which it was found."""

    forms: tuple[str, ...]
    likeness: float
    places: np.ndarray
    anchors: np.ndarray

    @property
    def text(self) -> str:
        return " ".join(self.forms)


class StandIns:
    """`is_live` says for some tokens whether their recording is still in the library."""

    def __init__(
        self, vocabulary: Vocabulary, postings: Postings, forms: np.ndarray, is_live: Callable[[np.ndarray], np.ndarray]
    ) -> None:
        self._vocabulary, self._postings, self._forms, self._is_live = vocabulary, postings, forms, is_live
        self.of, self._places = lru_cache(512)(self._of), lru_cache(256)(self._places_of)

    def _places_of(self, word: int) -> np.ndarray:
        term, form = int(self._vocabulary.term_keys[word]), self._vocabulary.form_keys[word]
        places = self._postings.find(term) if term else np.flatnonzero(self._forms == form)[:_MOST_PLACES]
        places = places[self._forms[places] == form].astype(np.int64)
        return np.asarray(places[self._is_live(places)])

    def _of(self, form: str, least: float) -> list[StandIn]:
        """The likeliest first. Of two that are as like, that is the one that is said more often."""
        if not (_LEAST_LETTERS <= len(form) <= _LONGEST_WORD and form.isalpha()):
            return []
        single = [one for one in self._single(form, least) if len(one.places)]
        # Looking widely for several words takes long, and is needless beside one that is plainly it.
        least = max([least, *(one.likeness - _BEHIND_THE_BEST for one in single)])
        found = {one.forms: one for one in (*single, *self._split(form, least)) if len(one.places)}
        ranked = sorted(found.values(), key=lambda one: (-round(one.likeness, 2), -len(one.places), one.forms))
        return [one for one in ranked if one.likeness >= ranked[0].likeness - _BEHIND_THE_BEST][:_MOST_STAND_INS]

    def whole(self, letters: str) -> list[StandIn]:
        """The single words that are these letters, or sound just like them and are spelt much the same."""
        alike = ((word, self._vocabulary.forms[word]) for word in self._vocabulary.sounding_like(letters))
        return [
            StandIn((heard,), like, places, places)
            for word, heard in alike
            if (like := likeness(letters, heard) - 0.02) >= _LEAST_WHOLE and len(places := self._places(word))
        ]

    def _single(self, form: str, least: float) -> Iterator[StandIn]:
        vocabulary, is_lenient = self._vocabulary, least <= LEAST_LIKENESS
        compounds = vocabulary.compounds_of(form) if is_lenient else set()
        for word in sorted(vocabulary.near(form) | compounds):
            heard = vocabulary.forms[word]
            like = max(likeness(form, heard), _PART_OF_A_WORD * (word in compounds))
            # A stop word is everywhere, so only a close one is worth listing, and only for a word on its own.
            if (
                heard != form
                and like >= least
                and (vocabulary.term_keys[word] or (is_lenient and like > _PART_OF_A_WORD))
            ):
                yield StandIn((heard,), like, places := self._places(word), places)

    def _split(self, form: str, least: float) -> Iterator[StandIn]:
        """From a word that sounds like its beginning or its end, to the words that are really said beside that one."""
        vocabulary, cuts = self._vocabulary, range(_LEAST_LETTERS, len(form))
        is_lenient = least <= LEAST_LIKENESS
        alike = vocabulary.sounding_nearly_like if is_lenient else vocabulary.sounding_like
        parts = {(word, 0) for cut in cuts for word in alike(form[:cut])}
        parts |= {(word, 1) for cut in cuts for word in alike(form[-cut:])}
        for word, is_last in sorted(parts):
            anchors = self._places(word)[:_MOST_PLACES]
            for length in (2, 3)[: 1 + (len(form) > 7)]:
                places = anchors - is_last * (length - 1)
                inside = (places >= 0) & (places + length <= len(self._forms))
                runs = self._forms[places[inside, None] + np.arange(length)]
                # The keys are random, so one number tells runs apart.
                for keys in runs[np.unique(runs @ _MIXERS[:length], return_index=True)[1]].tolist():
                    heard = tuple(vocabulary.form_of.get(key, "") for key in keys)
                    joined = "".join(heard)
                    # Among so many pairs, some are a little alike by chance.
                    is_close = all(heard) and form not in heard and abs(len(joined) - len(form)) <= 2
                    like = (
                        likeness(form, joined) - 0.02
                        if is_close and may_be_as_like(form, joined, least + 0.02)
                        else 0.0
                    )
                    if like >= least + _BY_CHANCE * is_lenient and all(likeness(form, part) < like for part in heard):
                        own = (runs == np.array(keys, runs.dtype)).all(1)
                        yield StandIn(heard, like, places[inside][own], anchors[inside][own])
