"""Labels: a concept's presence in a stretch of a file's content."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hybrid.base.records import Box
from hybrid.concepts.detector import Examples
from hybrid.formats.tables import Row, csv_text, read_table
from hybrid.lexicon.concepts import concept_name
from hybrid.store.catalogue import FILE_COLUMN
from hybrid.store.database import Database
from hybrid.store.files import read_files
from hybrid.scoring.snapshot import Snapshot

ORIGINS = ("given", "confirmed", "imported")
_TRUTHS = dict.fromkeys(
    ("", "1", "1.0", "1,0", "yes", "y", "true", "present", "positive", "+1", "x"), True
) | dict.fromkeys(("0", "0.0", "0,0", "-1", "no", "n", "false", "absent", "negative"), False)
_COLUMNS = {
    "concept": ("keyword", "tag"),
    "file": FILE_COLUMN,
    "shot": ("shot id",),
    "present": ("value", "positive", "relevant", "label"),
    **dict.fromkeys(("start", "end", "origin", "box", "digest"), ()),
}
_MOST_ASSUMED = 1500


@dataclass(frozen=True)
class Label:
    """`origin` says whether a person gave it, confirmed a proposal, or imported it. `box` is on the keyframe."""

    concept: str
    file: int
    start: float
    end: float
    present: bool
    origin: str
    box: Box | None = None


def read_labels(database: Database, concept: str | None = None) -> list[Label]:
    rows = database.rows(
        f"SELECT * FROM labels WHERE {'concept = ?' if concept else '? IS NULL'} ORDER BY rowid", concept
    )
    return [
        Label(name, file, start, end, bool(present), origin, box and tuple(json.loads(box)))
        for name, file, start, end, present, origin, box in rows
    ]


def write_labels(database: Database, labels: list[Label]) -> None:
    rows = (
        (one.concept, one.file, one.start, one.end, one.present, one.origin, one.box and json.dumps(one.box))
        for one in labels
    )
    database.many("INSERT OR REPLACE INTO labels VALUES (?, ?, ?, ?, ?, ?, ?)", rows)


def labelled_rows(snapshot: Snapshot, label: Label) -> list[int]:
    """The shots that a label is about: those whose keyframe it covers, or else the one at its middle."""
    rows = [
        row
        for row in snapshot.rows_between(label.file, label.start, label.end)
        if label.start <= snapshot.keyframe[row] <= label.end
    ]
    middle = (label.start + label.end) / 2
    return rows or list(snapshot.rows_between(label.file, middle, middle))


def examples_of(snapshot: Snapshot, concept: str, usable: np.ndarray, *, closed_world: bool) -> Examples:
    """The keyframes labelled for `concept`, then others that are assumed not to show it.

    In a `closed_world`, as in both papers, those are the shots that were labelled with other concepts
    alone. Otherwise, or if there are too few of them, they are a sample of the library.
    """
    own: dict[int, Label] = {}
    others: set[int] = set()
    for label in read_labels(snapshot.database, None if closed_world else concept):
        for row in labelled_rows(snapshot, label):
            if (key := int(snapshot.key[row])) >= 0 and usable[key]:
                if label.concept == concept:
                    own[key] = label
                elif label.present:
                    others.add(key)
    rest = sorted(others - own.keys())
    if len(rest) + sum(not label.present for label in own.values()) < 20:
        keys = snapshot.key[snapshot.live & (snapshot.key >= 0)]
        keys = keys[usable[keys]]
        rest = sorted({*rest, *keys[:: max(len(keys) // 200, 1)].tolist()} - own.keys())
    rest = rest[:: len(rest) // _MOST_ASSUMED + 1]
    rows = np.array([*own, *rest], int)
    present = np.array([label.present for label in own.values()] + [False] * len(rest), bool)
    boxes = [label.box if label.present else None for label in own.values()] + [None] * len(rest)
    return Examples(rows, present, np.arange(len(rows)) >= len(own), snapshot.frames.file[rows], boxes)


def labels_as_csv(database: Database, labels: list[Label]) -> str:
    paths = {file.id: file.path for file in read_files(database)}
    digests = dict(database.rows("SELECT id, digest FROM files"))
    rows = (
        (
            one.concept,
            paths.get(one.file, ""),
            f"{one.start:.6f}",
            f"{one.end:.6f}",
            "yes" if one.present else "no",
            one.origin,
            " ".join(map(str, one.box or ())),
            digests[one.file],
        )
        for one in labels
    )
    return csv_text(("concept", "file", "start", "end", "present", "origin", "box", "digest"), rows)


def labels_from_table(snapshot: Snapshot, path: Path) -> list[Label]:
    """Each row names a shot, or a file and perhaps a time range. One bad row stops the whole import."""
    by_digest = {
        digest: file for file, digest in snapshot.database.rows("SELECT id, digest FROM files WHERE revision > 0")
    }
    labels = []
    for row in read_table(path, _COLUMNS, ["concept"]):
        if not row["concept"]:
            raise row.mistake("the concept is empty")
        if (present := _TRUTHS.get(row["present"].lower())) is None:
            raise row.mistake(f"present is {row['present']!r}; write yes or no")
        origin = row["origin"].lower() if row["origin"].lower() in ORIGINS else "imported"
        labels.append(
            Label(concept_name(row["concept"]), *_place(snapshot, row, by_digest), present, origin, _box(row))
        )
    return labels


def _place(snapshot: Snapshot, row: Row, by_digest: dict[str, int]) -> tuple[int, float, float]:
    if row["shot"] and not row["start"]:
        if (shot := snapshot.row_of(row["shot"])) is None:
            raise row.mistake(f"there is no shot {row['shot']} in this library")
        return int(snapshot.file[shot]), float(snapshot.start[shot]), float(snapshot.end[shot])
    file = by_digest.get(row["digest"]) or getattr(snapshot.finder.find(row["file"], row.place), "id", None)
    if file is None:
        raise row.mistake(f"no indexed file is called {row['file']!r}")
    if not row["start"] and not row["end"]:
        return file, 0.0, snapshot.info(file).info.duration
    start, end = row.time("start"), row.time("end" if row["end"] else "start")
    if end < start:
        raise row.mistake("it ends before it starts")
    # Times that a table has rounded are taken back to the shot edges that they came from.
    rows = snapshot.rows_between(file, start, end)
    edges = [float(snapshot.start[rows[0]]), float(snapshot.end[rows[-1]])] if rows else [start, end]
    return (file, edges[0], edges[1]) if np.allclose(edges, [start, end], atol=1e-3, rtol=0) else (file, start, end)


def _box(row: Row) -> Box | None:
    if not row["box"]:
        return None
    try:
        left, top, right, bottom = map(float, row["box"].split())
        if 0 <= left < right <= 1 and 0 <= top < bottom <= 1:
            return left, top, right, bottom
    except ValueError:
        pass
    raise row.mistake("a box is left, top, right and bottom, from 0 to 1, with spaces between")
