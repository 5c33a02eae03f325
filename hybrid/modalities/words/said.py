"""`said:` Okapi over windows of speech, mapped onto the shots in which the words occur."""

import re
from functools import cache

import numpy as np

from hybrid.language.tables import stop_words
from hybrid.language.tokens import forms_of
from hybrid.modalities.words.feedback import feedback
from hybrid.modalities.words.index import speech_index
from hybrid.modalities.words.snippets import snippet
from hybrid.modalities.words.sought import Sought, sought_terms
from hybrid.modalities.words.stand_ins import StandIn
from hybrid.modalities.words.word_runs import (
    NEAR_TOKENS,
    Occurrences,
    WordRuns,
    all_together,
    around_the_best,
    span_of,
    weight_near,
)
from hybrid.scoring.channel import Channel, Evidence, Scoring, Span, best_by_shot, best_times, choice, no_evidence
from hybrid.syntax.tree import PLAIN, Term
from indexes.okapi import holders
lazy from hybrid.scoring.snapshot import Snapshot

# Set by hand, not by a script. benchmarks/search.py measures the outcome.
_PHRASE_FLOOR = 0.8  # shots with the exact phrase score above this, and all others below
_LEAST_QUOTATION = 5  # tokens. So many in a row are no chance, even without quotation marks.
_PHRASE_WEIGHT = 1e3  # more than any words apart can have
_NEARNESS_SHARE = 0.3


def _foreign_stop_words(text: str, languages: list[str]) -> frozenset[str]:
    """If the query is plainly in one language, its stop words are no rare terms of another."""
    forms = {form for word in text.split() for form in forms_of(word)}
    likeliest = max(map(stop_words, languages), key=lambda stops: len(stops & forms))
    return likeliest if len(forms) > 2 and 0 < len(likeliest & forms) < len(forms) else frozenset()


