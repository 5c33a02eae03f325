"""The descriptors of a table of frames, and of their dominant regions."""

from functools import lru_cache, partial

import numpy as np

from hybrid.modalities.descriptors.spaces import DESCRIPTORS
from hybrid.scoring.frames import FrameTable, joined
from indexes.vectors import VectorTable
lazy from hybrid.modalities.descriptors.measures import describe
lazy from hybrid.modalities.descriptors.regions import WHOLE, cropped, dominant_regions

_FRAMES_REMEMBERED = 8192


def looks(frames: FrameTable, name: str) -> VectorTable:
    return frames.vectors(f"looks.{name}")


def described(frames: FrameTable) -> np.ndarray:
    column = frames.columns["frame.described"]
    return column if len(column) else np.zeros(len(frames), bool)


def regions(frames: FrameTable, rows: np.ndarray) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """For the dominant regions of `rows`: which of them each is in, and its descriptors."""
    regions_of = frames.once("regions", lambda: lru_cache(_FRAMES_REMEMBERED)(partial(_regions_of, frames)))
    found = [regions_of(row) for row in rows.tolist()]
    return np.repeat(np.arange(len(rows)), [len(one["edge"]) for one in found]), joined(found)


def _regions_of(frames: FrameTable, row: int) -> dict[str, np.ndarray]:
    picture = frames.picture(row)
    each = [describe(cropped(picture, box)) for box in dominant_regions(picture) or [WHOLE]]
    return {name: np.stack([region[name] for region in each]) for name in DESCRIPTORS if name != "grid"}
