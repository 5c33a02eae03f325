"""`said:` Okapi over windows of speech, mapped onto the shots in which the words occur."""

import re
from collections import Counter, defaultdict
from functools import lru_cache

import numpy as np

from hybrid.language.tables import stop_words
from hybrid.language.tokens import Token, forms_of, key_of, tokenise
from hybrid.modalities.words.columns import column_text
from hybrid.modalities.words.sayings import (
    NEAR_TOKENS,
    Occurrences,
    Sayings,
    all_together,
    around_the_best,
    weight_near,
)
from hybrid.modalities.words.snippets import snippet
from hybrid.scoring.channel import Channel, Evidence, Judged, Scoring, Span, best_by_shot, best_times, nothing
from hybrid.scoring.regression import UNWANTED
from hybrid.syntax.tree import PLAIN, Term
from indexes.okapi import Okapi, holders, idf
from indexes.postings import find_run
lazy from hybrid.scoring.snapshot import Snapshot

# Set by hand, not by a script. benchmarks/search.py measures the outcome.
_PHRASE_FLOOR = 0.8  # shots with the exact phrase score above this, and all others below
_LEAST_QUOTATION = 5  # tokens. So many in a row are no chance, even without quotation marks.
_PHRASE_WEIGHT = 1e3  # more than any words apart can have
_NEARNESS_SHARE = 0.3
_EXPANSION_TERMS = 15


class SpeechIndex:
    def __init__(self, snapshot: Snapshot) -> None:
        columns = snapshot.columns
        self.forms, self.shot = columns["token.form"], columns["token.shot"]
        self.okapi = Okapi(columns, snapshot.live[columns["window.shot"]])
        self.postings = self.okapi.postings
        is_live = snapshot.live[columns["transcript.shot"]]
        self.languages = [code.decode() for code in np.unique(columns["transcript.language"][is_live]).tolist()]
        self._learned: dict[str, dict[str, str]] = {}
        for line in reversed(column_text(columns["lemma.pairs"]).split("\n")[:-1]):
            language, form, lemma = line.split("\t", 2)
            self._learned.setdefault(language, {})[form] = lemma
        self.word_tokens = lru_cache(20_000)(self.tokens)

    def tokens(self, text: str, language: str) -> list[Token]:
        return tokenise(text.split(), language, learned=self._learned.get(language, {}))

    def phrase(self, tokens: list[Token], language: str) -> np.ndarray:
        """Where the tokens' exact forms follow each other."""
        keys = [key_of(token.form) for token in tokens]
        options = [
            (at, self.postings.find(key_of(token.term, language))) for at, token in enumerate(tokens) if token.term
        ]
        if not options or self._learned:
            options = [(0, np.flatnonzero(self.forms == np.uint64(keys[0])))]
        return find_run(self.forms, keys, *min(options, key=lambda option: len(option[1])))


def speech_index(snapshot: Snapshot) -> SpeechIndex:
    return snapshot.once("speech", lambda: SpeechIndex(snapshot))


def _foreign_stop_words(text: str, languages: list[str]) -> frozenset[str]:
    """If the query is plainly in one language, its stop words are no rare terms of another."""
    forms = {form for word in text.split() for form in forms_of(word)}
    likeliest = max(map(stop_words, languages), key=lambda stops: len(stops & forms))
    return likeliest if len(forms) > 2 and 0 < len(likeliest & forms) < len(forms) else frozenset()


