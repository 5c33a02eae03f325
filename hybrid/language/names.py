"""People's names in queries."""

import re
from collections.abc import Collection, Iterable

from hybrid.base.errors import UsageError
from hybrid.language.scripts import folded

_LONGEST = 100


def checked_name(text: str) -> str:
    name = " ".join(text.split())
    if not name[:1].isalnum() or not name.isprintable() or len(name) > _LONGEST:
        raise UsageError(f"A name begins with a letter or a digit, and has at most {_LONGEST} characters.")
    return name


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", folded(text))


def names_fitting(text: str, known: Collection[str]) -> list[str]:
    """Those that are this name, whatever the case and accents; or else those that have all of its words."""
    asked = _words(text)
    return [name for name in known if _words(name) == asked] or [
        name for name in known if asked and {*asked} <= {*_words(name)}
    ]


def name_in(text: str, known: Iterable[str]) -> tuple[str, str] | None:
    """A name that plain text holds, with the rest of the text. A part of a name counts if it has its capital."""
    words = text.split()
    bare = ["".join(_words(re.sub(r"['’]s\b", "", word))) for word in words]
    found = []
    for name in known:
        parts = ["".join(_words(part)) for part in name.split()]
        for at, word in enumerate(words):
            if bare[at : at + len(parts)] == parts:
                found.append((len(parts), name, at, len(parts)))
            elif bare[at] in parts and len(bare[at]) > 2 and (word[0].isupper() or len(words) == 1):
                found.append((0, bare[at], at, 1))
    if not found:
        return None
    _, name, at, count = max(found, key=lambda one: one[0])
    return name, " ".join(words[:at] + words[at + count :])
