"""`Library.people`: the groups of faces, and naming, merging and splitting them."""

import io
import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
lazy from PIL import Image

from hybrid.api.snapshots import Snapshots
from hybrid.base.errors import UsageError
from hybrid.base.records import Box
from hybrid.language.names import checked_name
from hybrid.modalities.faces.people import NAMELESS, Identities, identities
from hybrid.scoring.examples import example_frames
from hybrid.scoring.snapshot import Snapshot
from hybrid.search.gaps import require_switched_on
from hybrid.store.names import Naming, change_names
from hybrid.store.parts import read_still
from hybrid.syntax.examples import parse_example
from hybrid.syntax.tree import Example, Term

_ROOM = 0.35  # around a face in its picture, as a share of its size


class Face(NamedTuple):
    """One face in one frame. `pick` is its place from the left there, from 1."""

    shot: str
    file: int
    time: float
    box: Box
    pick: int


class Person(NamedTuple):
    """A group of faces. `name` is empty until someone gives it one, and `face` is its largest."""

    name: str
    faces: int
    files: int
    face: Face


class People:
    def __init__(self, snapshots: Snapshots) -> None:
        self._snapshots = snapshots

    def _known(self) -> tuple[Snapshot, Identities]:
        with self._snapshots.working() as runner:
            require_switched_on(runner.snapshot, "faces")
            return runner.snapshot, identities(runner.snapshot)

    def all(self) -> list[Person]:
        """The named ones first, then the larger groups."""
        snapshot, known = self._known()
        rows, people = np.lexsort((-known.faces.height, known.person)), []
        rows = rows[known.person[rows] >= 0]
        for own in np.split(rows, np.flatnonzero(np.diff(known.person[rows])) + 1) if len(rows) else ():
            name = known.names.get(int(known.person[own[0]]), NAMELESS)
            files = len({*snapshot.frames.file[known.faces.frame[own]].tolist()})
            people.append(
                Person("" if name.startswith(NAMELESS) else name, len(own), files, _face(snapshot, known, own[0]))
            )
        return sorted(people, key=lambda one: (not one.name, -one.faces, one.name))

    def faces_in(self, example: str) -> list[Face]:
        """Those of a shot, a photograph or a time in the library, from the left, as `face[pick=N]:` counts them."""
        snapshot, known = self._known()
        [(frames, rows)] = example_frames(snapshot, Term("face", (parse_example(example),)), ("faces",))
        if frames is not snapshot.frames:
            raise UsageError(f"{example} is not in this library; `hybrid index` adds it.")
        return [_face(snapshot, known, row) for row in known.faces.shown_in(rows)]

    def term_for(self, face: Face) -> Term:
        """The term that finds this face's person."""
        snapshot, _ = self._known()
        shown = self.faces_in(face.shot)
        example = Example(face.shot) if face in shown else Example(snapshot.info(face.file).path, face.time, face.time)
        return Term("face", (example,), () if shown == [face] else (("pick", str(face.pick)),))

    def faces_of(self, face: Face) -> list[Face]:
        """All in the same group as this one."""
        snapshot, known = self._known()
        return [_face(snapshot, known, row) for row in _group(known, [face])]

    def name(self, face: Face, name: str) -> None:
        """Name a face's whole group. One that has the name already is merged with it, and "" takes a name away."""
        snapshot, known = self._known()
        _write(snapshot, known, _group(known, [face]), _stored_name(known, name))

    def merge(self, *faces: Face) -> None:
        """Make their groups one. It keeps the first name that they have."""
        snapshot, known = self._known()
        names = (known.names.get(int(known.person[_row(known, face)]), NAMELESS) for face in faces)
        name = next((name for name in names if not name.startswith(NAMELESS)), "")
        _write(snapshot, known, _group(known, faces), _stored_name(known, name))

    def split(self, faces: Sequence[Face], name: str = "") -> None:
        """Take some faces out of their groups, into one of their own or into the one that has this name."""
        snapshot, known = self._known()
        taken = np.array([_row(known, face) for face in faces], np.int64)
        with snapshot.database.transaction():
            # The rest are named too, or they would follow those that they look like.
            for person in np.unique(known.person[taken]).tolist():
                rest = np.setdiff1d(np.flatnonzero(known.person == person), taken)
                _write(snapshot, known, rest, known.names.get(person) or _stored_name(known, ""))
            _write(snapshot, known, taken, _stored_name(known, name))

    def picture(self, face: Face) -> Image.Image | None:
        """Cut from its frame's thumbnail."""
        if not (data := read_still(self._snapshots.current().database, face.file, "thumbnails", face.time)):
            return None
        image = Image.open(io.BytesIO(data), formats=["WEBP"]).convert("RGB")
        left, top, right, bottom = np.array(face.box) * np.tile(image.size, 2)
        across, down, half = (left + right) / 2, (top + bottom) / 2, (0.5 + _ROOM) * (bottom - top)
        corners = np.array([across - half, down - half, across + half, down + half]).clip(0, np.tile(image.size, 2))
        return image.resize(
            (round(160 * (corners[2] - corners[0]) / (corners[3] - corners[1])) or 1, 160), box=tuple(corners)
        )


def _face(snapshot: Snapshot, known: Identities, row: int) -> Face:
    faces, frames = known.faces, snapshot.frames
    frame = faces.frame[row]
    pick = int(faces.is_clear[faces.frame.searchsorted(frame) : row + 1].sum())
    left, top, right, bottom = faces.box[row].tolist()
    shot = snapshot.shot_id(int(frames.shot[frame]))
    return Face(shot, int(frames.file[frame]), float(frames.time[frame]), (left, top, right, bottom), pick)


def _row(known: Identities, face: Face) -> int:
    if (row := known.row_at(Naming(face.file, face.time, face.time, " ".join(map(str, face.box)), ""))) is None:
        raise UsageError("That face is no longer in the library.")
    return row


def _group(known: Identities, faces: Iterable[Face]) -> np.ndarray:
    return np.flatnonzero(np.isin(known.person, [known.person[_row(known, face)] for face in faces]))


def _stored_name(known: Identities, name: str) -> str:
    """The name as another group already spells it, if one does. An empty name becomes a unique placeholder."""
    if not name.strip():
        return NAMELESS + os.urandom(6).hex()
    name = checked_name(name)
    return next((old for old in known.names.values() if old.casefold() == name.casefold()), name)


def _write(snapshot: Snapshot, known: Identities, rows: np.ndarray, name: str) -> None:
    chosen = set(rows.tolist())
    old = [naming for row, naming in known.namings if row in chosen]
    change_names(snapshot.database, "faces", old, [known.naming(row, name) for row in sorted(chosen)])
