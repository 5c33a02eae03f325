"""spaCy's stop words, contractions and lemmas, kept where they can be read without importing it."""

import importlib.util
import json
import pkgutil
import sqlite3
import threading
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from functools import cache, lru_cache
from pathlib import Path

lazy import spacy.lang
lazy from spacy.attrs import NORM, ORTH
lazy from spacy.util import get_lang_class, load_language_data, registry

from hybrid.base.cache import made_once
from hybrid.base.places import cache_folder
from hybrid.language.codes import language_code
from hybrid.language.scripts import folded

_SPACY_NAMES = {"no": "nb"}
_SCRIPTS = {
    "ja": ("\u3041", "\u30ff"),
    "ko": ("\uac00", "\ud7a3"),
    "th": ("\u0e00", "\u0e7f"),
    "zh": ("\u4e00", "\u9fff"),
}


def _folder(name: str) -> Path:
    return cache_folder() / "languages-3" / name


@cache
def _stop_lists() -> dict[str, list[str]]:
    lists: dict[str, list[str]] = json.loads((made_once(_folder("all"), _write_stop_words) / "stop.json").read_bytes())
    return lists


def _write_stop_words(folder: Path) -> None:
    lists = {}
    for module in pkgutil.iter_modules(spacy.lang.__path__):
        source = f"spacy.lang.{module.name}.stop_words"
        if module.ispkg and len(module.name) == 2 and importlib.util.find_spec(source):
            words = importlib.import_module(source).STOP_WORDS
            lists[language_code(module.name)] = sorted({folded(word).strip("'‘") for word in words})
    (folder / "stop.json").write_text(json.dumps(lists))


@cache
def stop_words(language: str) -> frozenset[str]:
    return frozenset(_stop_lists().get(language, ()))


def stop_word_languages() -> list[str]:
    return [language for language, listed in _stop_lists().items() if listed]


def guess_language(words: Iterable[str], stated: str | None = None) -> str:
    """A text's language, by its script or stop words. The `stated` one, or English, wins unless clearly beaten."""
    text = folded(" ".join(words)[:20_000])
    for language, (first, last) in _SCRIPTS.items():
        if sum(first <= character <= last for character in text) > 0.1 * len(text):
            return stated if stated in _SCRIPTS and language == "zh" else language
    counts = Counter(word.strip('.,;:!?¿¡"') for word in text.split())
    found = {
        # A long list matches by chance more often.
        language: sum(counts[word] ** 0.5 for word in counts.keys() & stop_words(language)) / len(listed) ** 0.1
        for language, listed in _stop_lists().items()
        if listed
    }
    best, favourite = max(found, key=found.__getitem__), stated or "en"
    margin = 2.0 if stated else 1.3
    return best if favourite in found and found[best] > margin * (found[favourite] + 0.6) else favourite


class WordTable:
    """For one language, the parts of each contraction and the lemma of each form."""

    def __init__(self, language: str) -> None:
        self._name = _SPACY_NAMES.get(language, language) if language in _stop_lists() else None
        path = made_once(_folder(self._name or "none"), self._write) / "words.sqlite"
        self._database = sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True, check_same_thread=False)
        self._lock = threading.Lock()
        self.contractions: dict[str, str] = dict(self._database.execute("SELECT * FROM contractions"))
        self.lemma = lru_cache(200_000)(self._lemma)

    def _lemma(self, form: str) -> str:
        with self._lock:
            row = self._database.execute("SELECT lemma FROM lemmas WHERE form = ?", (form,)).fetchone()
        return str(row[0]) if row else form

    def knows(self, form: str) -> bool:
        """Whether it is a word of the language, as far as spaCy's lists go."""
        with self._lock:
            return self._database.execute("SELECT 1 FROM words WHERE form = ?", (form,)).fetchone() is not None

    def _write(self, folder: Path) -> None:
        with closing(sqlite3.connect(folder / "words.sqlite")) as database, database:
            database.execute("CREATE TABLE lemmas (form TEXT PRIMARY KEY, lemma TEXT) WITHOUT ROWID")
            database.execute("CREATE TABLE contractions (form TEXT PRIMARY KEY, parts TEXT) WITHOUT ROWID")
            database.execute("CREATE TABLE words (form TEXT PRIMARY KEY) WITHOUT ROWID")
            if self._name:
                database.executemany("INSERT OR IGNORE INTO lemmas VALUES (?, ?)", _spacy_lemmas(self._name))
                database.executemany(
                    "INSERT OR IGNORE INTO contractions VALUES (?, ?)", _spacy_contractions(self._name)
                )
                database.execute("INSERT INTO words SELECT form FROM lemmas UNION SELECT lemma FROM lemmas")
                database.executemany("INSERT OR IGNORE INTO words VALUES (?)", _spacy_base_forms(self._name))


word_table = cache(WordTable)


def _spacy_lemmas(language: str) -> Iterable[tuple[str, str]]:
    tables = registry.lookups.get(language) if language in registry.lookups else {}
    for name in sorted((name for name in tables if name.startswith("lemma_lookup")), key=len):
        pairs = dict(load_language_data(tables[name])).items()
        # Where folding makes two forms one, the lemma of the form that needed no folding is used.
        for form, lemma in sorted(pairs, key=lambda pair: folded(pair[0]) != pair[0]):
            yield folded(form), folded(lemma if isinstance(lemma, str) else lemma[0])


def _spacy_base_forms(language: str) -> Iterable[tuple[str]]:
    tables = registry.lookups.get(language) if language in registry.lookups else {}
    for forms in dict(load_language_data(tables["lemma_index"])).values() if "lemma_index" in tables else ():
        yield from ((folded(form),) for form in forms)


def _spacy_contractions(language: str) -> Iterable[tuple[str, str]]:
    for form, parts in get_lang_class(language).Defaults.tokenizer_exceptions.items():
        if len(parts) > 1 and form.replace("'", "").isalpha() and ("'" in form or len(form) > 4):
            yield folded(form), " ".join(folded(part.get(NORM) or part[ORTH]).strip("'") for part in parts)
