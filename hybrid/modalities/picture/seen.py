"""`seen:` what the picture shows, by an image-text model."""

import numpy as np

from hybrid.lexicon.directions import sigmoid
from hybrid.modalities.picture.embeddings import Embeddings, embeddings
from hybrid.modalities.picture.leaving_out import description_in, unwanted_odds
from hybrid.modalities.words.respelling import mended
from hybrid.scoring import calibration
from hybrid.scoring.by_frame import by_best_frame, candidate_frames
from hybrid.scoring.channel import Channel, Evidence, Judged, Scoring, Signs, nothing
from hybrid.scoring.frames import FrameTable
from hybrid.scoring.regression import pull_of_keyframes
from hybrid.syntax.tree import Term

# A description often covers more than one frame shows, so the seconds around a frame count too.
# Set by hand, not by a script. benchmarks/search.py measures the outcome.
_CONTEXT_SHARE = 0.35
_HUBNESS_SHARE = 0.75  # with all of it taken off, pictures that really show much would lose
_ANY_PICTURE = "a picture"
_FALL = 20.0  # how fast a frame's rating falls with its margin; set on the trial queries of benchmarks/moments.py


def score(scoring: Scoring, term: Term) -> Evidence:
    snapshot, frames = scoring.snapshot, scoring.snapshot.frames
    pictures, rows = embeddings(frames), candidate_frames(scoring)
    if not len(pictures.table):
        return nothing(scoring)
    text, _, readings = mended(snapshot, term.text)
    description = description_in(text)
    unquoted = (description.wanted or _ANY_PICTURE).translate({ord(mark): None for mark in '"“”'})
    values, own = _margins(scoring, query := pictures.encoder.text(unquoted), rows)
    for thing in description.unwanted:
        doubt = unwanted_odds(pictures, thing, rows, exact=scoring.exact) / calibration.PICTURE_STEEPNESS
        values, own = values - doubt, own - doubt
    present = pictures.present if rows is None else pictures.present[rows]
    values[~present] = -1

    def showing(places: slice) -> np.ndarray:
        """Each frame by itself, beside the best of its shot: a person walks into a room, and it is still a room."""
        return np.asarray(np.exp(_FALL * (own[places] - own[places].max())))

    evidence = by_best_frame(snapshot, values, rows, -1, showing)
    is_seen, odds = evidence.score > -1, calibration.picture_odds(evidence.score, len(frames))
    best, usual = odds.max(initial=-60, where=is_seen & snapshot.live), evidence.score[is_seen & snapshot.live]
    evidence.signs = Signs(float(best), calibration.standout(usual), _visibility(pictures, query))
    evidence.score, evidence.readings = (
        sigmoid(odds) * is_seen,
        (*readings, *[str(description)] * bool(description.unwanted)),
    )
    return evidence


def _margins(scoring: Scoring, query: np.ndarray, rows: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """For some frames, how much nearer they are to the query than to things at large: with their context, and alone."""
    frames, needed = scoring.snapshot.frames, None
    pictures, valued = embeddings(frames), slice(None) if rows is None else rows
    firsts, lasts = frames.columns["frame.from"][valued], frames.columns["frame.until"][valued]
    if rows is not None:
        # A frame with no vector has no context, and stands for itself.
        firsts, lasts = np.where(lasts > 0, firsts, rows), np.maximum(lasts, rows + 1)
        depth = np.bincount(firsts, minlength=len(frames) + 1) - np.bincount(lasts, minlength=len(frames) + 1)
        needed = np.flatnonzero(depth.cumsum())
        firsts, lasts = needed.searchsorted(firsts), needed.searchsorted(lasts)
    near = pictures.table.products(query, needed, exact=scoring.exact)[:, 0]
    totals = np.zeros(len(near) + 1)
    np.cumsum(near, out=totals[1:], dtype=np.float64)
    own = near if rows is None or needed is None else near[needed.searchsorted(rows)]
    own_handicap, handicap, lengths = frames.once("handicaps", lambda: _handicaps(frames))
    context = np.divide(totals.take(lasts) - totals.take(firsts), lengths[valued], dtype=np.float32)
    gain = pictures.scale[1]
    return gain * (own + _CONTEXT_SHARE * (context - own) - handicap[valued]), gain * (own - own_handicap[valued])


def _handicaps(frames: FrameTable) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """What is taken off each frame for being near everything, alone and in context, and its context's length."""
    pictures, (firsts, lasts) = embeddings(frames), (frames.columns[f"frame.{name}"] for name in ("from", "until"))
    own = _HUBNESS_SHARE * pictures.hubness + (1 - _HUBNESS_SHARE) * pictures.scale[0]
    totals = np.append(0, own.cumsum(dtype=np.float64))
    context = np.divide(totals[lasts] - totals[firsts], np.maximum(lasts - firsts, 1), dtype=np.float32)
    return own, own + _CONTEXT_SHARE * (context - own), np.maximum(frames.columns["frame.context"], 1e-6)


def _visibility(pictures: Embeddings, query: np.ndarray) -> float:
    """How much nearer the query is to the nearest descriptions of pictures than to the nearest talk."""
    described, talk = pictures.everyday @ query, pictures.talk @ query
    lead = np.sort(described)[-3:].mean() - np.sort(talk)[-3:].mean()
    return float(np.clip(lead / pictures.text_spread, -1, 1.5))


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
