"""`seen:` what the picture shows, by an image-text model."""

import numpy as np

from hybrid.channels.base import Channel, Evidence, Search, nothing
from hybrid.channels.frames import by_best_frame, candidate_frames
from hybrid.lexicon.directions import EVEN_MARGIN, STEEPNESS, sigmoid
from hybrid.syntax.tree import Term

# A description often covers more than one frame shows, so the seconds around a frame count too.
_CONTEXT_SHARE = 0.35


def score(search: Search, term: Term) -> Evidence:
    snapshot, frames = search.snapshot, search.snapshot.frames
    if not len(frames.pictures):
        return nothing(search)
    query = snapshot.kit.pictures.text(term.text.translate({ord(mark): None for mark in '"“”'}))
    firsts, lasts = frames.columns["frame.from"], frames.columns["frame.until"]
    rows, needed = candidate_frames(search), None
    if rows is not None:
        firsts, lasts = firsts[rows], lasts[rows]
        depth = np.bincount(firsts, minlength=len(frames) + 1) - np.bincount(lasts, minlength=len(frames) + 1)
        needed = np.flatnonzero(depth.cumsum())
        firsts, lasts = needed.searchsorted(firsts), needed.searchsorted(lasts)
    margins = frames.pictures.products(query, needed, exact=search.exact)[:, 0]
    margins -= frames.usual if needed is None else frames.usual[needed]
    totals = np.zeros(len(margins) + 1)
    totals[1:] = margins
    totals.cumsum(out=totals)
    context = np.divide(totals.take(lasts) - totals.take(firsts), lasts - firsts, dtype=np.float32)
    own = margins if rows is None or needed is None else margins[needed.searchsorted(rows)]
    values = own + _CONTEXT_SHARE * (context - own)
    values[~(frames.embedded if rows is None else frames.embedded[rows])] = -1
    evidence = by_best_frame(snapshot, values, rows, lowest=-1)
    evidence.score = sigmoid(STEEPNESS * (evidence.score - EVEN_MARGIN)) * (evidence.score > -1)
    return evidence


CHANNEL = Channel("seen", "what the picture shows", score, source="picture")
