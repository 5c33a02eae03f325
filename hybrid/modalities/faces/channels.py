"""`face:` and `person:` find someone. `faces:` and `framing:` say how many there are, and how near."""

import re

import numpy as np

from hybrid.base.errors import QueryError, suggestion
from hybrid.language.names import name_in, names_fitting
from hybrid.lexicon.directions import sigmoid
from hybrid.modalities.faces.people import NAMELESS, SAME_PERSON, face_table, identities
from hybrid.scoring.by_frame import by_best_frame, frames_kept
from hybrid.scoring.channel import Channel, Evidence, Mention, Scoring, best_by_shot, no_evidence, number
from hybrid.scoring.examples import example_frames
from hybrid.scoring.regression import pull_of_finds
from hybrid.scoring.snapshot import Snapshot
from hybrid.store.names import distinct_names
from hybrid.syntax.tree import Term

_STEEPNESS = 14.0  # set by hand
# The height of the largest face, as a share of the picture's: head and shoulders, from the waist up, and whole.
_FRAMINGS = {"close": (0.33, 2.0), "medium": (0.14, 0.33), "wide": (1e-6, 0.14)}


def _face(scoring: Scoring, term: Term) -> Evidence:
    snapshot, pick, wanted = scoring.snapshot, int(number(term, "pick", 0)), []
    for example, (frames, rows) in zip(term.examples, example_frames(snapshot, term, ("faces",)), strict=True):
        shown = (table := face_table(frames)).shown_in(rows)
        if len(shown) < max(pick, 1):
            found = f"only {len(shown)}" if len(shown) else "no face that is large enough"
            raise QueryError(f"{example.source} shows {found}.", example.source)
        wanted.append(table.vectors[shown[pick - 1] if pick else shown[table.height[shown].argmax()]])
    faces = face_table(snapshot.frames)
    if not len(faces.frame):
        return no_evidence(scoring)

    def likeness(vectors: np.ndarray) -> np.ndarray:
        return np.asarray(
            sigmoid(_STEEPNESS * (faces.cosines(vectors.astype(np.float32)) - SAME_PERSON)) * faces.is_clear
        )

    chances = likeness(np.array(wanted))
    evidence = by_best_frame(snapshot, best_by_shot(len(snapshot.frames), faces.frame, chances))
    evidence.listed = evidence.score > 0
    evidence.feedback = lambda judged: pull_of_finds(
        scoring, judged, snapshot.frames.shot[faces.frame], chances, lambda rows: likeness(faces.vectors[rows])
    )
    return evidence


def _names(snapshot: Snapshot) -> dict[str, str]:
    names = snapshot.once("people's names", lambda: distinct_names(snapshot.database, "faces"))
    return {name: "" for name in names if not name.startswith(NAMELESS)}


def _person(scoring: Scoring, term: Term) -> Evidence:
    snapshot, known = scoring.snapshot, list(_names(scoring.snapshot))
    if not (wanted := names_fitting(term.text, known)):
        hint = (
            suggestion(term.text, known) if known else " Name someone on the People page, or with `hybrid people name`."
        )
        raise QueryError(f"No face is called {term.text}.{hint}", term.text)
    people, shown = identities(snapshot), np.zeros(len(snapshot.frames), bool)
    theirs = np.isin(people.person, [number for number, name in people.names.items() if name in wanted])
    shown[people.faces.frame[theirs]] = True
    return frames_kept(snapshot, shown)


def _person_in(snapshot: Snapshot, text: str) -> Mention | None:
    found = name_in(text, _names(snapshot))
    return found and Mention(*found)


def _faces(scoring: Scoring, term: Term) -> Evidence:
    if not (asked := re.fullmatch(r"([0-9]{1,2})(\+?)", term.text)):
        raise QueryError("faces: takes a number, such as 0, 2 or 3+.", term.text)
    if not len(counts := scoring.snapshot.columns["frame.faces"]):
        return no_evidence(scoring)
    return frames_kept(scoring.snapshot, counts > int(asked[1]) if asked[2] else counts == int(asked[1]) + 1)


def _framing(scoring: Scoring, term: Term) -> Evidence:
    if term.text.lower() not in _FRAMINGS:
        raise QueryError(f"framing: cannot be {term.text!r}.{suggestion(term.text, list(_FRAMINGS))}", term.text)
    (least, most), faces = _FRAMINGS[term.text.lower()], face_table(scoring.snapshot.frames)
    largest = best_by_shot(len(scoring.snapshot.frames), faces.frame, faces.height)
    return frames_kept(scoring.snapshot, (least <= largest) & (largest < most))


_READS = ("faces",)
FACE = Channel("face", "the person in an example", _face, "examples", "face", ("pick",), _READS, label="face")
PERSON = Channel(
    "person", "someone whose face was named", _person, "name", reads=_READS, is_filter=True, label="face",
    values=_names, mention=_person_in,
)  # fmt: skip
FACES = Channel("faces", "the number of faces, such as 0, 2 or 3+", _faces, "name", reads=_READS, is_filter=True)
FRAMING = Channel(
    "framing", "close, medium or wide, by the size of faces", _framing, "name", reads=_READS, is_filter=True,
    values=lambda snapshot: dict.fromkeys(_FRAMINGS, ""),
)  # fmt: skip
