"""Labels: a concept's presence in a stretch of a file's content."""

import dataclasses
from pathlib import Path

import numpy as np

from hybrid.base.records import Box
from hybrid.base.times import clock
from hybrid.concepts.detector import Examples
from hybrid.formats.tables import Row, csv_text, read_table
from hybrid.lexicon.concepts import concept_name
from hybrid.scoring.snapshot import Snapshot
from hybrid.store.catalogue import FILE_COLUMN
from hybrid.store.database import Database
from hybrid.store.files import digests_and_durations, read_files
from hybrid.store.labels import Label, delete_labels, read_labels, write_labels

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
_PAST_THE_END = 1.0  # seconds, for a time that was rounded up
_MOST_ASSUMED = 1500


def without_stretch(label: Label, start: float, end: float) -> list[Label]:
    """What is left of a label once a stretch is taken out of it."""
    sides = ((label.start, min(label.end, start)), (max(label.start, end), label.end))
    return [dataclasses.replace(label, start=first, end=last) for first, last in sides if last - first > 1e-3]


def relabel(snapshot: Snapshot, concept: str, row: int, new: Label | None) -> None:
    """Take a shot out of every label of `concept` that covers it, and give it `new`."""
    start, end = float(snapshot.start[row]), float(snapshot.end[row])
    labels = read_labels(snapshot.database, concept, int(snapshot.file[row]))
    covering = [one for one in labels if start <= one.start <= one.end <= end or row in labelled_rows(snapshot, one)]
    rests = (rest for one in covering for rest in without_stretch(one, start, end))
    # A sliver that covers no keyframe would claim a neighbour that the whole did not.
    kept = [
        rest
        for rest in rests
        if any(rest.start <= snapshot.keyframe[at] <= rest.end for at in labelled_rows(snapshot, rest))
    ]
    delete_labels(snapshot.database, covering)
    write_labels(snapshot.database, [*kept, *filter(None, [new])])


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
    digests = {file: digest for digest, file, _ in digests_and_durations(database)}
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
    known = digests_and_durations(snapshot.database)
    by_digest, durations = {digest: file for digest, file, _ in known}, {file: length for _, file, length in known}
    labels = []
    for row in read_table(path, _COLUMNS, ["concept"]):
        if not row["concept"]:
            raise row.mistake("the concept is empty")
        if (present := _TRUTHS.get(row["present"].lower())) is None:
            raise row.mistake(f"present is {row['present']!r}; write yes or no")
        origin = row["origin"].lower() if row["origin"].lower() in ORIGINS else "imported"
        labels.append(
            Label(
                concept_name(row["concept"]), *_place(snapshot, row, by_digest, durations), present, origin, _box(row)
            )
        )
    return labels


def _place(
    snapshot: Snapshot, row: Row, by_digest: dict[str, int], durations: dict[int, float]
) -> tuple[int, float, float]:
    if row["shot"] and not row["start"]:
        if (shot := snapshot.row_of(row["shot"])) is None:
            raise row.mistake(f"there is no shot {row['shot']} in this library")
        return int(snapshot.file[shot]), float(snapshot.start[shot]), float(snapshot.end[shot])
    file = by_digest.get(row["digest"]) or getattr(snapshot.finder.find(row["file"], row.place), "id", None)
    if file is None:
        raise row.mistake(f"no indexed file is called {row['file']!r}")
    if not row["start"] and not row["end"]:
        return file, 0.0, durations[file]
    start, end = row.time("start"), row.time("end" if row["end"] else "start")
    if end < start:
        raise row.mistake("it ends before it starts")
    if start > durations[file] + 1e-3 or end > durations[file] + _PAST_THE_END:
        raise row.mistake(f"it reaches past the end of the file, which is at {clock(durations[file])}")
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
