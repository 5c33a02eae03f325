"""How the whole picture moved between two tiny frames."""

import cv2
import numpy as np

from hybrid.media.frames import TINY

# Set by hand, not by a script. benchmarks/camera.py measures the outcome.
_POINTS = np.stack(np.meshgrid(np.linspace(4, TINY[0] - 5, 9), np.linspace(4, TINY[1] - 5, 5)), -1)
_POINTS = _POINTS.reshape(-1, 2).astype(np.float32)
_LEAST_TEXTURE = 2e-3
_LEAST_POINTS = 6
_STILL, _SHARE_STILL = 0.05, 0.4  # pixels, and a share of the points that is more than a caption takes


def whole_motion(before: np.ndarray, after: np.ndarray) -> np.ndarray | None:
    """The shift, turn and zoom that most of the picture agrees on, as a 2 x 3 matrix. None if too little does."""
    first, second = (cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) for frame in (before, after))
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        first, second, _POINTS, np.empty(0), winSize=(7, 7), maxLevel=2, minEigThreshold=_LEAST_TEXTURE
    )
    followed = found.ravel() > 0
    if followed.sum() < _LEAST_POINTS:
        return None
    # Things that move in front of a fixed camera may well outnumber the background, but cannot hold it still.
    if (np.abs(moved - _POINTS)[followed].max(1) < _STILL).mean() >= _SHARE_STILL:
        return np.eye(2, 3)
    matrix, _ = cv2.estimateAffinePartial2D(_POINTS[followed], moved[followed], method=cv2.LMEDS, maxIters=50)
    return None if matrix is None or not np.isfinite(matrix).all() else np.asarray(matrix)
