"""The terms of a query in one language: where each is said, and where something else may stand in for it."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hybrid.language.tables import word_table
from hybrid.language.tokens import Token, key_of
from hybrid.modalities.words.index import SpeechIndex
from hybrid.modalities.words.stand_ins import LEAST_LIKENESS, StandIn
from indexes.okapi import Doubtful

# Set by hand. benchmarks/forgiving.py measures the outcome.
_NEARLY_THE_SAME = 0.9  # as "gate keepers" is, or "mourning" for "morning"
SURE_ENOUGH = 0.78  # for a word that no dictionary has, so a slip or a name
_MOST_FORGIVEN = 24  # terms of one query


class Sought(NamedTuple):
    """A stand-in with less likeness than `matches_from` is listed, but is no match."""

    key: int
    exact: np.ndarray
    stand_ins: list[StandIn]
    matches_from: float

    def places(self, least: float = 0.0) -> np.ndarray:
        """With those of each stand-in that has at least this likeness."""
        others = [one.anchors for one in self.stand_ins if one.likeness >= least]
        return np.unique(np.concatenate([self.exact, *others])) if others else self.exact

    @property
    def doubtful(self) -> Doubtful:
        """The places of inexact matches. For a typing error, the likeliest word counts in full."""
        best = (
            self.stand_ins[0].likeness
            if self.stand_ins[0].likeness >= self.matches_from and not len(self.exact)
            else 1.05
        )
        shares = [np.full(len(one.anchors), (one.likeness / best) ** 4) for one in self.stand_ins]
        return Doubtful(np.concatenate([one.anchors for one in self.stand_ins]), np.concatenate(shares))


def sought_terms(index: SpeechIndex, tokens: list[Token], language: str, *, forgiving: bool) -> list[Sought]:
    """A word that is said in the library gets only close stand-ins. A lone word that never is gets looser ones."""
    forms = {token.term: token.form for token in tokens if token.term}
    joined = _run_together(index, tokens) if forgiving else {}
    found = []
    for at, (term, form) in enumerate(forms.items()):
        exact = index.postings.find(key := key_of(term, language))
        is_said = index.is_live(exact).any()
        matches_from = _NEARLY_THE_SAME if is_said or word_table(language).knows(form) else SURE_ENOUGH
        stand_ins = joined.get(term, [])
        if forgiving and at < _MOST_FORGIVEN and (len(forms) <= 2 or not is_said):
            least = matches_from if is_said else LEAST_LIKENESS if len(forms) == 1 else matches_from - 0.1
            others = (one for one in index.stand_ins.of(form, least) if _is_another(index, one, term, language))
            stand_ins = sorted([*stand_ins, *others], key=lambda one: -one.likeness)
        found.append(Sought(key, exact if is_said else exact[:0], stand_ins, matches_from))
    return found


def _is_another(index: SpeechIndex, stand_in: StandIn, term: str, language: str) -> bool:
    """Not just another form of the word, and said in the language that is being searched."""
    is_heard = all(index.vocabulary.has(form, language) for form in stand_in.forms)
    return is_heard and all(token.term != term for token in index.word_tokens(stand_in.text, language))


def _run_together(index: SpeechIndex, tokens: list[Token]) -> dict[str, list[StandIn]]:
    """Two typed words that were written down as one. It stands in for both."""
    found: dict[str, list[StandIn]] = {}
    for pair in pairwise(tokens[:_MOST_FORGIVEN]):
        for stand_in in index.stand_ins.whole(pair[0].form + pair[1].form) if pair[0].term or pair[1].term else ():
            for token in pair:
                found.setdefault(token.term, []).append(stand_in)
    return found
