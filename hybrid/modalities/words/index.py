"""A snapshot's speech, ready to be searched."""

from functools import cached_property, lru_cache

import numpy as np

from hybrid.language.tokens import Token, key_of, tokenise
from hybrid.modalities.words.columns import column_text
from hybrid.modalities.words.stand_ins import StandIns
from hybrid.modalities.words.vocabulary import Vocabulary
from indexes.okapi import Okapi
from indexes.postings import find_run
lazy from hybrid.scoring.snapshot import Snapshot


class SpeechIndex:
    def __init__(self, snapshot: Snapshot) -> None:
        columns = self._columns = snapshot.columns
        self._live = snapshot.live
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

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self._columns)

    @cached_property
    def stand_ins(self) -> StandIns:
        return StandIns(self.vocabulary, self.postings, self.forms, self.is_live)

    def is_live(self, places: np.ndarray) -> np.ndarray:
        return np.asarray(self._live[self.shot[places]])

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
