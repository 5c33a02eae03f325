"""What channels that score frames have in common."""

from collections.abc import Callable

import numpy as np

from hybrid.scoring.channel import Evidence, Scoring, Span, best_by_shot, best_times
from hybrid.scoring.snapshot import Snapshot, members

# A frame is kept every three seconds, or less often while nothing changes. Between one that matches and one that does
# not, the change may come at any time, so a span takes only a quarter of that. Chosen, not fitted.
_FRAME_SPACING, _REACH = 3.0, 0.75
_SAME_THING = 0.8  # a frame joins the best one of its shot if it scores this share of it


def candidate_frames(scoring: Scoring) -> np.ndarray | None:
    rows = scoring.few_rows()
    return None if rows is None else scoring.snapshot.frame_rows(rows)


def by_best_frame(
    snapshot: Snapshot,
    values: np.ndarray,
    frames: np.ndarray | None = None,
    lowest: float = 0.0,
    showing: Callable[[slice], np.ndarray] | None = None,
) -> Evidence:
    """Each shot gets the value of its best frame, at that frame's time. `frames`, in order, are those valued.

    `showing` is given the places of one shot's values, and rates those frames from 0 to 1, if the values will not do.
    """
    shots = snapshot.frames.shot if frames is None else snapshot.frames.shot[frames]

    def locate(rows: np.ndarray) -> np.ndarray:
        places = members(shots, rows)
        return best_times(
            rows, shots[places], values[places], snapshot.frames.time[places if frames is None else frames[places]]
        )

    def spans(row: int) -> list[Span]:
        first, stop = _places(shots, row)
        if first == stop:
            return []
        own = slice(*_places(snapshot.frames.shot, row))
        times, rated = snapshot.frames.time[own], np.zeros(own.stop - own.start)
        valued = slice(None) if frames is None else frames[first:stop] - own.start
        rated[valued] = showing(slice(first, stop)) if showing else values[first:stop]
        return [_run_around_the_best(times.tolist(), rated.tolist(), snapshot.start[row], snapshot.end[row])]

    access = "scan" if frames is None else "candidates"
    return Evidence(best_by_shot(snapshot.size, shots, values, lowest), locate=locate, access=access, spans=spans)


def frames_kept(snapshot: Snapshot, kept: np.ndarray) -> Evidence:
    """For a filter of frames."""
    evidence = by_best_frame(snapshot, kept.astype(np.float32))
    evidence.listed = evidence.matches = evidence.score > 0
    return evidence


def _places(shots: np.ndarray, row: int) -> list[int]:
    edges: list[int] = shots.searchsorted(np.array([row, row + 1], shots.dtype)).tolist()
    return edges


def _run_around_the_best(times: list[float], rated: list[float], start: float, end: float) -> Span:
    first = last = best = rated.index(max(rated))
    least = _SAME_THING * rated[best]
    while first and rated[first - 1] >= least:
        first -= 1
    while last + 1 < len(rated) and rated[last + 1] >= least:
        last += 1
    if first:
        start = max(times[first] - _REACH, (times[first - 1] + times[first]) / 2)
    if last + 1 < len(rated):
        unchanged_until = max(times[last], times[last + 1] - _FRAME_SPACING)
        end = min(unchanged_until + _REACH, (unchanged_until + times[last + 1]) / 2)
    return Span(float(start), float(end), times[best])
