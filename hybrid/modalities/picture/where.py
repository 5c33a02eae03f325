"""`seen[at=left]:` looks again at parts of the best frames, so that indexing pays nothing for it."""

from dataclasses import replace

import numpy as np

from hybrid.base.progress import Progress
from hybrid.lexicon.directions import sigmoid
from hybrid.modalities.picture.embeddings import embeddings
from hybrid.scoring.channel import Evidence, Scoring
from indexes.ranking import leaders

# Each place, and what it is set against, as left, top, right and bottom.
_LEFT, _RIGHT, _TOP, _BOTTOM = (0, 0, 0.5, 1), (0.5, 0, 1, 1), (0, 0, 1, 0.5), (0, 0.5, 1, 1)
_MIDDLE = (0.27, 0.15, 0.73, 0.85)
PLACES = {"left": (_LEFT, _RIGHT), "right": (_RIGHT, _LEFT), "top": (_TOP, _BOTTOM), "bottom": (_BOTTOM, _TOP)}
PLACES |= dict.fromkeys(("centre", "center"), (_MIDDLE, ()))  # type: ignore[arg-type]
LOOKED_AT = 16  # shots; a choice, since each takes two runs of the model
_WORTH_A_LOOK = 0.1  # of the best score. Looking can only lower a score, so no shot under this could match.
_LEAD, _STEEPNESS = 0.03, 100.0  # set by hand, so that a thing which fills the picture matches no place


def placed(scoring: Scoring, whole: Evidence, query: np.ndarray, place: str) -> Evidence:
    snapshot, score = scoring.snapshot, np.zeros_like(whole.score)
    least = _WORTH_A_LOOK * whole.score.max(initial=0, where=scoring.candidates)
    rows = leaders(whole.score, LOOKED_AT, scoring.candidates & (whole.score > least))[:LOOKED_AT]
    assert whole.locate
    for done, (row, time) in enumerate(zip(rows.tolist(), whole.locate(rows).tolist(), strict=True), 1):
        own = snapshot.frame_rows(np.array([row]))
        frame = int(own[np.abs(snapshot.frames.time[own] - time).argmin()])
        there, elsewhere = (_vector(scoring, frame, box) @ query for box in PLACES[place])
        score[row] = whole.score[row] * sigmoid(np.array([_STEEPNESS * (there - elsewhere - _LEAD)]))[0]
        snapshot.models.runtime.report(Progress("Looking closer", done, len(rows)))
    more = np.count_nonzero(scoring.candidates & whole.matching()) > len(rows)
    notes = (
        f"Only the best {LOOKED_AT} shots were checked for its place in the picture; narrow the search to check others",
    ) * bool(more)
    return replace(whole, score=score, listed=score > 0, notes=notes)


def _vector(scoring: Scoring, frame: int, box: tuple[float, ...]) -> np.ndarray:
    """The embedding of a box in a frame. With no box, that of the frame with its middle greyed out."""
    frames = scoring.snapshot.frames

    def make() -> np.ndarray:
        picture = frames.picture(frame)
        left, top, right, bottom = np.rint(np.array(box or _MIDDLE) * np.tile(picture.shape[1::-1], 2)).astype(int)
        part = picture[top : max(bottom, top + 1), left : max(right, left + 1)]
        if not box:
            part[:] = 128
        return np.asarray(embeddings(frames).encoder.pictures([part if box else picture])[0])

    return frames.recently_made(("part of a frame", frame, box), make)
