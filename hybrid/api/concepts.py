"""`Library.concepts`: the lexicon, labels, detectors and themes."""

import os
import re
import zlib
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np

from hybrid.api.snapshots import Snapshots
from hybrid.base.errors import UsageError
from hybrid.base.places import given_path
from hybrid.base.records import Box, Hit
from hybrid.concepts import themes
from hybrid.concepts.confidence import concept_confidence, trained
from hybrid.concepts.detector import METHODS
from hybrid.concepts.labels import labelled_rows, labels_as_csv, labels_from_table, relabel
from hybrid.concepts.space import model_space
from hybrid.concepts.training import train
from hybrid.formats.packing import pack, unpack
from hybrid.lexicon.concepts import KINDS, Concept, Detector, concept_name
from hybrid.media.outputs import new_file
from hybrid.modalities.picture.embeddings import embeddings
from hybrid.store.database import Database
from hybrid.store.files import read_copies
from hybrid.store.labels import Label, label_counts, read_labels, write_labels
from hybrid.store.lexicon import read_lexicon, write_concept
from hybrid.store.parts import read_still
lazy from hybrid.exporting.pictures import draw_map
lazy from hybrid.modalities.descriptors.regions import dominant_regions

_ONE_FRAME = 0.04  # seconds


class Concepts:
    def __init__(self, database: Database, snapshots: Snapshots) -> None:
        self._database, self._snapshots = database, snapshots

    def _media_paths(self) -> list[str]:
        return [copy.path for copy in read_copies(self._database)]

    def all(self) -> list[dict[str, Any]]:
        """Each concept with its place in the hierarchy, its labels and its detector."""
        lexicon = read_lexicon(self._database)
        counts = label_counts(self._database)
        return [
            {
                "name": concept.name,
                "kind": lexicon.kind(concept.name),
                "parent": concept.parent,
                "description": concept.description,
                "detector": concept.detector.facts["method"] if concept.detector else "zero-shot",
                "positives": counts.get(concept.name, (0, 0))[0],
                "negatives": counts.get(concept.name, (0, 0))[1],
                "validity": concept.detector and concept.detector.facts["validity"],
            }
            for concept in lexicon.values()
        ]

    def add(self, name: str, description: str = "", parent: str | None = None) -> str:
        """Add a concept, or describe one anew. It is searchable at once. Returns its name as queries write it."""
        lexicon, name = read_lexicon(self._database), concept_name(name)
        if not re.fullmatch(r"\w[\w-]{0,79}", name) or name in KINDS:
            raise UsageError(
                f"{name!r} cannot be a concept's name: use letters, digits and hyphens, and none of {', '.join(KINDS)}."
            )
        old = lexicon.get(name, Concept(name, name.replace("-", " "), "object"))
        above = parent = old.parent if parent is None else parent if parent in KINDS else lexicon.named(parent).name
        while above in lexicon:
            if above == name:
                raise UsageError(f"{name} cannot be placed under itself.")
            above = lexicon[above].parent
        write_concept(self._database, Concept(name, description or old.description, parent, old.detector))
        return name

    def remove(self, name: str) -> None:
        """Take a concept out of the lexicon. Its children move up, and its labels are kept for its return."""
        lexicon = read_lexicon(self._database)
        concept = lexicon.named(name)
        with self._database.transaction():
            for child in lexicon.values():
                if child.parent == concept.name:
                    write_concept(
                        self._database, Concept(child.name, child.description, concept.parent, child.detector)
                    )
            write_concept(self._database, concept, removed=True)

    def _row(self, shot: str) -> int:
        if (row := self._snapshots.current().row_of(shot)) is None:
            raise UsageError(f"There is no shot {shot} in this library.")
        return row

    def label(
        self,
        name: str,
        shots: Iterable[str],
        present: bool | None = True,
        *,
        origin: str = "given",
        box: Box | None = None,
    ) -> None:
        """Say that shots show a concept or do not; None takes the labels back."""
        snapshot = self._snapshots.current()
        concept, rows = snapshot.lexicon.named(name).name, [self._row(shot) for shot in shots]
        with self._database.transaction():
            for row in rows:
                place = int(snapshot.file[row]), float(snapshot.start[row]), float(snapshot.end[row])
                if place[0] in snapshot.provisional:  # it may turn out to be several shots, of which one was seen
                    place = place[0], float(snapshot.keyframe[row]), float(snapshot.keyframe[row]) + _ONE_FRAME
                relabel(
                    snapshot, concept, row, None if present is None else Label(concept, *place, present, origin, box)
                )

    def labels(self, name: str | None = None) -> list[Label]:
        return read_labels(self._database, name and read_lexicon(self._database).named(name).name)

    def labels_by_shot(self, name: str) -> dict[str, Label]:
        snapshot = self._snapshots.current()
        return {snapshot.shot_id(row): label for label in self.labels(name) for row in labelled_rows(snapshot, label)}

    def labels_csv(self, name: str | None = None) -> str:
        return labels_as_csv(self._database, self.labels(name))

    def import_labels(self, path: str | os.PathLike[str]) -> int:
        """Read a table of labels, adding the concepts that it names. Returns how many there were."""
        labels = labels_from_table(self._snapshots.current(), given_path(path))
        with self._database.transaction():
            for name in sorted({label.concept for label in labels} - read_lexicon(self._database).keys()):
                self.add(name)
            write_labels(self._database, labels)
        return len(labels)

    def train(self, name: str, method: str = "linear", **options: Any) -> dict[str, Any]:
        """Train a detector on the concept's labels, and return its facts. `zero-shot` goes back to the description."""
        with self._snapshots.working():
            snapshot = self._snapshots.current()
            concept = snapshot.lexicon.named(name)
            detector = None if method == "zero-shot" else train(snapshot, concept, method, **options)
        write_concept(self._database, Concept(concept.name, concept.description, concept.parent, detector))
        return {"name": concept.name} | (detector.facts if detector else {"method": method})

    def proposals(self, name: str, count: int = 10, order: Literal["mixed", "likely", "unsure"] = "mixed") -> list[Hit]:
        """Unlabelled shots to look at next: those that the labels so far make likely, or those least sure."""
        with self._snapshots.working():
            snapshot = self._snapshots.current()
            concept, labels = snapshot.lexicon.named(name), self.labels(name)
            frames = snapshot.frames
            if len(embeddings(frames).table) and any(
                label.present and labelled_rows(snapshot, label) for label in labels
            ):
                concept = Concept(concept.name, concept.description, concept.parent, train(snapshot, concept, "linear"))
            waiting = snapshot.live & (snapshot.key >= 0)
            waiting[[row for label in labels for row in labelled_rows(snapshot, label)]] = False
            rows = np.flatnonzero(waiting)
            chances = concept_confidence(snapshot.lexicon, concept, frames)[snapshot.key[rows]]
        orders = {
            "likely": np.argsort(-chances, kind="stable")[:count],
            "unsure": np.argsort(np.abs(chances - 0.5), kind="stable")[:count],
        }
        mixed = np.column_stack([orders["unsure"], orders["likely"]]).ravel()
        chosen = list(dict.fromkeys(orders.get(order, mixed).tolist()))[:count]
        return snapshot.hits(rows[chosen], chances[chosen])

    def regions(self, shot: str) -> list[Box]:
        """The dominant regions of a shot's keyframe, to pick an object's from."""
        snapshot = self._snapshots.current()
        key = int(snapshot.key[self._row(shot)])
        return dominant_regions(snapshot.frames.picture(key)) if key >= 0 else []

    def of_shot(self, shot: str, count: int = 6) -> list[tuple[str, float]]:
        """A shot's strongest concepts, each with its share of the model vector."""
        with self._snapshots.working():
            snapshot = self._snapshots.current()
            key, space = int(snapshot.key[self._row(shot)]), model_space(snapshot)
            if key < 0 or not space.covers(snapshot.frames)[key]:
                return []
            shares = space.confidences(snapshot.frames, np.array([key]))[0] ** 2
        return [(space.concepts[at].name, float(shares[at])) for at in np.argsort(-shares)[:count]]

    def export_detectors(self, names: Iterable[str], path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write concepts with their detectors, as plain arrays, for another library."""
        lexicon, facts, arrays = read_lexicon(self._database), [], dict[str, np.ndarray]()
        for concept in map(lexicon.named, names):
            facts.append(
                [
                    concept.name,
                    concept.description,
                    lexicon.kind(concept.name),
                    concept.detector and concept.detector.facts,
                ]
            )
            own = concept.detector.arrays if concept.detector else {}
            arrays |= {f"{concept.name} {key}": array for key, array in own.items() if not key.startswith("held.")}
        with new_file(path, force=force, spare=self._media_paths()) as draft:
            draft.write_bytes(pack(facts, arrays))

    def import_detectors(self, path: str | os.PathLike[str]) -> list[str]:
        try:
            entries, arrays = unpack(given_path(path).read_bytes())
            concepts = [
                Concept(
                    name,
                    description,
                    kind,
                    facts
                    and Detector(facts, {key.split()[1]: a for key, a in arrays.items() if key.split()[0] == name}),
                )
                for name, description, kind, facts in entries
                if not facts or METHODS[facts["method"]]
            ]
        except OSError, zlib.error, ValueError, TypeError, KeyError, IndexError:
            raise UsageError(f"{path} cannot be read as a file of detectors.") from None
        frames = self._snapshots.current().frames
        with self._database.transaction():
            for concept in concepts:
                if concept.detector and not trained(concept, frames):
                    model = concept.detector.facts["model"]
                    raise UsageError(f"{concept.name} was trained on {model}, which this library does not use.")
                name = self.add(concept.name, concept.description)
                write_concept(
                    self._database,
                    Concept(name, concept.description, read_lexicon(self._database)[name].parent, concept.detector),
                )
        return [concept.name for concept in concepts]

    def clusters(
        self, count: int | None = None, space: str | None = None, *, again: bool = False
    ) -> list[themes.Cluster]:
        """The collection's themes, largest first. They keep their numbers until they are found `again` or otherwise."""
        with self._snapshots.working():
            stored = themes.stored_themes(self._snapshots.current())
            if again or stored is None or count not in (None, stored.asked) or space not in (None, stored.space):
                themes.find_themes(self._snapshots.current(), count, space)
                stored = themes.stored_themes(self._snapshots.current())
            return stored.clusters() if stored else []

    def map(self, most: int = 3000) -> list[tuple[float, float, int]]:
        """A sample of shots on a unit square, near what they resemble, each with its cluster."""
        self.clusters()
        with self._snapshots.working():
            stored = themes.stored_themes(self._snapshots.current())
            return stored.layout(most) if stored else []

    def save_map(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        with new_file(path, force=force, spare=self._media_paths()) as draft:
            draw_map(
                lambda file, time: read_still(self._database, file, "thumbnails", time),
                self.clusters(),
                self.map(),
                draft,
            )
