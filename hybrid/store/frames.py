"""The kept frames of a library, or of an example, as arrays."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

import numpy as np
lazy import cv2

from hybrid.base.cache import fingerprint
from hybrid.base.records import FrameBlock, Record
from hybrid.lexicon.directions import usual_similarity
from hybrid.modalities.descriptors.spaces import DESCRIPTORS, points
from indexes.vectors import Source, VectorTable, encode
lazy from hybrid.kit import Kit
lazy from hybrid.modalities.descriptors.measures import describe
lazy from hybrid.modalities.descriptors.regions import WHOLE, cropped, dominant_regions

Arrays = Mapping[str, np.ndarray]
CONTEXT_SECONDS = 7.5
LARGE = 20_000  # frames from which derived arrays are worth keeping on disk
ROWS_AT_ONCE = 4096


def frame_columns(record: Record, file: int, kit: Kit) -> dict[str, np.ndarray]:
    """A record's frames as columns, but for their looks. Rows are numbered from the file's own start."""
    if record.frame_times is None:
        return {}
    times, starts = record.frame_times, np.array([shot.start for shot in record.shots or ()])
    columns = {
        "frame.file": np.full(len(times), file, np.int32),
        "frame.time": times,
        "frame.shot": (starts.searchsorted(times, "right") - 1).astype(np.int32),
        "frame.from": times.searchsorted(times - CONTEXT_SECONDS).astype(np.int32),
        "frame.until": times.searchsorted(times + CONTEXT_SECONDS, "right").astype(np.int32),
        "frame.usual": np.zeros(len(times), np.float32),
    }
    if record.embeddings is not None:
        columns |= joined(
            {**encode("picture", some), "frame.usual": usual_similarity(kit.pictures, some)}
            for some in np.array_split(record.embeddings, len(times) // 1024 + 1)
        )
    return columns


def looks_columns(block: FrameBlock) -> dict[str, np.ndarray]:
    encoded = (encode(f"looks.{name}", points(name, block.descriptors)) for name in DESCRIPTORS)
    return {name: values for columns in encoded for name, values in columns.items()}


class Loose(dict[str, np.ndarray]):
    """Columns in memory."""

    def __missing__(self, name: str) -> np.ndarray:
        return np.empty(0, np.int32)


def joined(blocks: Iterable[Arrays]) -> Loose:
    """The rows of each block, one after another."""
    blocks = list(blocks) or [{}]
    return Loose({name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]})


class FrameTable:
    """`pictures` is empty if no frame has an embedding; otherwise a frame without one has zeros."""

    def __init__(self, columns: Source, kit: Kit, thumbnail: Callable[[int], bytes]) -> None:
        self.columns, self.kit, self._thumbnail = columns, kit, thumbnail
        self.file, self.time, self.shot, self.usual = (
            columns[f"frame.{name}"] for name in ("file", "time", "shot", "usual")
        )
        self.pictures = VectorTable(columns, "picture")
        self.live = np.ones(len(self), bool)
        self._derived: dict[str, tuple[str, Arrays]] = {}

    @classmethod
    def of_record(cls, record: Record, kit: Kit) -> FrameTable:
        columns = joined(map(looks_columns, record.blocks))
        columns |= frame_columns(record, 0, kit)
        return cls(columns, kit, [image for block in record.blocks for image in block.thumbnails].__getitem__)

    def __len__(self) -> int:
        return len(self.time)

    def looks(self, name: str) -> VectorTable:
        return VectorTable(self.columns, f"looks.{name}")

    @cached_property
    def embedded(self) -> np.ndarray:
        return self.pictures.squares > 0 if len(self.pictures) else np.zeros(len(self), bool)

    @cached_property
    def epoch(self) -> int:
        """How many rows say what is usual. In a large library that changes only as it doubles."""
        return len(self) if len(self) < LARGE else LARGE << (len(self) // LARGE).bit_length() - 1

    @cached_property
    def sample_rows(self) -> np.ndarray:
        usable = self.embedded if self.embedded[: self.epoch].any() else np.ones(len(self), bool)
        rows = np.flatnonzero((usable & self.live if len(self) < LARGE else usable)[: self.epoch])
        return rows[:: max(len(rows) // 4096, 1)]

    @cached_property
    def centre(self) -> np.ndarray:
        """What all embeddings share. In a tiny library that is mostly the frames themselves, so it is shrunk."""
        total: np.ndarray = self.pictures[self.sample_rows].sum(0)
        return np.asarray(total / (len(self.sample_rows) + 2))

    @cached_property
    def off_centre(self) -> np.ndarray:
        """Each embedding's distance from the centre."""

        def compute(rows: np.ndarray) -> Arrays:
            return {
                "distance": np.sqrt(self.pictures.squared_distances(self.centre[None], rows, exact=True)[:, 0] + 1e-6)
            }

        return self.derived("centre", self.epoch, compute)["distance"]

    def centred_cosines(self, vectors: np.ndarray, rows: np.ndarray | None, *, exact: bool) -> np.ndarray:
        """Rows by `vectors` of cosines about the centre."""
        queries = vectors - self.centre
        queries /= np.linalg.norm(queries, axis=1, keepdims=True) + 1e-6
        cosines = self.pictures.products(queries, rows, exact=exact)
        cosines -= queries @ self.centre
        cosines /= (self.off_centre if rows is None else self.off_centre[rows])[:, None]
        return cosines

    def picture(self, row: int) -> np.ndarray:
        decoded = cv2.imdecode(np.frombuffer(self._thumbnail(row), np.uint8), cv2.IMREAD_COLOR_RGB)
        return np.zeros((8, 8, 3), np.uint8) if decoded is None else decoded

    def derived(
        self, name: str, recipe: object, compute: Callable[[np.ndarray], Arrays], *, costly: bool = False
    ) -> Arrays:
        """Arrays with a row for each frame, computed once for each `recipe`."""
        key = fingerprint(recipe)
        if name not in self._derived or self._derived[name][0] != key:
            self._derived[name] = (key, self._compute(name, key, compute, costly))
        return self._derived[name][1]

    def _compute(self, name: str, key: str, compute: Callable[[np.ndarray], Arrays], costly: bool) -> Arrays:
        firsts = range(0, len(self), ROWS_AT_ONCE)
        return joined(compute(np.arange(first, min(first + ROWS_AT_ONCE, len(self)))) for first in firsts)

    def regions(self, rows: np.ndarray) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """For the dominant regions of `rows`: which of them each is in, and its descriptors."""
        found = [self._regions_of(row) for row in rows.tolist()]
        owners = np.repeat(np.arange(len(rows)), [len(regions["edge"]) for regions in found])
        return owners, joined(found)

    def _regions_of(self, row: int) -> dict[str, np.ndarray]:
        picture = self.picture(row)
        described = [describe(cropped(picture, box)) for box in dominant_regions(picture) or [WHOLE]]
        return {name: np.stack([region[name] for region in described]) for name in DESCRIPTORS if name != "grid"}
