"""Which files lack a part."""

import json
from typing import NamedTuple

from hybrid.pipeline.modality import Modality
from hybrid.store.database import Database
from hybrid.store.parts import files_lacking


class Gap(NamedTuple):
    """The files that are `missing` a part, and those of a kind to which it does not apply."""

    missing: list[int]
    beside_the_point: list[int]


def gap_in(database: Database, modality: Modality) -> Gap:
    gap = Gap([], [])
    for file, facts in files_lacking(database, modality.name, modality.kinds, with_sound=modality.needs_sound):
        if facts is None:
            gap.beside_the_point.append(file)
        elif modality.is_missed(json.loads(facts)):
            gap.missing.append(file)
    return gap
