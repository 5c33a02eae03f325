"""A library's faces, sorted into people: by their likeness, and by the names that were given to some."""

from functools import cached_property

import numpy as np

from hybrid.base.cache import fingerprint
from hybrid.scoring.frames import FrameTable
from hybrid.scoring.snapshot import Snapshot, members
from hybrid.store.names import Naming, read_names
from indexes.grouping import grouped

# A choice: well above the 0.363 that SFace's authors give for one pair, since to mix two people is the worse mistake.
SAME_PERSON = 0.42
NAMELESS = "?"  # begins the name of a group that was split or merged but not named
_SAME_PLACE = 0.3  # the overlap of two boxes
_AT_ONCE = 8192


class FaceTable:
    def __init__(self, frames: FrameTable) -> None:
        self.frame, self.box, self.vectors = (frames.columns[f"face.{name}"] for name in ("frame", "box", "vector"))
        self.box = self.box.reshape(-1, 4)
        self.height = self.box[:, 3] - self.box[:, 1]

    @cached_property
    def is_clear(self) -> np.ndarray:
        """Those that are large enough to have a vector."""
        return np.asarray(self.vectors.any(1)) if len(self.frame) else np.zeros(0, bool)

    def cosines(self, vectors: np.ndarray) -> np.ndarray:
        """For each face, its cosine to the nearest of `vectors`."""
        blocks = (self.vectors[first : first + _AT_ONCE] for first in range(0, len(self.frame), _AT_ONCE))
        return np.concatenate([[], *((block.astype(np.float32) @ vectors.T).max(1) for block in blocks)])

    def shown_in(self, frames: np.ndarray) -> np.ndarray:
        """The clear faces of whichever of some frames has most, from left to right."""
        rows = members(self.frame, frames)
        rows = rows[self.is_clear[rows]]
        own, which = np.unique(self.frame[rows], return_inverse=True)
        merits = np.bincount(which, 1 + self.height[rows] / 100)
        return np.asarray(rows[which == merits.argmax()] if len(own) else rows)


def face_table(frames: FrameTable) -> FaceTable:
    return frames.once("faces", lambda: FaceTable(frames))


class Identities:
    """`person` numbers each face's group, and is -1 for a face in none. `names` has the named groups' names."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self.faces = snapshot, face_table(snapshot.frames)
        self.namings = [(self.row_at(one), one) for one in read_names(snapshot.database, "faces")]
        named = {row: one.name for row, one in self.namings if row is not None}
        alike = self._alike()
        first = int(alike.max(initial=-1)) + 1
        numbers = {name: first + at for at, name in enumerate(dict.fromkeys(named.values()))}
        self.names, self.person = {number: name for name, number in numbers.items()}, alike.copy()
        rows = np.array(list(named), np.int64)
        self.person[rows] = [numbers[name] for name in named.values()]
        # The rest of a group go with its nearest named face.
        for group in np.unique(alike[rows]):
            known, others = rows[alike[rows] == group], np.flatnonzero(self.person == group)
            for some in np.array_split(others, len(others) // 512 + 1):
                cosines = self.faces.vectors[some].astype(np.float32) @ self.faces.vectors[known].astype(np.float32).T
                self.person[some] = self.person[known[cosines.argmax(1)]]

    def _alike(self) -> np.ndarray:
        faces, frames = self.faces, self._snapshot.frames
        usable = faces.is_clear & frames.live[faces.frame]

        def compute(_: np.ndarray) -> dict[str, np.ndarray]:
            groups = np.full(len(usable), -1)
            groups[usable] = grouped(faces.vectors[usable], SAME_PERSON)
            return {"groups": groups}

        if not usable.any():
            return np.full(len(usable), -1)
        key = fingerprint(usable.tobytes(), SAME_PERSON)
        return frames.kept("groups of faces", key, compute, len(usable), len(usable))["groups"]

    def row_at(self, place: Naming) -> int | None:
        """The face at that place in the nearest frame of the same shot, since indexing again may keep other frames."""
        snapshot, faces = self._snapshot, self.faces
        shots = np.array(snapshot.rows_between(place.file, place.start, place.start))
        rows = members(faces.frame, snapshot.frame_rows(shots))
        box, boxes = np.array(place.where.split(), np.float32), faces.box[rows]
        shared = (np.minimum(boxes[:, 2:], box[2:]) - np.maximum(boxes[:, :2], box[:2])).clip(0).prod(1)
        overlap = shared / ((boxes[:, 2:] - boxes[:, :2]).prod(1) + (box[2:] - box[:2]).prod() - shared + 1e-9)
        away = np.abs(snapshot.frames.time[faces.frame[rows]] - place.start) - overlap / 100
        fitting = (overlap >= _SAME_PLACE) & faces.is_clear[rows]
        return int(rows[fitting][away[fitting].argmin()]) if fitting.any() else None

    def naming(self, row: int, name: str) -> Naming:
        frame, frames = self.faces.frame[row], self._snapshot.frames
        where, time = " ".join(f"{side:.4f}" for side in self.faces.box[row]), float(frames.time[frame])
        return Naming(int(frames.file[frame]), time, time, where, name)


def identities(snapshot: Snapshot) -> Identities:
    return snapshot.once("identities", lambda: Identities(snapshot))
