"""Rewords a query for the library's English speech: corrects its typing errors, or translates it."""

from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel

from hybrid.base.errors import ModelError
from hybrid.language.queries import ENGLISH
from hybrid.language.tables import stop_words
from hybrid.language.tokens import forms_of
from hybrid.modalities.meaning.encoders import multilingual_encoder, understands_only_english
from hybrid.modalities.words.index import speech_index
from hybrid.modalities.words.respelling import mended
from hybrid.models.encoders import unit
from hybrid.scoring.snapshot import Snapshot

_MOST_WORDS = 20_000  # of the vocabulary. The first to be said are the common ones, and each takes a moment, once.
_MOST_TRANSLATED = 24
# Chosen on the trial questions of benchmarks/translated.tsv.
_HUBS, _COGNATES, _CONTEXT = 0.3, 0.6, 0.3
_LEAST_FIT = 0.45  # set by hand


class Wording(NamedTuple):
    """`text` has its typos fixed. `english` is empty unless it is in another language, and there is English speech."""

    text: str
    english: str = ""
    is_foreign: bool = False
    readings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def wording_of(snapshot: Snapshot, text: str) -> Wording:
    return snapshot.recently_made(("wording", text), lambda: _read(snapshot, text))


def _read(snapshot: Snapshot, typed: str) -> Wording:
    index, (text, language, readings) = speech_index(snapshot), mended(snapshot, typed)
    if language == ENGLISH:
        return Wording(text, readings=readings)
    if not (
        ENGLISH in index.languages
        and snapshot.columns.rows("passage.steps")
        and understands_only_english(snapshot.options)
    ):
        return Wording(text, is_foreign=True)
    try:
        english = _word_by_word(snapshot, text, language)
    except ModelError as error:
        return Wording(text, notes=(f"English speech was searched for these words as they are, since {error}",))
    return Wording(text, english, True, (f"in English, roughly: {english}",) * bool(english))


def _word_by_word(snapshot: Snapshot, text: str, language: str) -> str:
    """For each word, the English one of the library that means the same, or else none."""
    encoder, vocabulary = multilingual_encoder(snapshot.models), speech_index(snapshot).vocabulary
    english, vectors, centre = snapshot.once("english words", lambda: _english_words(snapshot))
    words = [word.strip("¿¡?!.,;:()") for word in text.replace("'", " ").replace("’", " ").split()]
    words = [word for word in words if set(forms_of(word)) - stop_words(language)][:_MOST_TRANSLATED]
    if not english:
        return ""
    context, found = vectors @ unit(encoder.question(text) - centre), []
    # Some words are near everything.
    hubs = snapshot.once(
        "hubs", lambda: np.sort(vectors @ vectors[:: len(vectors) // 1500 + 1].T, 1)[:, -11:-1].sum(1) / 10
    )
    for word in words:
        spelling = process.cdist([form := "".join(forms_of(word))], english, scorer=Indel.normalized_similarity)[0]
        fit = vectors @ unit(encoder.question(word.lower()) - centre) + _COGNATES * np.maximum(spelling - 0.5, 0)
        best = int((fit + _CONTEXT * context - _HUBS * hubs).argmax())
        found += [english[best]] if fit[best] >= _LEAST_FIT else [form] * vocabulary.has(form, ENGLISH)
    return " ".join(dict.fromkeys(found))


def _english_words(snapshot: Snapshot) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The library's English words, their vectors less the mean, and that mean."""
    encoder, vocabulary = multilingual_encoder(snapshot.models), speech_index(snapshot).vocabulary
    listed = zip(vocabulary.forms, vocabulary.languages, vocabulary.term_keys.tolist(), strict=True)
    words = [form for form, language, term in listed if language == ENGLISH and term and form.isalpha()][:_MOST_WORDS]

    def compute(rows: np.ndarray) -> dict[str, np.ndarray]:
        return {"vectors": np.array([encoder.passage(words[row]) for row in rows.tolist()], np.float16)}

    kept = snapshot.frames.kept("English words for other languages", encoder.model.folder.name, compute, len(words), 50)
    vectors = kept["vectors"].astype(np.float32) if words else np.zeros((0, 1), np.float32)
    centre = vectors.sum(0) / (len(vectors) + 20)  # shrunk, since a few words' centre is mostly themselves
    return words, unit(vectors - centre), centre
