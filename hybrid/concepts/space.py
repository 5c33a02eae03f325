"""Model vectors: each frame as its confidences over a basis of concepts (Natsev et al. 2004, sections 2 and 3.3)."""

import random
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hybrid.base.errors import UsageError
from hybrid.concepts.confidence import detected, trained
from hybrid.lexicon.concepts import Concept, Lexicon
from hybrid.lexicon.directions import directions, shipped_directions
from hybrid.modalities.descriptors.tables import described
from hybrid.modalities.picture.embeddings import embeddings
from hybrid.models.encoders import unit
from hybrid.scoring.frames import FrameTable
from hybrid.scoring.snapshot import Snapshot
from indexes.vectors import VectorTable, encode

SELECTIONS = ("frequent", "robust", "random")
# Set by hand, not by a script. benchmarks/papers.py measures the outcome.
_SHARPNESS = 60
_TRAINED_SCALE = 0.3  # what a described concept gets in a picture that plainly shows it
_UNMEASURED_VALIDITY = 0.5  # the middle of its range


@dataclass(frozen=True)
class Basis:
    """Which concepts span the space, and how. `models` is `all`, `trained`, or names joined by `+`."""

    models: str = "all"
    select: str = "robust"
    size: int = 0
    validity: bool = False
    decorrelate: bool = False
    euclidean: bool = False
    weights: tuple[tuple[str, float], ...] = ()


def _rooted_softmax(similarities: np.ndarray) -> np.ndarray:
    return unit(np.exp(similarities * np.float32(_SHARPNESS / 2)))


def zero_shot_vectors(frames: FrameTable, rows: np.ndarray) -> np.ndarray:
    """Vectors over the shipped concepts alone, which do not change as a library's lexicon does."""
    return _rooted_softmax(
        embeddings(frames).table.products(shipped_directions(embeddings(frames).encoder), rows, exact=True)
    )


