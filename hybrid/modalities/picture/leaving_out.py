"""Descriptions with "without": the model reads "a forest without a rabbit" as a forest with one."""

from functools import cache

import numpy as np

from hybrid.language.queries import Description, described, is_quoted
from hybrid.lexicon.concepts import shipped
from hybrid.lexicon.directions import directions
from hybrid.modalities.picture.embeddings import Embeddings

_PEOPLE = ("people", "person", "a person", "anyone", "anybody", "humans", "persons")
_SOMEONE = ("a person", "a man", "a woman", "people", "a face")  # the model ties each to other pictures
# Chosen on the trial descriptions of benchmarks/sightings.py: the margin from which a frame is suspect, and how fast
# that tells against it.
_SUSPECT_FROM, _STEEPNESS = -0.115, 100.0


@cache
def _things() -> set[str]:
    return {concept.name.replace("-", " ") for concept in shipped()} | {*_PEOPLE}


def description_in(text: str) -> Description:
    """Text in quotation marks is taken as it is."""
    return Description(text) if is_quoted(text) else described(text, _things())


def unwanted_odds(pictures: Embeddings, thing: str, rows: np.ndarray | None, *, exact: bool) -> np.ndarray:
    """How many log-odds each frame loses for showing a thing. Doubt counts against it, since there are other frames."""
    vectors = directions(pictures.encoder, _SOMEONE if thing.lower() in _PEOPLE else [thing])
    near = pictures.table.products(vectors, rows, exact=exact).max(1)
    margins = pictures.scale[1] * (near - pictures.hubness[slice(None) if rows is None else rows])
    return np.asarray(np.logaddexp(0, _STEEPNESS * (margins - _SUSPECT_FROM)), np.float32)
