"""A library's sounds as a sparse table: windows of a second by classes."""

from functools import cached_property

import numpy as np

from hybrid.modalities.sounds.classifier import SoundClassifier
from hybrid.models.encoders import unit
from hybrid.scoring.channel import best_by_shot
from hybrid.scoring.snapshot import Snapshot, members

SECONDS = 0.975
# These say where something was recorded, or that nothing was, and would make unlike sounds alike.
_SETTINGS = ("Silence", "Inside, ", "Outside, ")
# These hold many sounds each, so they say little about which. Their share was set by hand.
_KINDS = ("Speech", "Music", "Musical instrument", "Animal", "Domestic animals", "Wild animals", "Livestock", "Vehicle")
_SHARE_OF_A_KIND = 0.4


class Earshots:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, columns = snapshot, snapshot.columns
        self.start, self.shot = columns["earshot.start"], columns["earshot.shot"]
        self._window, self._class, self._level = (columns[f"sound.{name}"] for name in ("earshot", "class", "level"))

    @cached_property
    def classes(self) -> list[str]:
        return self._snapshot.models.get(SoundClassifier, self._snapshot.options["sound_model"]).classes

    def chances(self, classes: list[int]) -> np.ndarray:
        """For each window, the chance of the likeliest of these classes."""
        rows = np.flatnonzero(np.isin(self._class, classes))
        return best_by_shot(len(self.start), self._window[rows], self._level[rows] / 255)

    def between(self, file: int, start: float, end: float) -> np.ndarray:
        """The windows whose middles lie in that time, or else the nearest."""
        windows = members(self.shot, np.array(self._snapshot.rows_between(file, start, end)))
        away = np.maximum(start - self.start[windows] - SECONDS / 2, self.start[windows] + SECONDS / 2 - end)
        return np.asarray(windows[away <= max(away.min(initial=np.inf), 0)])

    @cached_property
    def _weights(self) -> np.ndarray:
        """Square roots, as in a picture's model vector, so that faint classes count too."""
        counts = np.array(
            [
                0 if name.startswith(_SETTINGS) else _SHARE_OF_A_KIND if name.partition(",")[0] in _KINDS else 1
                for name in self.classes
            ],
            np.float32,
        )
        return np.asarray(np.sqrt(self._level / np.float32(255)) * counts[self._class])

    def vector(self, windows: np.ndarray) -> np.ndarray:
        rows = members(self._window, windows)
        return unit(np.bincount(self._class[rows], self._weights[rows], len(self.classes)))

    def cosines(self, vector: np.ndarray) -> np.ndarray:
        """The cosine between each window's classes and `vector`."""
        return np.asarray(
            np.bincount(self._window, self._weights * vector[self._class], len(self.start)) / self._lengths
        )

    @cached_property
    def _lengths(self) -> np.ndarray:
        return np.asarray(np.sqrt(np.bincount(self._window, self._weights**2, len(self.start)) + 0.02))


def earshots(snapshot: Snapshot) -> Earshots:
    return snapshot.once("earshots", lambda: Earshots(snapshot))


def likeness_of_sounds(snapshot: Snapshot, examples: list[range]) -> np.ndarray | None:
    """Each shot's mean cosine to the nearest example, or NaN for one with no sound. None if no example has any."""
    heard = earshots(snapshot)
    vectors = (heard.vector(members(heard.shot, np.array(rows))) for rows in examples if len(heard.start))
    if not (cosines := [heard.cosines(vector) for vector in vectors if vector.any()]):
        return None
    counts = np.bincount(heard.shot, minlength=snapshot.size)
    totals = np.max([np.bincount(heard.shot, own, snapshot.size) for own in cosines], 0)
    return np.where(counts > 0, totals / counts.clip(1), np.nan).astype(np.float32)
