"""Concepts as directions among picture embeddings, and the scale on which a direction is judged."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

from hybrid.base.cache import fingerprint, made_once
from hybrid.base.progress import Progress
from hybrid.lexicon.concepts import shipped
from hybrid.models.encoders import PictureEncoder

# Set by hand, not by a script. benchmarks/search.py measures the outcome.
_BANK_SHARPNESS = 50
# On the margin's scale: where a description is as likely right as wrong, and how fast the odds change.
# They serve concepts. `benchmarks calibration.concepts` fits both in two ways. The margin lies between its fits; the
# steepness is set by hand below them, so that a few labels can overrule a description.
EVEN_MARGIN = -0.088
STEEPNESS = 55.0


def sigmoid(values: np.ndarray) -> np.ndarray:
    # In place, since these are a large library's every frame.
    work = np.negative(values)
    np.exp(np.clip(work, -60, 60, out=work), out=work)
    work += 1
    return np.asarray(np.reciprocal(work, out=work))


@cache
def _shipped_rows() -> dict[str, int]:
    return {concept.description: row for row, concept in enumerate(shipped())}


def shipped_directions(encoder: PictureEncoder) -> np.ndarray:
    return _encoded(encoder, "lexicon", [concept.description for concept in shipped()], "the concepts")


def bank_directions(encoder: PictureEncoder, name: Literal["captions", "talk"]) -> np.ndarray:
    """Vectors of a shipped list of everyday captions, or of everyday talk. None of them is from a test set."""
    texts = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return _encoded(encoder, name, texts, f"examples of {name}")


def _encoded(encoder: PictureEncoder, name: str, texts: list[str], what: str) -> np.ndarray:
    def write(folder: Path) -> None:
        vectors = []
        for text in texts:
            vectors.append(encoder.text(text))
            encoder.model.runtime.report(Progress(f"Preparing {what} (once)", len(vectors), len(texts)))
        np.save(folder / "directions.npy", np.array(vectors))

    folder = made_once(encoder.model.folder / f"{name}-{fingerprint(texts)}", write)
    return np.asarray(np.load(folder / "directions.npy", mmap_mode="r"))


def directions(encoder: PictureEncoder, descriptions: Sequence[str]) -> np.ndarray:
    bank, rows = shipped_directions(encoder), _shipped_rows()
    return np.array([bank[rows[text]] if text in rows else encoder.text(text) for text in descriptions])


def baseline_similarity(encoder: PictureEncoder, embeddings: np.ndarray) -> np.ndarray:
    """How near each picture is to descriptions at large.

    Some pictures are near everything. A similarity less this, the margin, is comparable between them.
    """
    return pooled(embeddings.astype(np.float32) @ shipped_directions(encoder).T)


def everyday_directions(encoder: PictureEncoder) -> np.ndarray:
    return np.vstack([shipped_directions(encoder), bank_directions(encoder, "captions")])


def pooled(similarities: np.ndarray) -> np.ndarray:
    """A soft maximum of each row: near its largest value, and higher where many are near that."""
    if similarities.shape[1] == 1:
        return similarities[:, 0]
    return np.asarray(np.log(np.exp(_BANK_SHARPNESS * similarities).sum(1)) / _BANK_SHARPNESS)
