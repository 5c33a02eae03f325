"""A picture's dominant regions, found by segmentation (Natsev et al. 2004, section 3.1)."""

import cv2
import numpy as np

from hybrid.base.records import Box

WHOLE: Box = (0.0, 0.0, 1.0, 1.0)
# A choice: regions are coarse, so few pixels do.
_SIDE = 48


def dominant_regions(picture: np.ndarray, most: int = 5) -> list[Box]:
    """Boxes around the largest connected areas of one colour, largest first."""
    small = cv2.medianBlur(cv2.resize(picture, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA), 3)
    pixels = cv2.cvtColor(small, cv2.COLOR_RGB2Lab).reshape(-1, 3) * np.array([0.5, 1, 1], np.float32)
    # Starting from bands of lightness makes the result repeat exactly.
    start = (pixels[:, 0].argsort().argsort() * 4 // len(pixels)).astype(np.int32)[:, None]
    classes = cv2.kmeans(pixels, 4, start, (cv2.TERM_CRITERIA_MAX_ITER, 8, 0), 1, cv2.KMEANS_USE_INITIAL_LABELS)[1]
    areas = [
        area.tolist()
        for kind in range(4)
        for area in cv2.connectedComponentsWithStats((classes == kind).reshape(_SIDE, _SIDE).view(np.uint8))[2][1:]
        if area[4] >= 0.03 * _SIDE**2
    ]
    largest = sorted(areas, key=lambda area: -area[4])[:most]
    return [(x / _SIDE, y / _SIDE, (x + width) / _SIDE, (y + height) / _SIDE) for x, y, width, height, _ in largest]


def cropped(picture: np.ndarray, box: Box) -> np.ndarray:
    height, width = picture.shape[:2]
    left, top = min(int(box[0] * width), width - 1), min(int(box[1] * height), height - 1)
    return picture[top : max(round(box[3] * height), top + 1), left : max(round(box[2] * width), left + 1)]
