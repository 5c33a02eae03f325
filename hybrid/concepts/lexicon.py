"""The concepts of a library: the shipped ones, with the user's additions, changes and removals."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hybrid.errors import UsageError, suggestion
from hybrid.library.database import Database

if TYPE_CHECKING:
    from hybrid.concepts.detector import Detector

KINDS = ("event", "scene", "object")


@dataclass(frozen=True)
class Concept:
    """`parent` is a concept or one of `KINDS`. Without a `detector`, the description alone detects it."""

    name: str
    description: str
    parent: str
    detector: "Detector | None" = None


@cache
def _shipped_file() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("lexicon.toml").read_text(encoding="utf-8"))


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
    def __init__(self, database: Database) -> None:
        super().__init__((concept.name, concept) for concept in shipped())
        self.removed = set()
        for name, description, parent, removed, packed in database.rows("SELECT * FROM concepts ORDER BY name"):
            if removed:
                self.pop(name, None)
                self.removed.add(name)
            else:
                self[name] = Concept(name, description, parent, _detector(packed))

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


def _detector(packed: bytes | None) -> "Detector | None":
    if packed is None:
        return None
    from hybrid.concepts.detector import Detector

    return Detector.from_bytes(packed)
