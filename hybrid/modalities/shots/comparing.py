"""What two tiny frames that are seconds apart say about the time between them."""

import cv2
import numpy as np

from hybrid.media.frames import TINY
from hybrid.modalities.shots.motion import whole_motion
from hybrid.modalities.shots.signals import Signals

# Set on the benchmarks' footage. There, frames a second apart with a cut between them have a novelty of 0.41 or more,
# and a frame that counts as a repeat has a vector within a cosine of 0.94 of the earlier one's.
_SAME_TAKE_NOVELTY, _SAME_TAKE_PALETTE = 0.39, 0.15
_UNCHANGED, _ROOM_LEFT = 10, 0.55  # levels of 255, and a share of the picture
_REPEAT = 0.2  # novelty and palette together
_PLAIN_CHANGE, _MOST_CHANGED = 45, 0.005  # levels of 255, and the share of the picture: a small thing that arrives
_LONGEST_PAN = TINY[0] / 4
_DRIFT = 3.0  # levels


def is_same_take(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether movement, of things or of the camera, explains what differs."""
    if _are_close(first, second):
        return True
    matrix, centre = whole_motion(first, second), np.array([TINY[0] / 2, TINY[1] / 2, 1])
    if matrix is None or not 0.8 < np.hypot(*matrix[0, :2]) < 1.25:
        return False
    if np.abs(matrix @ centre - centre[:2]).max() > _LONGEST_PAN:
        return False
    # What has come into view is taken as it is.
    return _are_close(cv2.warpAffine(first, matrix, TINY, second.copy(), borderMode=cv2.BORDER_TRANSPARENT), second)


def _are_close(first: np.ndarray, second: np.ndarray) -> bool:
    if cv2.norm(first, second, cv2.NORM_INF) <= _DRIFT:
        return True
    pair = Signals(np.stack([first, second]))
    if pair.palette_distance(0, 1) < _SAME_TAKE_PALETTE:
        return pair.novelty(0, 1) < _SAME_TAKE_NOVELTY
    # Someone who walks in brings other colours, but leaves most of the room as it was.
    changes = cv2.blur(cv2.absdiff(first, second), (3, 3)).max(-1)
    return bool((changes <= _UNCHANGED).mean() > _ROOM_LEFT and pair.novelty(0, 1) < _SAME_TAKE_NOVELTY)


def is_repeat(earlier: np.ndarray, later: np.ndarray) -> bool:
    """Whether the later one shows nothing new."""
    if (cv2.absdiff(earlier, later).max(-1) > _PLAIN_CHANGE).mean() > _MOST_CHANGED:
        return False
    pair = Signals(np.stack([earlier, later]))
    return pair.palette_distance(0, 1) + pair.novelty(0, 1) < _REPEAT


def is_part_of(small: tuple[np.ndarray, np.ndarray], large: tuple[np.ndarray, np.ndarray]) -> bool:
    """Whether one change goes some of the way of another, as the first or last frames of a dissolve do."""
    step, way = ((pair[1].astype(np.float32) - pair[0]).ravel() for pair in (small, large))
    return bool(step @ way > _DRIFT * np.sqrt(len(way) * (way @ way)))
