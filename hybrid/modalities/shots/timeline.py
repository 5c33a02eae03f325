"""From boundaries to shots."""

import math
from itertools import pairwise

import numpy as np

from hybrid.base.records import Shot
from hybrid.modalities.shots.detector import Boundary

LONGEST_SHOT = 20.0  # a choice, which the manual states


def shots_of(boundaries: list[Boundary], duration: float, frame_times: np.ndarray | None = None) -> list[Shot]:
    """Shots from 0 to `duration`. Long takes are split evenly, unless a reference named them.

    A keyframe is the one of `frame_times` nearest the shot's middle, or the middle if it has none.
    """
    starts = [boundary for boundary in boundaries if boundary.time < duration or boundary.time == 0]
    if not starts or (starts[0].time > 0 and starts[0].kind != "start"):
        starts.insert(0, Boundary(0.0, "start", 0.0, 0.0))
    times = np.empty(0) if frame_times is None else frame_times
    shots = []
    for boundary, end in zip(starts, [*(boundary.time for boundary in starts[1:]), duration], strict=True):
        parts = 1 if boundary.name else max(math.ceil((end - boundary.time) / LONGEST_SHOT - 0.05), 1)
        edges = np.linspace(boundary.time, end, parts + 1).tolist()
        for part, (first, last) in enumerate(pairwise(edges)):
            inside = times[times.searchsorted(first) : times.searchsorted(last)]
            middle = (first + last) / 2
            keyframe = float(inside[np.abs(inside - middle).argmin()]) if len(inside) else middle
            begins = ("split", first, first) if part else (boundary.kind, boundary.start, boundary.end)
            shots.append(Shot(boundary.name, first, last, keyframe, *begins))
    return shots