def score(scoring: Scoring, term: Term) -> Evidence:
    if not scoring.snapshot.columns.rows("token.form") or not speech_index(scoring.snapshot).languages:
        return nothing(scoring)
    snapshot, size, index = scoring.snapshot, scoring.snapshot.size, speech_index(scoring.snapshot)
    scores, okapi = np.zeros(size, np.float32), np.zeros(size, np.float32)
    found, phrases, together = list[Occurrences](), list[Sayings](), list[Sayings]()
    wanted: set[tuple[str, str]] = set()
    ignored = _foreign_stop_words(term.text, index.languages)
    quoted = re.search(r'["“]([^"“”]+)["”]', term.text) if term.field == PLAIN else None
    is_quotation = bool(quoted)
    for language in index.languages:
        tokens = index.tokens(term.text, language)
        terms = list(dict.fromkeys(token.term for token in tokens if token.term and token.form not in ignored))
        wanted |= {(language, text) for text in terms or [token.form for token in tokens]}
        own = np.zeros(size, np.float32)
        if terms:
            keys = [key_of(text, language) for text in terms]
            occurrences = [index.postings.find(key) for key in keys]
            windows, weights = index.okapi.scores(keys)
            if scoring.exact:
                windows = index.okapi.reference_scores(keys)
            found += (of_language := list(map(Occurrences, occurrences, weights)))
            together.append(all_together(of_language, NEAR_TOKENS + len(tokens)))
            shots, best, own[shots] = _onto_shots(scoring.snapshot, windows, of_language)
            okapi[shots] = np.maximum(okapi[shots], best)
        phrase = index.tokens(quoted[1], language) if quoted else tokens
        if len(phrase) > 1 or (phrase and (quoted or not terms)):
            starts = index.phrase(phrase, language)
            phrases.append(Sayings(starts, starts + len(phrase) - 1))
            is_quotation |= len(phrase) >= _LEAST_QUOTATION
            with_phrase = own[index.shot[starts]]
            own *= _PHRASE_FLOOR
            own[index.shot[starts]] = _PHRASE_FLOOR + (1 - _PHRASE_FLOOR) * with_phrase
        np.maximum(scores, own, out=scores)

    occurs, verbatim = scores > 0, Sayings.joined(phrases)
    is_verbatim = (occurs & verbatim.shots(snapshot) & snapshot.live).any()
    sayings = verbatim if is_verbatim else Sayings.joined(together)
    matches = occurs & sayings.shots(snapshot)

    def spans(row: int) -> list[Span]:
        return sayings.spans(snapshot, row) or around_the_best(snapshot, row, found)

    def locate(rows: np.ndarray) -> np.ndarray:
        """The occurrence with most of the query near it."""
        chosen, weighed = np.zeros(size, bool), [*found, Occurrences(verbatim.firsts, _PHRASE_WEIGHT)]
        chosen[rows] = True
        kept = [(places[chosen[index.shot[places]]], weight) for places, weight in weighed]
        places = np.concatenate([some for some, _ in kept])
        merit = np.concatenate([np.full(len(some), weight / 100) for some, weight in kept])
        times = snapshot.columns["word.times"][snapshot.columns["token.word"][places], 0]
        return best_times(rows, index.shot[places], merit + weight_near(places, weighed), times)

    def marks(word: str, language: str) -> bool:
        return any((language, text) in wanted for token in index.word_tokens(word, language) for text in token[:2])

    return Evidence(
        scores,
        occurs,
        matches,
        locate,
        lambda row: f"Okapi {okapi[row]:.4f}",
        marks,
        "rank-bm25" if scoring.exact else "postings",
        spans=spans,
        quoted=matches if is_verbatim and is_quotation else None,
    )


def _onto_shots(
    snapshot: Snapshot, windows: np.ndarray, terms: list[Occurrences]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The shots that hold a term, their best window's Okapi score, and that on the common scale."""
    places = np.concatenate([term.places for term in terms])
    owners, (which, holding) = snapshot.columns["token.shot"].take(places), holders(snapshot.columns, places)
    by_window = best_by_shot(snapshot.size, owners.take(which), windows.take(holding))
    by_nearness = best_by_shot(snapshot.size, owners, weight_near(places, terms))
    shots = np.flatnonzero(by_window > 0)
    # A window that says each term once scores the sum of the weights. Of its shots, those that say them together lead.
    share = ((1 - _NEARNESS_SHARE) * by_window[shots] + _NEARNESS_SHARE * by_nearness[shots]) / sum(
        term.weight for term in terms
    )
    return shots, by_window[shots], 1 - np.exp(-1.3 * share**1.5)


def feedback(scoring: Scoring, judged: Judged) -> np.ndarray | None:
    """Rocchio: the terms that best tell the wanted shots from the unwanted and the rest."""
    snapshot = scoring.snapshot
    if not snapshot.columns.rows("token.term"):
        return None
    index, terms, sides = speech_index(snapshot), snapshot.columns["token.term"], Counter(judged.values())
    votes: dict[int, float] = defaultdict(float)
    places = np.flatnonzero(np.isin(index.shot, list(judged)))
    for row, wanted in judged.items():
        for key in set(terms[places[index.shot[places] == row]].tolist()) - {0}:
            votes[key] += (1 if wanted else UNWANTED) / sides[wanted]
    having = {
        key: np.unique(index.shot[index.postings.find(key)])
        for key in sorted(votes, key=lambda key: -abs(votes[key]))[:200]
    }
    having = {key: shots[snapshot.live[shots]] for key, shots in having.items()}
    # A term that only the examples have can find nothing new.
    merit = {
        key: votes[key] * idf(int(snapshot.live.sum()), len(shots))
        for key, shots in having.items()
        if set(shots[: len(judged) + 1].tolist()) - judged.keys()
    }
    chosen = sorted(merit, key=lambda key: -abs(merit[key]))[:_EXPANSION_TERMS]
    if not chosen:
        return None
    pull = np.zeros(snapshot.size, np.float32)
    for key in chosen:
        pull[having[key]] += merit[key]
    return pull / sum(abs(merit[key]) for key in chosen)


SAID = Channel(
    "said",
    "the words that are spoken",
    score,
    side="speech",
    reads=("words", "speech"),
    feedback=feedback,
    snippet=snippet,
    label="words",
)
