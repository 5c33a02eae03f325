"""What could come next at the cursor in a query."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

import hybrid

_MOST = 40
_VALUE = re.compile(r'(?:^|[\s(*])([a-z]+)(?:\[[^\]]*\])?:(?:(?:"[^"]*"|[^\s,"])*,)*("[^"]*|[^\s,"]*)$')


class Completion(NamedTuple):
    """`text` takes the place of the `replaces` characters before the cursor."""

    text: str
    replaces: int
    hint: str = ""


def completions(before: str, values: Mapping[str, Mapping[str, str]], files: Iterable[str]) -> list[Completion]:
    return list(islice(_candidates(before, values, files), _MOST))


def _candidates(before: str, values: Mapping[str, Mapping[str, str]], files: Iterable[str]) -> Iterator[Completion]:
    if (value := _VALUE.search(before[-500:])) and value[1] in hybrid.CHANNELS:
        field, typed = value[1], value[2].removeprefix('"')
        if (known := values.get(field)) and typed not in known:
            names = sorted(
                (one for one in known if typed.lower() in one.lower()),
                key=lambda n: not n.lower().startswith(typed.lower()),
            )
            yield from (Completion(_value(name), len(value[2]), known[name]) for name in names)
        elif field == "file":
            yield from (Completion(_value(name), len(value[2])) for name in files if typed.lower() in name.lower())
        elif hybrid.CHANNELS[field].takes == "examples":
            yield from (Completion(_value(path), len(value[2])) for path in paths_like(typed))
        return
    if before.count('"') % 2:
        return
    word = re.split(r"[\s(*]", before)[-1]
    begins_stage = before[: len(before) - len(word)].endswith(" | ")
    if begins_stage:
        yield from (
            Completion(f"{name} ", len(word), stage.summary)
            for name, stage in hybrid.STAGES.items()
            if name.startswith(word)
        )
    if begins_stage or len(word) > 1:
        for name, channel in hybrid.CHANNELS.items():
            if name and name.startswith(word):
                yield Completion(f"{name}:", len(word), channel.summary)


def paths_like(typed: str) -> list[str]:
    """The files and folders whose paths begin with `typed`. A folder ends with a slash."""
    name = os.path.basename(typed)
    folder = typed.removesuffix(name)
    try:
        with os.scandir(os.path.expanduser(folder) or ".") as entries:
            fitting = (e for e in entries if e.name.startswith(name) and (name or not e.name.startswith(".")))
            return sorted(folder + entry.name + "/" * entry.is_dir() for entry in islice(fitting, 5 * _MOST))
    except OSError, ValueError:
        return []


def _value(text: str) -> str:
    """Quoted if it must be. A folder's quote stays open, for the rest of the path."""
    written = str(hybrid.Term("file", text)).removeprefix("file:")
    return written.removesuffix('"') if text.endswith("/") else written + " "
