"""A collection's themes: clusters of shots, named by their concepts (Natsev et al. 2004, section 4.2)."""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
lazy from sklearn.cluster import KMeans
lazy from sklearn.manifold import TSNE

from hybrid.base.errors import UsageError, suggestion
from hybrid.base.records import Hit
from hybrid.concepts.space import zero_shot_vectors
from hybrid.formats.packing import pack, unpack
from hybrid.lexicon.concepts import shipped
from hybrid.modalities.descriptors.spaces import COMBINED
from hybrid.modalities.descriptors.tables import described, looks
from hybrid.modalities.picture.embeddings import embeddings
from hybrid.models.encoders import unit
from hybrid.scoring.frames import FrameTable
from hybrid.scoring.snapshot import Snapshot

SPACES = ("embedding", "models", "low-level")
_MOST_SAMPLED = 12_000


@dataclass(frozen=True)
class Cluster:
    """`examples` are its most typical shots."""

    number: int
    shots: int
    concepts: list[str]
    examples: list[Hit]


def _vectors(frames: FrameTable, rows: np.ndarray, space: str) -> np.ndarray:
    if space == "low-level":
        return np.hstack([looks(frames, name)[rows] for name in COMBINED])
    return embeddings(frames).table[rows] if space == "embedding" else zero_shot_vectors(frames, rows)


def _usable_shots(snapshot: Snapshot, space: str) -> np.ndarray:
    rows = np.flatnonzero(snapshot.live & (snapshot.key >= 0))
    usable = described(snapshot.frames) if space == "low-level" else embeddings(snapshot.frames).present
    return np.asarray(rows[usable[snapshot.key[rows]]])


def _spread(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[:: len(rows) // most + 1]


def find_themes(snapshot: Snapshot, count: int | None, space: str | None) -> None:
    """Cluster a sample of keyframes, and store the centres, so that later shots join a theme too."""
    space = space or (SPACES[0] if len(embeddings(snapshot.frames).table) else SPACES[-1])
    if space not in SPACES:
        raise UsageError(f"{space!r} is not a way to compare shots for themes.{suggestion(space, SPACES)}")
    if not len(rows := _spread(_usable_shots(snapshot, space), _MOST_SAMPLED)):
        raise UsageError("There are no shots with pictures to cluster.")
    vectors = _vectors(snapshot.frames, snapshot.key[rows], space)
    centred = unit(vectors - vectors.mean(0))
    wanted = min(count or int(np.clip(len(rows) ** 0.5, 2, 40)), len(rows))
    axes = np.linalg.eigh(centred.T @ centred)[1][:, -96:]
    with warnings.catch_warnings(action="ignore"):
        assigned = KMeans(wanted, n_init=4, random_state=0).fit_predict(centred @ axes)
    sizes = np.bincount(assigned)
    centres = unit(
        np.array([centred[assigned == number].mean(0) for number in np.argsort(-sizes, kind="stable") if sizes[number]])
    )
    facts = {"space": space, "asked": count, "model": embeddings(snapshot.frames).model_name}
    with snapshot.database.transaction():
        snapshot.database.set_meta("themes", pack(facts, {"mean": vectors.mean(0), "centres": centres}))
        snapshot.database.changed()


def stored_themes(snapshot: Snapshot) -> Themes | None:
    """None too if they were found with another model, or all their shots have gone."""

    def read() -> Themes | None:
        found = Themes(snapshot, packed) if (packed := snapshot.database.meta("themes")) else None
        current = found and found.model == embeddings(snapshot.frames).model_name
        return found if found and current and len(_usable_shots(snapshot, found.space)) else None

    return snapshot.once("themes", read)


class Themes:
    def __init__(self, snapshot: Snapshot, packed: bytes) -> None:
        facts, arrays = unpack(packed)
        self.space, self.asked, self.model = facts["space"], facts["asked"], facts["model"]
        self._snapshot, self._mean, self._centres = snapshot, arrays["mean"], arrays["centres"]
        self.count = len(self._centres)

    def _centred(self, frames: np.ndarray) -> np.ndarray:
        return unit(_vectors(self._snapshot.frames, frames, self.space) - self._mean)

    @cached_property
    def of_shots(self) -> tuple[np.ndarray, np.ndarray]:
        """Each shot's theme, 0 for none, and its cosine to the theme's centre."""

        def compute(frames: np.ndarray) -> dict[str, np.ndarray]:
            cosines = self._centred(frames) @ self._centres.T
            return {"theme": cosines.argmax(1).astype(np.int32) + 1, "typical": cosines.max(1)}

        snapshot = self._snapshot
        by_frame, rows = (
            snapshot.frames.derived("themes", self._centres.tobytes(), compute),
            _usable_shots(snapshot, self.space),
        )
        theme, typical = np.zeros(snapshot.size, np.int32), np.zeros(snapshot.size, np.float32)
        theme[rows], typical[rows] = by_frame["theme"][snapshot.key[rows]], by_frame["typical"][snapshot.key[rows]]
        return theme, typical

    def clusters(self) -> list[Cluster]:
        snapshot, (theme, typical) = self._snapshot, self.of_shots
        usual, found = self._mean_concepts(np.flatnonzero(theme), 2000), []
        for number in range(1, self.count + 1):
            if len(rows := np.flatnonzero(theme == number)):
                lead = self._mean_concepts(rows, 200) - 0.9 * usual
                best = rows[np.argsort(-typical[rows], kind="stable")[:12]]
                names = [shipped()[at].name for at in np.argsort(-lead)[:3] if lead[at] > 0]
                found.append(Cluster(number, len(rows), names, snapshot.hits(best, typical[best])))
        return found

    def _mean_concepts(self, rows: np.ndarray, most: int) -> np.ndarray:
        keys = self._snapshot.key[_spread(rows, most)]
        keys = keys[embeddings(self._snapshot.frames).present[keys]]
        return (
            np.asarray(zero_shot_vectors(self._snapshot.frames, keys).mean(0))
            if len(keys)
            else np.zeros(len(shipped()))
        )

    def layout(self, most: int) -> list[tuple[float, float, int]]:
        """The centres are laid out by t-SNE, and each shot is drawn towards those it resembles."""
        theme, _ = self.of_shots
        rows, turns = _spread(np.flatnonzero(theme), most), 2 * np.pi * np.arange(self.count) / self.count
        places = np.column_stack([np.cos(turns), np.sin(turns)])
        if self.count > 5:
            places = TSNE(perplexity=min(self.count / 2.5, 12), random_state=0, method="exact").fit_transform(
                self._centres
            )
        places = (places - places.min(0)) / (np.ptp(places, axis=0) + 1e-9)
        vectors = self._centred(self._snapshot.key[rows])
        pull = np.exp(7 * vectors @ self._centres.T)
        rest = vectors - self._centres[theme[rows] - 1] * (vectors * self._centres[theme[rows] - 1]).sum(
            1, keepdims=True
        )
        scatter = rest @ np.linalg.eigh(rest.T @ rest)[1][:, -2:]
        points = pull @ places / pull.sum(1, keepdims=True) + scatter * 0.12 / self.count**0.5 / (scatter.std() + 1e-9)
        points = 0.04 + 0.92 * (points - points.min(0)) / (np.ptp(points, axis=0) + 1e-9)
        return [(x, y, number) for (x, y), number in zip(points.tolist(), theme[rows].tolist(), strict=True)]
