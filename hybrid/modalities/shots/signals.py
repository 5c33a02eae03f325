"""Measures of how tiny frames differ, for any pairs in a run of them."""

from functools import cached_property

import cv2
import numpy as np

from hybrid.media.frames import TINY

WIDTH, HEIGHT = TINY
# Set by hand, not by a script. benchmarks/shots.py measures the outcome.
_REACH = 4
_BLOCK = (6, 8)
_BLANK_CONTRAST = 3.0


class FrameProducts:
    """Inner products of all frames, from which any distance or mixture is a look-up."""

    def __init__(self, vectors: np.ndarray) -> None:
        self._products = vectors @ vectors.T / vectors.shape[1]
        self.energy: np.ndarray = self._products.diagonal()

    def distance(self, a: np.ndarray | int, b: np.ndarray | int) -> np.ndarray:
        squared: np.ndarray = self.energy[a] + self.energy[b] - 2 * self._products[a, b]
        return np.asarray(np.sqrt(np.maximum(squared, 1e-6)))

    def correlation(self, a: np.ndarray | int, b: np.ndarray | int) -> np.ndarray:
        ratio: np.ndarray = self._products[a, b] / np.sqrt((self.energy[a] + 1) * (self.energy[b] + 1))
        return ratio

    def mixture(self, a: np.ndarray | int, between: np.ndarray, b: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
        """How far `between` lies along the way from `a` to `b`, and how far off it, as shares of it."""
        span, near, far = self.distance(a, b) ** 2, self.distance(a, between) ** 2, self.distance(between, b) ** 2
        along = (span + near - far) / (2 * span)
        return along, np.sqrt(np.maximum(near / span - along**2, 0))

    def dip(self, a: np.ndarray, middle: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Energy lost at `middle`: 1 if it is the mean of `a` and `b`, near 0 if things only moved."""
        lost: np.ndarray = (self.energy[a] + self.energy[b]) / 2 - self.energy[middle]
        return np.asarray(4 * lost / (self.distance(a, b) ** 2 + 1))


class Signals:
    def __init__(self, frames: np.ndarray) -> None:
        self.frames = frames
        self.count = len(frames)
        strip = frames.reshape(-1, WIDTH, 3)
        half = cv2.resize(strip, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        self._half = half.reshape(self.count, -1).astype(np.float32)
        grey = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY).reshape(self.count, HEIGHT, WIDTH)
        self._grey = grey.astype(np.int16)
        self.brightness, self.contrast = np.array([cv2.meanStdDev(frame) for frame in grey]).reshape(-1, 2).T
        self._novelty: dict[tuple[int, int], float] = {}

    @cached_property
    def colour(self) -> FrameProducts:
        return FrameProducts(self._half - self._half[self.count // 2])

    @cached_property
    def detail(self) -> FrameProducts:
        """Edges alone: they survive a change of light, and a mixture of two pictures has fewer."""
        grey = self._grey
        across = np.diff(grey[:, 0::2, 0::2] + grey[:, 1::2, 0::2], axis=2)
        down = np.diff(grey[:, 0::2, 0::2] + grey[:, 0::2, 1::2], axis=1)
        edges = np.concatenate([part.reshape(self.count, -1) for part in (across, down)], 1, dtype=np.float32)
        return FrameProducts(edges / 2)

    def palette_distance(self, a: int, b: int) -> float:
        """The Hellinger distance between two frames' colour histograms."""
        first, second = (cv2.calcHist([self.frames[n]], [0, 1, 2], None, [8] * 3, [0, 256] * 3) for n in (a, b))
        return float(cv2.compareHist(first, second, cv2.HISTCMP_BHATTACHARYYA))

    def novelty(self, a: int, b: int) -> float:
        """The share of the picture's detail that no small movement or change of light explains."""
        if (a, b) not in self._novelty:
            first, second = (_standardised(self._grey[n]) for n in (a, b))
            padded = cv2.copyMakeBorder(first, _REACH, _REACH, _REACH, _REACH, cv2.BORDER_REPLICATE)
            moved = np.lib.stride_tricks.sliding_window_view(padded, (HEIGHT, WIDTH)).reshape(-1, HEIGHT, WIDTH)
            residue = np.abs(np.subtract(moved, second, moved), moved).reshape(-1, WIDTH)
            size = (WIDTH // _BLOCK[1], len(residue) // _BLOCK[0])
            blocks = cv2.resize(residue, size, interpolation=cv2.INTER_AREA).reshape(len(moved), -1)
            self._novelty[a, b] = float(
                2 * blocks.min(0).mean() / (np.abs(first).mean() + np.abs(second).mean() + 0.02)
            )
        return self._novelty[a, b]


def _standardised(frame: np.ndarray) -> np.ndarray:
    grey = cv2.GaussianBlur(frame.astype(np.float32), (0, 0), 0.8)
    local: np.ndarray = (grey - cv2.blur(grey, (15, 15))) / (cv2.meanStdDev(grey)[1].item() + 3)
    return local


def is_blank(frame: np.ndarray) -> bool:
    return bool(cv2.meanStdDev(frame)[1].max() < _BLANK_CONTRAST)
