"""`text:` words on the screen, forgiving of misread letters and lost spaces."""

import numpy as np
lazy from rapidfuzz import process
lazy from rapidfuzz.distance import Levenshtein

from hybrid.language.tables import stop_words
from hybrid.language.tokens import forms_of, key_of
from hybrid.scoring.by_frame import by_best_frame
from hybrid.scoring.channel import Channel, Evidence, Moment, Scoring, Snippet, no_evidence
from hybrid.scoring.snapshot import Snapshot
from hybrid.syntax.tree import PLAIN, Term
from indexes.postings import Postings

# Set by hand. From this score up, screen text is shown in place of speech that did not match.
_WORTH_SHOWING = 0.3
_LOOKALIKES = str.maketrans("015i8", "olslb")


def screen_words(text: str) -> list[str]:
    return list(dict.fromkeys(form for word in text.split() for form in forms_of(word)))


def _vocabulary(snapshot: Snapshot) -> tuple[list[str], list[str], list[tuple[str, str]]]:
    """The words that were read, their shapes, and the shape and word of those that may be several run together."""
    words = sorted(set(snapshot.columns["screen.vocabulary"].tobytes().decode().split()))
    shapes = [word.translate(_LOOKALIKES) for word in words]
    return words, shapes, [pair for pair in zip(shapes, words, strict=True) if len(pair[0]) > 9]


def _readings(snapshot: Snapshot, word: str, neighbours: list[str]) -> dict[str, float]:
    """The words read anywhere that may be `word`, each with how sure that is."""
    words, shapes, run_together = snapshot.once("screen", lambda: _vocabulary(snapshot))
    readings = dict.fromkeys((word + other for other in neighbours), 0.95) | dict.fromkeys(
        (other + word for other in neighbours), 0.95
    )
    if len(word) > 2 and not word.isdigit():
        shape, slips = word.translate(_LOOKALIKES), (len(word) > 4) + (len(word) > 7)
        for _, wrong, at in process.extract(shape, shapes, scorer=Levenshtein.distance, score_cutoff=slips, limit=50):
            readings[words[at]] = 0.95 - 1.2 * wrong / len(word)
        if len(word) > 3:
            readings |= {other: 0.7 for own, other in run_together if shape in own and len(own) > len(word) + 3}
    return readings | {word: 1.0}


def score(scoring: Scoring, term: Term) -> Evidence:
    snapshot = scoring.snapshot
    every = screen_words(term.text)[:32]
    if not every or not snapshot.columns.rows("screen.word"):
        return no_evidence(scoring)
    words = [word for word in every if word not in stop_words("en")] or every
    postings, frame_of = Postings(snapshot.columns, "screen.word"), snapshot.columns["screen.frame"]
    sureness: list[tuple[np.ndarray, np.ndarray]] = []
    for word in words:
        at = every.index(word)
        readings = sorted(_readings(snapshot, word, every[max(at - 1, 0) : at + 2]).items(), key=lambda item: item[1])
        places = [frame_of[postings.find(key_of(reading))] for reading, _ in readings]
        sureness.append((np.concatenate(places), np.repeat([sure for _, sure in readings], list(map(len, places)))))
    frames = np.unique(np.concatenate([places for places, _ in sureness]))
    table = np.zeros((len(words), len(frames)), np.float32)
    for row, (read_in, sure) in zip(table, sureness, strict=True):
        row[frames.searchsorted(read_in)] = sure
    # Plain text did not ask for words on screen, so a near miss there is more likely another word.
    values = np.average(table**3 if term.field == PLAIN else table, 0, [len(word) for word in words]) ** 2
    evidence = by_best_frame(snapshot, 0.9 * values, frames)
    evidence.listed = evidence.matches = by_best_frame(snapshot, table.min(0), frames).score > 0
    if term.field == PLAIN:
        evidence.listed = evidence.score > 0

    def explain(row: int) -> str:
        """The text that was read."""
        if not len(own := np.flatnonzero(snapshot.frames.shot[frames] == row)):
            return ""
        letters = slice(*snapshot.columns["frame.letters"][frames[own[values[own].argmax()]]])
        return snapshot.columns["screen.text"][letters].tobytes().decode().replace("\n", " / ")

    evidence.explain, evidence.access = explain, "postings"
    return evidence


def snippet(snapshot: Snapshot, moment: Moment) -> Snippet | None:
    claim = moment.scores.get("text", 0)
    return Snippet(moment.reasons["text"][:200], claim) if "text" in moment.reasons and claim > _WORTH_SHOWING else None


TEXT = Channel(
    "text", "words on the screen", score, side="picture", reads=("ocr", "alphabets"), snippet=snippet, label="on screen"
)