class ModelSpace:
    def __init__(self, lexicon: Lexicon, frames: FrameTable, basis: Basis) -> None:
        self._lexicon, self._frames, self.basis = lexicon, frames, basis
        if basis.models in ("all", "trained"):
            # Without embeddings, only trained detectors can score a frame.
            everything = basis.models == "all" and len(embeddings(frames).table)
            self.concepts = [concept for concept in lexicon.values() if everything or trained(concept, frames)]
        else:
            self.concepts = [lexicon.named(name) for name in basis.models.split("+")]
        if basis.models == "trained" and not self.concepts:
            raise UsageError("No concept has a trained detector yet. See `hybrid concepts train --help`.")
        if basis.size and self.concepts:
            self.concepts = self._selected()[: basis.size]

    def _selected(self) -> list[Concept]:
        """The concepts by priority (section 3.2.1). One with no labels is as frequent as it is detected."""
        if self.basis.select == "random":
            return random.Random(0).sample(self.concepts, len(self.concepts))
        detected_often = (self.confidences(self._frames, embeddings(self._frames).sample_rows) ** 2).mean(0)

        def priority(at: int) -> tuple[float, float]:
            concept = self.concepts[at]
            frequency = concept.detector.facts["positives"] if concept.detector else detected_often[at]
            return (_validity(concept) if self.basis.select == "robust" else frequency, frequency)

        return [self.concepts[at] for at in sorted(range(len(self.concepts)), key=priority, reverse=True)]

    @cached_property
    def _directions(self) -> np.ndarray:
        return directions(embeddings(self._frames).encoder, [concept.description for concept in self._lexicon.values()])

    def confidences(self, frames: FrameTable, rows: np.ndarray) -> np.ndarray:
        """Square roots, so that weak evidence counts too. Described concepts compete across the whole lexicon."""
        detectors = [trained(concept, frames) for concept in self.concepts]
        if all(detectors) or not len(embeddings(frames).table):
            values = np.zeros((len(rows), len(self.concepts)), np.float32)
        else:
            values = _rooted_softmax(embeddings(frames).table.products(self._directions, rows, exact=True))
            if (names := [concept.name for concept in self.concepts]) != (everything := list(self._lexicon)):
                values = values[:, [everything.index(name) for name in names]]
        for at, (concept, detector) in enumerate(zip(self.concepts, detectors, strict=True)):
            if detector:
                values[:, at] = _TRAINED_SCALE * np.sqrt(detected(concept.name, detector, frames)[rows])
        return values

    @cached_property
    def _mapping(self) -> tuple[np.ndarray, np.ndarray | None]:
        """The bias to take off, then the matrix that corrects and weights the detectors, if any."""
        basis, sample = self.basis, self.confidences(self._frames, embeddings(self._frames).sample_rows)
        # In a tiny library the mean is mostly the frames themselves, so less of it is taken off.
        centre = sample.sum(0) / (len(sample) + 8)
        given = {self._lexicon.named(name).name: weight for name, weight in basis.weights}
        weights = np.array([given.get(c.name, 1.0) * (_validity(c) if basis.validity else 1.0) for c in self.concepts])
        if not basis.decorrelate and (weights == 1).all():
            return centre, None
        matrix = np.diag(np.sqrt(weights))
        if basis.decorrelate:
            sizes, axes = np.linalg.eigh((sample - centre).T @ (sample - centre) / len(sample))
            # Symmetric whitening keeps each axis as near its own concept as it can be.
            matrix = (axes * np.sqrt(sizes.mean() / (sizes.clip(min=0) + 3 * sizes.mean() + 1e-12))) @ axes.T @ matrix
        return centre, matrix.astype(np.float32)

    def vectors(self, frames: FrameTable, rows: np.ndarray) -> np.ndarray:
        return np.asarray(self.placed(self.confidences(frames, rows)) * self.covers(frames)[rows, None])

    def placed(self, confidences: np.ndarray) -> np.ndarray:
        centre, matrix = self._mapping
        vectors = confidences - centre if matrix is None else (confidences - centre) @ matrix
        return vectors if self.basis.euclidean else unit(vectors)

    def covers(self, frames: FrameTable) -> np.ndarray:
        return embeddings(frames).present if self.needs_embeddings else described(frames)

    @cached_property
    def needs_embeddings(self) -> bool:
        detectors = [trained(concept, self._frames) for concept in self.concepts]
        return not detectors or any(detector is None or detector.facts["model"] for detector in detectors)

    @property
    def parts(self) -> tuple[str, ...]:
        """Those that its concepts' detectors read."""
        detectors = [trained(concept, self._frames) for concept in self.concepts]
        low_level = ("descriptors", "thumbnails") if any(one and not one.facts["model"] for one in detectors) else ()
        return ("picture", *low_level) if self.needs_embeddings else low_level

    def of_text(self, text: str) -> np.ndarray:
        """A vector of the concepts nearest `text`."""
        encoder = embeddings(self._frames).encoder
        near = directions(encoder, [concept.description for concept in self.concepts]) @ encoder.text(text)
        weights = np.exp(25 * (near - near.max()))
        return unit(np.where(near >= np.sort(near)[-5:][0], weights, 0))

    @cached_property
    def identity(self) -> tuple[object, ...]:
        described = [(c.name, c.description, c.detector and c.detector.identity) for c in self._lexicon.values()]
        return self.basis, described, self._frames.epoch

    @cached_property
    def table(self) -> VectorTable:
        name = "models" if self.basis == Basis() else "other models"
        columns = self._frames.derived(
            name, self.identity, lambda rows: encode("vector", self.vectors(self._frames, rows))
        )
        return VectorTable(columns, "vector")

    def strongest(self, vector: np.ndarray, count: int) -> list[str]:
        return [self.concepts[at].name for at in np.argsort(-vector)[:count] if vector[at] > 0]


def _validity(concept: Concept) -> float:
    measured = concept.detector.facts["validity"] if concept.detector else None
    return _UNMEASURED_VALIDITY if measured is None else float(measured)


def model_space(snapshot: Snapshot, basis: Basis | None = None) -> ModelSpace:
    basis = basis or Basis()
    return snapshot.once(basis, lambda: ModelSpace(snapshot.lexicon, snapshot.frames, basis))
