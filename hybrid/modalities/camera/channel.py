"""`camera:` the stretches in which the camera makes a move, or none."""

import re

import numpy as np

from hybrid.base.errors import QueryError, suggestion
from hybrid.modalities.camera.moves import MOVES
from hybrid.scoring.channel import Channel, Evidence, Mention, Scoring, Span
from hybrid.scoring.snapshot import Snapshot, members
from hybrid.syntax.tree import Term

_EITHER_WAY = ("pan", "tilt", "zoom")
_SHOT = r"(?:camera(?:work)?|shots?|footage)"
_MOVE = r"(?P<move>pan|tilt|zoom)(?:s|n?ing|n?ed)?"
_PHRASES = [
    re.compile(rf"\b(?:{_SHOT}\s+(?:is\s+)?)?(?:slow(?:ly)?\s+|fast\s+|quick(?:ly)?\s+)?{pattern}\b", re.IGNORECASE)
    for pattern in (
        rf"{_MOVE}(?:\s+slowly)?(?:\s+from\s+\w+)?(?:\s+to(?:\s+the)?)?[\s-]+(?P<way>left|right|up|down|in|out)(?:wards?)?(?:\s+{_SHOT})?",
        rf"camera\s+{_MOVE}",
        rf"{_MOVE}\s+shots?",
        rf"(?P<shaky>shaky|hand-?held)(?:\s+{_SHOT}|$)",
        r"(?P<shaky>camera\s+shak(?:es?|ing))",
        rf"(?P<static>static|fixed|locked[- ]off)\s+{_SHOT}",
    )
]


def _score(scoring: Scoring, term: Term) -> Evidence:
    asked, snapshot = term.text.lower(), scoring.snapshot
    if asked not in (*MOVES, *_EITHER_WAY):
        raise QueryError(f"camera: cannot be {term.text!r}.{suggestion(asked, (*MOVES, *_EITHER_WAY))}", term.text)
    chosen = np.isin(snapshot.columns["move.kind"], [at for at, move in enumerate(MOVES) if move.startswith(asked)])
    shots, times, kept = (
        snapshot.columns["move.shot"][chosen],
        snapshot.columns["move.times"][chosen],
        np.zeros(snapshot.size, bool),
    )
    kept[shots] = True

    def spans(row: int) -> list[Span]:
        return [Span(start, end, (start + end) / 2) for start, end in times[members(shots, np.array([row]))].tolist()]

    return Evidence(kept.astype(np.float32), kept, kept, access="moves", spans=spans)


def _move_in(snapshot: Snapshot, text: str) -> Mention | None:
    for found in filter(None, (phrase.search(text) for phrase in _PHRASES)):
        parts = found.groupdict()
        move = "-".join(filter(None, [parts.get("move"), parts.get("way")])).lower() or found.lastgroup or ""
        if move in (*MOVES, *_EITHER_WAY):
            return Mention(move, f"{text[: found.start()]} {text[found.end() :]}".strip(), is_about_the_picture=True)
    return None


CAMERA = Channel(
    "camera", "a camera move, such as pan-left or static", _score, "name", reads=("camera",), is_filter=True,
    label="camera", values=lambda snapshot: dict.fromkeys((*MOVES, *_EITHER_WAY), ""), mention=_move_in,
)  # fmt: skip
