"""How much nearer frames are to a description than to things at large."""

import numpy as np

from hybrid.modalities.picture.embeddings import embeddings
from hybrid.scoring.frames import Arrays, FrameTable
from hybrid.scoring.snapshot import ranges
from hybrid.scoring.stored_frames import StoredFrames
from indexes import sketch
from indexes.ranking import leaders

# A description often covers more than one frame shows, so the seconds around a frame count too.
# Set by hand, not by a script. benchmarks/search.py measures the outcome.
_CONTEXT_SHARE = 0.35
_HUBNESS_SHARE = 0.75  # taking all of it off would punish pictures that really show many things
# Set by hand, not by a script. benchmarks/scale.py measures the outcome.
SKETCHED_FROM = 200_000  # frames
_RESCORED = 6000


def margins(frames: FrameTable, query: np.ndarray, rows: np.ndarray | None, *, exact: bool) -> np.ndarray:
    """The margins of some frames, or of all. Each takes in the frames of the seconds around it."""
    values = _in_context(frames, query[None], rows, exact=exact)[:, 0]
    values -= _hubness_penalties(frames)[1][slice(None) if rows is None else rows]
    values *= embeddings(frames).scale[1]
    return values


def own_margins(frames: FrameTable, query: np.ndarray, rows: np.ndarray) -> np.ndarray:
    pictures = embeddings(frames)
    return np.asarray(
        pictures.scale[1] * (pictures.table.products(query, rows)[:, 0] - _hubness_penalties(frames)[0][rows])
    )


def leading_margins(frames: StoredFrames, query: np.ndarray) -> np.ndarray:
    """Every frame's margin. In a large library the best few thousand are exact, and the rest are estimates."""
    if len(frames) < SKETCHED_FROM:
        return margins(frames, query, None, exact=False)
    values = sketch.rough_products(query, *short_codes(frames))
    values -= _hubness_penalties(frames)[1]
    values *= embeddings(frames).scale[1]
    best = leaders(values, _RESCORED, frames.once("searched", lambda: frames.live & embeddings(frames).present))
    values[best] = margins(frames, query, best, exact=False)
    return values


def short_codes(frames: StoredFrames) -> tuple[Arrays, Arrays]:
    """The basis and each frame's code, which are kept on disk."""

    def fitted(rows: np.ndarray) -> Arrays:
        return sketch.fit(embeddings(frames).table[embeddings(frames).sample_rows], embeddings(frames).everyday)

    def make() -> tuple[Arrays, Arrays]:
        size = embeddings(frames).everyday.shape[1]
        basis = frames.kept("basis of short codes", str(frames.epoch), fitted, size, size)
        return basis, frames.derived(
            "short codes",
            (basis["vectors"].tobytes(), _CONTEXT_SHARE),
            lambda rows: sketch.shortened(_in_context(frames, basis["vectors"].T, rows, exact=True), basis),
        )

    return frames.once("short codes", make)


def _in_context(frames: FrameTable, queries: np.ndarray, rows: np.ndarray | None, *, exact: bool) -> np.ndarray:
    """Rows by queries of inner products, in which a frame's neighbours have a share."""
    valued, needed = slice(None) if rows is None else rows, None
    firsts, lasts = frames.columns["frame.from"][valued], frames.columns["frame.until"][valued]
    if rows is not None:
        # A frame with no vector has no context, and stands for itself.
        firsts, lasts = np.where(lasts > 0, firsts, rows), np.maximum(lasts, rows + 1)
        needed = np.unique(ranges(firsts, lasts))
        firsts, lasts = needed.searchsorted(firsts), needed.searchsorted(lasts)
    near = embeddings(frames).table.products(queries, needed, exact=exact)
    totals = np.zeros((len(near) + 1, len(queries)))
    np.cumsum(near, 0, np.float64, totals[1:])
    mixed = np.subtract(totals.take(lasts, 0), totals.take(firsts, 0)).astype(np.float32)
    mixed *= _hubness_penalties(frames)[2][valued, None]
    mixed += (1 - _CONTEXT_SHARE) * (near if rows is None or needed is None else near[needed.searchsorted(rows)])
    return np.asarray(mixed)


def _hubness_penalties(frames: FrameTable) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """What is taken off each frame for being near everything, alone and in context, and its context's weight."""

    def make() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        pictures, firsts, lasts = embeddings(frames), frames.columns["frame.from"], frames.columns["frame.until"]
        own = _HUBNESS_SHARE * pictures.hubness + (1 - _HUBNESS_SHARE) * pictures.scale[0]
        totals = np.append(0, own.cumsum(dtype=np.float64))
        context = np.divide(totals[lasts] - totals[firsts], np.maximum(lasts - firsts, 1), dtype=np.float32)
        weights = _CONTEXT_SHARE / np.maximum(frames.columns["frame.context"], 1e-6)
        return own, own + _CONTEXT_SHARE * (context - own), weights

    return frames.once("handicaps", make)
