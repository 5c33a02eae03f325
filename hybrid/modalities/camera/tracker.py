"""Measures the camera's steps from tiny frames, as they are decoded."""

import math
from array import array
from typing import Any

import numpy as np

from hybrid.media.frames import TINY
from hybrid.media.pictures import as_seen
from hybrid.modalities.shots.motion import whole_motion
from hybrid.pipeline.modality import Stretch

_SPACING = 0.15  # seconds; a choice. A hand shakes a few times a second.
_CENTRE = np.array([(TINY[0] - 1) / 2, (TINY[1] - 1) / 2, 1])


class Tracker:
    """A step is a start, an end, how many widths the picture moved right and down, and the log of its growth."""

    def __init__(self) -> None:
        self._steps, self._time, self._tiny = array("d"), -math.inf, np.empty(0)

    def wants(self, time: float) -> bool:
        return time >= self._time + _SPACING

    def feed(self, time: float, tiny: np.ndarray, frame: Any) -> None:
        if len(self._tiny) and (matrix := whole_motion(self._tiny, tiny)) is not None:
            across, down = (matrix @ _CENTRE - _CENTRE[:2]) / TINY * (1, frame.height / frame.width)
            growth = math.log(max(math.hypot(*matrix[0, :2]), 1e-3))
            self._steps.extend((self._time, time, *as_seen(across, down, frame), growth))
        self._time, self._tiny = time, tiny

    def stretch(self) -> Stretch:
        """The steps since the last one."""
        steps, self._steps = np.array(self._steps).reshape(-1, 5), array("d")
        return Stretch(None, {"steps": np.round(steps * 2**14) / 2**14})
