"""Corrections of misheard words. They are kept apart from transcripts, and applied as those are read."""

import dataclasses
import re

from hybrid.base.errors import UsageError
from hybrid.base.records import Transcript, Word
from hybrid.language.scripts import folded
from hybrid.library.database import Database
from hybrid.library.store import read_transcript

_PARTS = re.compile(r"(\W*)(.*?)((?:['’]s)?\W*)", re.DOTALL)
_NEAR_SECONDS = 2.0


@dataclasses.dataclass(frozen=True)
class Correction:
    """Of one `file` or of all, and of the place nearest `time` or of each. `places` is how many it changes."""

    id: int
    wrong: str
    right: str
    file: int | None
    time: float | None
    places: int


def _parts(text: str) -> tuple[str, ...]:
    """What leads a word, the word, and its punctuation or possessive."""
    match = _PARTS.fullmatch(text)
    return match.groups() if match else ("", text, "")


def _places(words: list[Word], wrong: str, time: float | None) -> list[int]:
    wanted = [folded(_parts(word)[1]) for word in wrong.split()]
    found = [
        at
        for at, word in enumerate(words)
        if wanted[0] in folded(word.text)
        and [folded(_parts(w.text)[1]) for w in words[at : at + len(wanted)]] == wanted
    ]
    if time is None:
        return found
    near = [at for at in found if abs(words[at].start - time) <= _NEAR_SECONDS]
    return sorted(near, key=lambda at: abs(words[at].start - time))[:1]


def corrected(database: Database, file: int, transcript: Transcript | None) -> Transcript | None:
    rules = database.rows(
        "SELECT time, wrong, correct FROM corrections WHERE file IS NULL OR file = ? ORDER BY id", file
    )
    if transcript is None or not rules:
        return transcript
    words, lemmas = list(transcript.words), transcript.lemmas and list(transcript.lemmas)
    for time, wrong, correct in rules:
        free_until = len(words)
        for at in reversed(_places(words, wrong, time)):
            if (end := at + len(wrong.split())) > free_until:
                continue
            first, last, free_until = words[at], words[end - 1], at
            texts = (_parts(first.text)[0] + correct + _parts(last.text)[2]).split()
            pace = (last.end - first.start) / len(texts)
            words[at:end] = [
                Word(first.start + n * pace, first.start + (n + 1) * pace, text) for n, text in enumerate(texts)
            ]
            if lemmas:
                lemmas[at:end] = [""] * len(texts)
    return dataclasses.replace(transcript, words=words, lemmas=lemmas)


def add_correction(database: Database, wrong: str, correct: str, file: int | None, time: float | None) -> int:
    """Correct the occurrence nearest `time` in `file`, or every one. Returns how many changed."""
    if not wrong.split() or not correct.split():
        raise UsageError("A correction needs both the wrong words and the right ones.")
    with database.transaction():
        files = [file] if file else [number for (number,) in database.rows("SELECT id FROM files WHERE words > 0")]
        counts = {}
        for number in files:
            transcript = corrected(database, number, read_transcript(database, number))
            words = list(transcript.words) if transcript else []
            places = _places(words, wrong, None)
            if places and time is not None:
                time = min((words[at].start for at in places), key=lambda start: abs(start - (time or 0)))
            counts[number] = min(len(places), 1) if time is not None else len(places)
        if any(counts.values()):
            database.rows("INSERT INTO corrections VALUES (NULL, ?, ?, ?, ?)", file, time, wrong, correct)
            version = database.changed()
            database.many("UPDATE files SET revision = ? WHERE id = ?", ((version, n) for n in counts if counts[n]))
    return sum(counts.values())


def read_corrections(database: Database) -> list[Correction]:
    rules = database.rows("SELECT id, wrong, correct, file, time FROM corrections ORDER BY id")
    places = [0] * len(rules)
    for (number,) in database.rows("SELECT id FROM files WHERE words > 0") if rules else ():
        words = list(transcript.words) if (transcript := read_transcript(database, number)) else []
        for at, (_, wrong, _, file, time) in enumerate(rules):
            places[at] += len(_places(words, wrong, time)) if file in (None, number) else 0
    return [Correction(*rule, places=count) for rule, count in zip(rules, places, strict=True)]  # type: ignore[misc]


def remove_correction(database: Database, correction: int) -> None:
    with database.transaction():
        if not (found := database.rows("DELETE FROM corrections WHERE id = ? RETURNING file", correction)):
            raise UsageError(f"There is no correction {correction}.")
        database.rows("UPDATE files SET revision = ? WHERE id = coalesce(?, id)", database.changed(), found[0][0])
