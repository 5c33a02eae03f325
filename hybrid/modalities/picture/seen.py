"""`seen:` what the picture shows, by an image-text model."""

import numpy as np

from hybrid.lexicon.directions import EVEN_MARGIN, STEEPNESS, sigmoid
from hybrid.modalities.picture.embeddings import embeddings
from hybrid.scoring.by_frame import by_best_frame, candidate_frames
from hybrid.scoring.channel import Channel, Evidence, Judged, Scoring, nothing
from hybrid.scoring.regression import pull_of_keyframes
from hybrid.syntax.tree import Term

# A description often covers more than one frame shows, so the seconds around a frame count too.
# Set by hand, not by a script. benchmarks/search.py measures the outcome.
_CONTEXT_SHARE = 0.35
_FALL = 20.0  # how fast a frame's rating falls with its margin; set on the trial queries of benchmarks/moments.py


def score(scoring: Scoring, term: Term) -> Evidence:
    snapshot, frames = scoring.snapshot, scoring.snapshot.frames
    pictures = embeddings(frames)
    if not len(pictures.table):
        return nothing(scoring)
    query = pictures.encoder.text(term.text.translate({ord(mark): None for mark in '"“”'}))
    firsts, lasts = frames.columns["frame.from"], frames.columns["frame.until"]
    rows, needed = candidate_frames(scoring), None
    if rows is not None:
        firsts, lasts = firsts[rows], lasts[rows]
        # A frame with no vector has no context, and stands for itself.
        firsts, lasts = np.where(lasts > 0, firsts, rows), np.maximum(lasts, rows + 1)
        depth = np.bincount(firsts, minlength=len(frames) + 1) - np.bincount(lasts, minlength=len(frames) + 1)
        needed = np.flatnonzero(depth.cumsum())
        firsts, lasts = needed.searchsorted(firsts), needed.searchsorted(lasts)
    margins = pictures.table.products(query, needed, exact=scoring.exact)[:, 0]
    margins -= pictures.baseline if needed is None else pictures.baseline[needed]
    totals = np.zeros(len(margins) + 1)
    totals[1:] = margins
    totals.cumsum(out=totals)
    context = np.divide(totals.take(lasts) - totals.take(firsts), np.maximum(lasts - firsts, 1), dtype=np.float32)
    own = margins if rows is None or needed is None else margins[needed.searchsorted(rows)]
    values = own + _CONTEXT_SHARE * (context - own)
    values[~(pictures.present if rows is None else pictures.present[rows])] = -1

    def showing(places: slice) -> np.ndarray:
        """Each frame by itself, beside the best of its shot: a person walks into a room, and it is still a room."""
        return np.asarray(np.exp(_FALL * (own[places] - own[places].max())))

    evidence = by_best_frame(snapshot, values, rows, -1, showing)
    evidence.score = sigmoid(STEEPNESS * (evidence.score - EVEN_MARGIN)) * (evidence.score > -1)
    return evidence


def feedback(scoring: Scoring, judged: Judged) -> np.ndarray | None:
    pictures = embeddings(scoring.snapshot.frames)

    def kernel(rows: np.ndarray, among: np.ndarray | None) -> np.ndarray:
        return np.asarray(
            np.exp(2.5 * (pictures.centred_cosines(pictures.table[rows], among, exact=scoring.exact) - 1))
        )

    return pull_of_keyframes(scoring, judged, pictures.present, kernel)


SEEN = Channel(
    "seen", "what the picture shows", score, side="picture", reads=("picture",), feedback=feedback, runs_aside=True
)
