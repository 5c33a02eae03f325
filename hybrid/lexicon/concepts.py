"""The concepts of a library: the shipped ones, with the user's additions, changes and removals."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from hybrid.base.cache import fingerprint
from hybrid.base.errors import UsageError, suggestion
from hybrid.formats.packing import pack, unpack

KINDS = ("event", "scene", "object")


@dataclass(frozen=True, eq=False)
class Detector:
    """`facts` always has `method`, `positives`, `negatives`, `model`, and `validity` (None if unmeasured)."""

    facts: dict[str, Any]
    arrays: dict[str, np.ndarray]

    def to_bytes(self) -> bytes:
        return pack(self.facts, self.arrays)

    @classmethod
    def from_bytes(cls, data: bytes) -> Detector:
        return cls(*unpack(data))

    @cached_property
    def identity(self) -> str:
        return fingerprint(self.facts, *(array.tobytes() for array in self.arrays.values()))


@dataclass(frozen=True)
class Concept:
    """`parent` is a concept or one of `KINDS`. Without a `detector`, the description alone detects it."""

    name: str
    description: str
    parent: str
    detector: Detector | None = None


@cache
def _shipped_file() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("shipped.toml").read_text(encoding="utf-8"))


@cache
def shipped() -> tuple[Concept, ...]:
    return tuple(
        Concept(name, description, table.rpartition(".")[2])
        for table, entries in _shipped_file().items()
        if table.partition(".")[0] in KINDS
        for name, description in entries.items()
    )


def concept_name(text: str) -> str:
    """`Outer Space` and `outer_space` are both `outer-space`."""
    return re.sub(r"[\s_]+", "-", text.strip().lower())


class Lexicon(dict[str, Concept]):
    def __init__(self, own: Iterable[Concept], removed: set[str]) -> None:
        super().__init__((concept.name, concept) for concept in (*shipped(), *own) if concept.name not in removed)
        self.removed = removed

    @cached_property
    def identity(self) -> str:
        """Changes whenever a concept is added, removed, described anew or trained."""
        return fingerprint(
            *sorted(
                (one.name, one.description, one.parent, one.detector.identity if one.detector else "")
                for one in self.values()
            )
        )

    def named(self, text: str) -> Concept:
        name = concept_name(text)
        # The papers write both "cloud" and "clouds", "face" and "faces".
        for form in (name, name.removesuffix("s"), name + "s"):
            if form in self and name not in self.removed:
                return self[form]
        hint = suggestion(name, tuple(self)) or f' Add it with: hybrid concepts add {name} "what it looks like"'
        raise UsageError(f"There is no concept {text!r}.{hint}")

    def kind(self, name: str) -> str:
        while name in self:
            name = self[name].parent
        return name

    def family(self, name: str) -> list[Concept]:
        """The concept, and every one whose presence shows it."""
        names = [name]
        for member in names:
            below: Sequence[str] = [child.name for child in self.values() if child.parent == member]
            names += [n for n in (*below, *_shipped_file()["shown-by"].get(member, ())) if n in self and n not in names]
        return [self[member] for member in names]


def is_background(name: str) -> bool:
    return name in _shipped_file()["background"]
