"""The picture vectors of a table of frames."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from hybrid.models.defaults import default_model
from hybrid.scoring.calibration import USUAL_HUBNESS, USUAL_SPREAD
from hybrid.scoring.frames import LARGE, Arrays, FrameTable
lazy from hybrid.lexicon.directions import bank_directions, everyday_directions
lazy from hybrid.models.encoders import PictureEncoder
lazy from hybrid.models.loaded import LoadedModels

_SAMPLE_ROWS = 4096


def picture_encoder(models: LoadedModels, options: Mapping[str, Any]) -> PictureEncoder:
    return models.get(PictureEncoder, options["picture_model"])


def embeddings(frames: FrameTable) -> Embeddings:
    return frames.once("embeddings", lambda: Embeddings(frames))


class Embeddings:
    """`baseline` is how near each frame is to the shipped concepts at large, and `hubness` to captions too."""

    def __init__(self, frames: FrameTable) -> None:
        self._frames, self.model_name = frames, frames.options["picture_model"]
        self.table, self.baseline = frames.vectors("picture"), frames.columns["frame.baseline"]
        self.hubness = frames.columns["frame.hubness"]

    @property
    def encoder(self) -> PictureEncoder:
        return picture_encoder(self._frames.models, self._frames.options)

    @cached_property
    def everyday(self) -> np.ndarray:
        return everyday_directions(self.encoder)

    @cached_property
    def talk(self) -> np.ndarray:
        return bank_directions(self.encoder, "talk")

    @cached_property
    def text_spread(self) -> float:
        """How much the similarities of two descriptions vary in this model."""
        return float((self.everyday[::7] @ self.everyday[1::7].T).std())

    @cached_property
    def usual(self) -> tuple[float, float]:
        """The frames' mean hubness, and its lead over their mean similarity to everyday descriptions."""
        level = float(self.hubness[self.sample_rows].mean())
        return level, level - float((self.table[self.sample_rows] @ self.everyday.mean(0)).mean())

    @cached_property
    def scale(self) -> tuple[float, float]:
        """A level, and a gain that puts differences of similarity on the scale that the thresholds were fitted on.

        Another model than the default is calibrated on the library's own frames.
        """
        if self.model_name == default_model("siglip"):
            return USUAL_HUBNESS, 1.0
        return self.usual[0], USUAL_SPREAD / self.usual[1]

    @cached_property
    def present(self) -> np.ndarray:
        return self.table.squares > 0 if len(self.table) else np.zeros(len(self._frames), bool)

    @cached_property
    def absent(self) -> np.ndarray:
        """The rows that have no vector."""
        return np.flatnonzero(~self.present)

    @cached_property
    def sample_rows(self) -> np.ndarray:
        frames = self._frames
        usable = self.present if self.present[: frames.epoch].any() else np.ones(len(frames), bool)
        rows = np.flatnonzero((usable & frames.live if len(frames) < LARGE else usable)[: frames.epoch])
        return rows[:: max(len(rows) // _SAMPLE_ROWS, 1)]

    @cached_property
    def centre(self) -> np.ndarray:
        """What all embeddings share. In a tiny library that is mostly the frames themselves, so it is shrunk."""
        total: np.ndarray = self.table[self.sample_rows].sum(0)
        return np.asarray(total / (len(self.sample_rows) + 2))

    @cached_property
    def off_centre(self) -> np.ndarray:
        """Each embedding's distance from the centre."""

        def compute(rows: np.ndarray) -> Arrays:
            return {"distance": np.sqrt(self.table.squared_distances(self.centre[None], rows, exact=True)[:, 0] + 1e-6)}

        return self._frames.derived("centre", self._frames.epoch, compute)["distance"]

    def centred_cosines(self, vectors: np.ndarray, rows: np.ndarray | None, *, exact: bool) -> np.ndarray:
        """Rows by `vectors` of cosines about the centre."""
        queries = vectors - self.centre
        queries /= np.linalg.norm(queries, axis=1, keepdims=True) + 1e-6
        cosines = self.table.products(queries, rows, exact=exact)
        cosines -= queries @ self.centre
        cosines /= (self.off_centre if rows is None else self.off_centre[rows])[:, None]
        return cosines
