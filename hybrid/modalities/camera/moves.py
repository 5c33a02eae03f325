"""From the camera's steps to named moves."""

from collections.abc import Iterator, Sequence

import numpy as np

from hybrid.base.records import Shot

MOVES = ("static", "pan-left", "pan-right", "tilt-up", "tilt-down", "zoom-in", "zoom-out", "shaky")
# Set by hand, and tried on the trial moves and shots of benchmarks/camera.py. Speeds are in picture widths a second.
_AROUND, _MOST_NEIGHBOURS = 0.9, 6  # seconds and steps on each side of a step, over which its speed is taken
_SLOWEST, _SLOWEST_ZOOM = 0.012, 0.018
_LESSER = 0.5  # of the leading move's speed, from which another counts as well
_SHAKE = 0.015
_LEAST_SECONDS, _LEAST_STILL_SECONDS, _LEAST_SHARE = 1.2, 3.0, 0.6


def moves_in(steps: np.ndarray, shots: Sequence[Shot]) -> Iterator[tuple[int, int, float, float]]:
    """Each move's shot, its place in `MOVES`, its start and its end."""
    for number, (shot, following) in enumerate(zip(shots, [*shots[1:], None], strict=False)):
        start, end = max(shot.start, shot.transition_end), following.transition_start if following else shot.end
        own = steps[steps[:, 0].searchsorted(start - 1e-3) : steps[:, 1].searchsorted(end - 1e-3)]
        if not len(own):
            continue
        for kind, holds in enumerate(_kinds(own)):
            least = min(_LEAST_SECONDS if kind else _LEAST_STILL_SECONDS, _LEAST_SHARE * (end - start))
            for first, stop in np.flatnonzero(np.diff(holds, prepend=False, append=False)).reshape(-1, 2).tolist():
                if (own[first:stop, 1] - own[first:stop, 0]).sum() >= least:
                    yield number, kind, own[first, 0] if first else start, own[stop - 1, 1] if stop < len(own) else end


def _kinds(steps: np.ndarray) -> list[np.ndarray]:
    """For each of `MOVES`, whether it holds at each step."""
    seconds, middles = steps[:, 1] - steps[:, 0], steps[:, :2].mean(1)
    speeds = steps[:, 2:] / seconds[:, None]
    # Where only keyframes were decoded, a step's neighbours are further off.
    others = np.arange(len(steps))[:, None] + np.arange(-_MOST_NEIGHBOURS, _MOST_NEIGHBOURS + 1)
    near = np.abs(middles.take(others, mode="clip") - middles[:, None]) <= np.maximum(_AROUND, 2.2 * seconds)[:, None]
    near &= (others >= 0) & (others < len(steps))
    around = np.where(near[..., None], speeds.take(others, 0, mode="clip"), np.nan)
    # Medians, since one step in several follows something that passes and not the background.
    steady = _at_share(around, 0.5)
    # What goes back the way that it came is a shake. What only starts or stops is not.
    low, high = _at_share(around, 0.2), _at_share(around, 0.8)
    is_shaky = np.minimum(-low, high)[:, :2].max(1) > _SHAKE
    sizes = np.abs(steady) / (_SLOWEST, _SLOWEST, _SLOWEST_ZOOM)
    # A zoom about any point but the middle shifts the picture too.
    reach = np.abs(steady) * (1, 1, 0.6)
    counts = (sizes >= 1) & (low * high > 0) & (reach >= _LESSER * reach.max(1, keepdims=True))
    moves = [counts[:, axis] & (sign * steady[:, axis] > 0) for axis in range(3) for sign in (1, -1)]
    return [(sizes < 2).all(1) & ~counts.any(1) & ~is_shaky, *moves, is_shaky]


def _at_share(around: np.ndarray, share: float) -> np.ndarray:
    """A quantile of each step's neighbours. NumPy's own, which skips NaN, goes row by row and is slow."""
    places = np.rint(share * (np.isfinite(around).sum(1, keepdims=True) - 1)).astype(int)
    return np.asarray(np.take_along_axis(np.sort(around, 1), places, 1)[:, 0])
