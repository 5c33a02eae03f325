"""Overlapping runs of words: the unit documents of Smith et al. (2001, section 2.5)."""

import numpy as np


def windows(count: int, size: int, overlap: float) -> np.ndarray:
    """Rows of first and one past last, over `count` words. The last window reaches the end."""
    stride = max(round(size * (1 - overlap)), 1)
    starts = np.arange(0, max(count - size, 0) + stride if count else 0, stride)
    return np.stack([starts, np.minimum(starts + size, count)], axis=1)