class _Search:
    """One query, looked for in each language that is spoken."""

    def __init__(self, scoring: Scoring, term: Term) -> None:
        self._snapshot, self._index = scoring.snapshot, speech_index(scoring.snapshot)
        self._is_forgiving = choice(term, "words", ("near", "exact")) == "near"
        self._by_reference, self._words = scoring.exact, scoring.words
        self.scores, self.okapi = np.zeros((2, scoring.snapshot.size), np.float32)
        self._terms, self._stand_ins, self._wanted = list[Occurrences](), list[StandIn](), set[tuple[str, str]]()
        self._phrases, self._together = list[WordRuns](), list[WordRuns]()
        self._ignored = _foreign_stop_words(term.text, self._index.languages)
        quoted = re.search(r'["“]([^"“”]+)["”]', term.text) if term.field == PLAIN else None
        self._is_quotation = bool(quoted)
        for language in self._index.languages:
            # Plain text may bring its words in the language of the speech.
            text = dict(term.options).get(f"in-{language}", term.text)
            np.maximum(self.scores, self._in_language(text, quoted and quoted[1], language), out=self.scores)
        self._verbatim, self.occurs = WordRuns.joined(self._phrases), self.scores > 0
        is_verbatim = (self.occurs & self._verbatim.shots(self._snapshot) & self._snapshot.live).any()
        self._runs = self._verbatim if is_verbatim else WordRuns.joined(self._together)
        self.matches = self.occurs & self._runs.shots(self._snapshot)
        self.quoted = self.matches if is_verbatim and self._is_quotation else None

    def _in_language(self, text: str, quoted: str | None, language: str) -> np.ndarray:
        index, tokens = self._index, self._index.tokens(text, language)
        counted = [token._replace(term="") if token.form in self._ignored else token for token in tokens]
        sought = sought_terms(index, counted, language, forgiving=self._is_forgiving)
        wanted = [token.term for token in counted if token.term] or [token.form for token in tokens]
        self._wanted |= {(language, text) for text in wanted}
        self._wanted |= {(language, form) for term in sought for one in term.stand_ins for form in one.forms}
        own = self._by_terms(sought, NEAR_TOKENS + len(tokens)) if sought else np.zeros_like(self.scores)
        phrase = index.tokens(quoted, language) if quoted else tokens
        if len(phrase) > 1 or (phrase and (quoted or not sought)):
            starts = self._counted(index.phrase(phrase, language))
            self._phrases.append(WordRuns(starts, starts + len(phrase) - 1))
            self._is_quotation |= len(phrase) >= _LEAST_QUOTATION
            with_phrase = own[index.shot[starts]]
            own *= _PHRASE_FLOOR
            own[index.shot[starts]] = _PHRASE_FLOOR + (1 - _PHRASE_FLOOR) * with_phrase
        return own

    def _counted(self, places: np.ndarray) -> np.ndarray:
        return places if self._words is None else places[self._words[self._snapshot.columns["token.word"][places]]]

    def _by_terms(self, sought: list[Sought], reach: int) -> np.ndarray:
        snapshot, keys = self._snapshot, [term.key for term in sought]
        doubtful = {term.key: term.doubtful for term in sought if term.stand_ins}
        windows, weights = self._index.okapi.scores(keys, doubtful)
        if self._by_reference and not doubtful:
            windows = self._index.okapi.reference_scores(keys)
        terms = [
            Occurrences(self._counted(term.places()), weight) for term, weight in zip(sought, weights, strict=True)
        ]
        sure = [
            Occurrences(self._counted(term.places(term.matches_from)), weight)
            for term, weight in zip(sought, weights, strict=True)
        ]
        self._terms += terms
        self._stand_ins += [one for term in sought for one in term.stand_ins]
        self._together.append(all_together(sure, reach))
        own = np.zeros_like(self.scores)
        shots, best, own[shots] = _onto_shots(snapshot, windows, terms, sure)
        self.okapi[shots] = np.maximum(self.okapi[shots], best)
        if (
            doubtful
            and (exact := all_together([Occurrences(term.exact, 1) for term in sought], reach).shots(snapshot)).any()
        ):
            # An exact phrase comes first.
            forgiven = (
                WordRuns(*[np.concatenate([one.places for one in doubtful.values()])] * 2).shots(snapshot) & ~exact
            )
            own[forgiven] *= min(0.98 * own[exact & (own > 0)].min(initial=1) / own[forgiven].max(initial=1e-9), 1)
        return own

    def spans(self, row: int) -> list[Span]:
        snapshot = self._snapshot
        runs = self._runs.runs(snapshot, row) or around_the_best(snapshot, row, self._terms)
        spans = [self._span(*run) for run in runs]
        return sorted(spans, key=lambda span: bool(span.heard))

    def _span(self, first: int, last: int) -> Span:
        heard = []
        for one in self._stand_ins if self._runs is not self._verbatim else ():
            if (at := one.anchors.searchsorted(first)) < len(one.anchors) and one.anchors[at] <= last:
                heard.append((start := int(one.places[at]), start + len(one.forms) - 1, one.text))
        first, last = min([first, *(one[0] for one in heard)]), max([last, *(one[1] for one in heard)])
        return span_of(self._snapshot.columns, first, last)._replace(
            heard=", ".join(dict.fromkeys(one[2] for one in heard))
        )

    def locate(self, rows: np.ndarray) -> np.ndarray:
        """The occurrence with most of the query near it."""
        columns, shot_of = self._snapshot.columns, self._index.shot
        chosen, terms = (
            np.zeros(len(self.scores), bool),
            [*self._terms, Occurrences(self._verbatim.firsts, _PHRASE_WEIGHT)],
        )
        chosen[rows] = True
        kept = [(places[chosen[shot_of[places]]], weight) for places, weight in terms]
        places = np.concatenate([some for some, _ in kept])
        merit = np.concatenate([np.full(len(some), weight / 100) for some, weight in kept])
        times = columns["word.times"][columns["token.word"][places], 0]
        return best_times(rows, shot_of[places], merit + weight_near(places, terms), times)

    def marks(self, word: str, language: str) -> bool:
        return any(
            (language, text) in self._wanted for token in self._index.word_tokens(word, language) for text in token[:2]
        )


def score(scoring: Scoring, term: Term) -> Evidence:
    if not scoring.snapshot.columns.rows("token.form") or not speech_index(scoring.snapshot).languages:
        return no_evidence(scoring)
    found = _Search(scoring, term)
    return Evidence(
        found.scores,
        found.occurs,
        found.matches,
        found.locate,
        lambda row: f"Okapi {found.okapi[row]:.4f}",
        cache(found.marks),
        "rank-bm25" if scoring.exact else "postings",
        spans=found.spans,
        quoted=found.quoted,
    )


def _onto_shots(
    snapshot: Snapshot, windows: np.ndarray, terms: list[Occurrences], sure: list[Occurrences]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The shots that hold a term, their best window's Okapi score, and that on the common scale."""
    places = np.concatenate([term.places for term in terms])
    owners, (which, holding) = snapshot.columns["token.shot"].take(places), holders(snapshot.columns, places)
    by_window = best_by_shot(snapshot.size, owners.take(which), windows.take(holding))
    by_nearness = best_by_shot(snapshot.size, owners, weight_near(places, sure))
    shots = np.flatnonzero(by_window > 0)
    # A window that says each term once scores the sum of the weights. Of its shots, those that say them together lead.
    share = ((1 - _NEARNESS_SHARE) * by_window[shots] + _NEARNESS_SHARE * by_nearness[shots]) / sum(
        term.weight for term in terms
    )
    return shots, by_window[shots], 1 - np.exp(-1.3 * share**1.5)


SAID = Channel(
    "said",
    "the words that are spoken",
    score,
    side="speech",
    options=("words",),
    reads=("words", "speech"),
    feedback=feedback,
    snippet=snippet,
    label="words",
)
