"""From the camera's steps to named moves."""

from collections.abc import Sequence

import numpy as np

from hybrid.base.records import Shot
from hybrid.scoring.snapshot import ranges

MOVES = ("static", "pan-left", "pan-right", "tilt-up", "tilt-down", "zoom-in", "zoom-out", "shaky")
# Set by hand, and tried on the trial moves and shots of benchmarks/camera.py. Speeds are in picture widths a second.
_AROUND, _MOST_NEIGHBOURS = 0.9, 6  # seconds and steps on each side of a step, over which its speed is taken
_SLOWEST, _SLOWEST_ZOOM = 0.012, 0.018
_LESSER = 0.5  # of the leading move's speed, from which another counts as well
_SHAKE = 0.015
_LEAST_SECONDS, _LEAST_STILL_SECONDS, _LEAST_SHARE = 1.2, 3.0, 0.6
_SHOTS_AT_ONCE = 64


def moves_in(steps: np.ndarray, shots: Sequence[Shot]) -> np.ndarray:
    """A row for each move: its shot, its place in `MOVES`, its start and its end."""
    starts = np.array([max(shot.start, shot.transition_end) for shot in shots])
    ends = np.array([*(shot.transition_start for shot in shots[1:]), shots[-1].end])
    firsts = steps[:, 0].searchsorted(starts - 1e-3)
    stops = np.maximum(steps[:, 1].searchsorted(ends - 1e-3), firsts)
    found = []
    for some in np.array_split(np.arange(len(shots)), len(shots) // _SHOTS_AT_ONCE + 1):
        own, owners = steps[ranges(firsts[some], stops[some])], np.repeat(some, (stops - firsts)[some])
        found += _runs(own, owners, starts, ends) if len(own) else []
    moves = np.vstack([np.empty((0, 4)), *found])
    return moves[moves[:, 0].argsort(kind="stable")]


def _runs(steps: np.ndarray, owners: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> list[np.ndarray]:
    """The moves of each kind that last long enough. `owners` gives each step's shot."""
    opens, closes = np.diff(owners, prepend=-1) != 0, np.diff(owners, append=-1) != 0
    elapsed, found = np.append(0, np.cumsum(steps[:, 1] - steps[:, 0])), []
    for kind, holds in enumerate(_kinds(steps, owners)):
        first = np.flatnonzero(holds & (opens | ~np.roll(holds, 1)))
        last = np.flatnonzero(holds & (closes | ~np.roll(holds, -1)))
        start, end = starts[owners[first]], ends[owners[first]]
        least = np.minimum(_LEAST_SECONDS if kind else _LEAST_STILL_SECONDS, _LEAST_SHARE * (end - start))
        times = np.where(opens[first], start, steps[first, 0]), np.where(closes[last], end, steps[last, 1])
        moves = np.column_stack([owners[first], np.full(len(first), kind), *times])
        found.append(moves[elapsed[last + 1] - elapsed[first] >= least - 1e-6])
    return found


def _kinds(steps: np.ndarray, owners: np.ndarray) -> list[np.ndarray]:
    """For each of `MOVES`, whether it holds at each step."""
    seconds, middles = steps[:, 1] - steps[:, 0], steps[:, :2].mean(1)
    speeds = steps[:, 2:] / seconds[:, None]
    # Where only keyframes were decoded, a step's neighbours are further off.
    others = np.arange(len(steps))[:, None] + np.arange(-_MOST_NEIGHBOURS, _MOST_NEIGHBOURS + 1)
    near = np.abs(middles.take(others, mode="clip") - middles[:, None]) <= np.maximum(_AROUND, 2.2 * seconds)[:, None]
    near &= (others >= 0) & (others < len(steps)) & (owners.take(others, mode="clip") == owners[:, None])
    # NumPy's own quantile, which skips NaN, goes row by row and is slow.
    around = np.sort(np.where(near[..., None], speeds.take(others, 0, mode="clip"), np.nan), 1)
    last = np.isfinite(around).sum(1, keepdims=True) - 1
    # Medians, since one step in several follows something that passes and not the background.
    low, steady, high = (
        np.take_along_axis(around, np.rint(share * last).astype(int), 1)[:, 0] for share in (0.2, 0.5, 0.8)
    )
    # What goes back the way that it came is a shake. What only starts or stops is not.
    is_shaky = np.minimum(-low, high)[:, :2].max(1) > _SHAKE
    sizes = np.abs(steady) / (_SLOWEST, _SLOWEST, _SLOWEST_ZOOM)
    # A zoom about any point but the middle shifts the picture too.
    reach = np.abs(steady) * (1, 1, 0.6)
    counts = (sizes >= 1) & (low * high > 0) & (reach >= _LESSER * reach.max(1, keepdims=True))
    moves = [counts[:, axis] & (sign * steady[:, axis] > 0) for axis in range(3) for sign in (1, -1)]
    return [(sizes < 2).all(1) & ~counts.any(1) & ~is_shaky, *moves, is_shaky]
