"""Descriptors of frames and their regions, as the papers' detectors take them."""

from collections.abc import Sequence

import numpy as np

from hybrid.concepts.detector import Examples
from hybrid.modalities.descriptors.spaces import points
from hybrid.modalities.descriptors.tables import looks, regions
from hybrid.scoring.frames import FrameTable
lazy from hybrid.modalities.descriptors.measures import describe
lazy from hybrid.modalities.descriptors.regions import cropped


def training_points(
    frames: FrameTable, examples: Examples, names: Sequence[str], regional: bool
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Which example each point is from, and the points of each descriptor.

    With regions, a positive is its drawn box, and a negative is absent from the frame and every region.
    """
    owners, found = np.arange(len(examples.rows)), {name: looks(frames, name)[examples.rows] for name in names}
    if not regional:
        return owners, found

    for at, box in enumerate(examples.boxes):
        if box:
            described = describe(cropped(frames.picture(int(examples.rows[at])), box))
            for name in names:
                found[name][at] = points(name, described)
    absent = np.flatnonzero(~examples.present)
    region_owners, of_regions = regions(frames, examples.rows[absent])
    return np.append(owners, absent[region_owners]), {
        name: np.concatenate([found[name], points(name, of_regions)]) for name in names
    }


def testing_points(
    frames: FrameTable, rows: np.ndarray, names: Sequence[str], regional: bool
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Which of `rows` each point is from, and the points: the frame, then its dominant regions."""
    nobody = np.zeros(len(rows), bool)
    return training_points(frames, Examples(rows, nobody, nobody, rows, [None] * len(rows)), names, regional)


def merge_regions(owners: np.ndarray, confidences: np.ndarray, count: int, rule: str) -> np.ndarray:
    """Smith et al. (2001, 2.4.3): absent from a frame is absent from every region; or the best region decides."""
    absent = np.ones(count)
    (np.multiply if rule == "product" else np.minimum).at(absent, owners, 1 - confidences)
    return 1 - absent
