"""Where each key occurs in a long column of keys."""

from collections.abc import Iterator, Mapping

import numpy as np

from indexes.columns import Columns

_LONGEST_TAIL = 200_000


class Runs:
    """Entries grouped by key, in sorted runs that are never rewritten. They are for a column's first `covered` rows."""

    def __init__(self, columns: Columns, name: str) -> None:
        self._columns, self._name = columns, name
        self._runs = columns[f"{name}.runs"].reshape(-1, 2).tolist()
        self._keys, self._ends = columns[f"{name}.keys"], columns[f"{name}.ends"]
        self.covered: int = self._runs[-1][0] if self._runs else 0

    def find(self, key: int, since: int = 0) -> Iterator[slice]:
        """The key's entries in each run that reaches past the row `since`."""
        first = 0
        for covered, last in self._runs:
            at = first + int(self._keys[first:last].searchsorted(np.uint64(key))) if covered > since else last
            if at < last and self._keys[at] == key:
                yield slice(self._ends[at - 1] if at else 0, self._ends[at])
            first = last

    def is_due(self, rows: int) -> bool:
        return rows - self.covered >= max(_LONGEST_TAIL, self.covered // 64)

    def append(self, rows: int, keys: np.ndarray, entries: Mapping[str, np.ndarray]) -> None:
        """Add the run that reaches to `rows`. Entries of one key keep their order."""
        order, (distinct, counts) = keys.argsort(kind="stable"), np.unique(keys, return_counts=True)
        columns = {name: values[order] for name, values in entries.items()} | {
            "keys": distinct,
            "ends": counts.cumsum() + self._ends[-1:].sum(),
            "runs": np.array([(rows, len(self._keys) + len(distinct))]),
        }
        self._columns.append({f"{self._name}.{name}": values for name, values in columns.items()})


class Postings:
    """Runs cover the older part of the column, and the short tail after them is scanned."""

    def __init__(self, columns: Columns, name: str) -> None:
        self._keys, self._places, self._runs = columns[name], columns[f"{name}.places"], Runs(columns, name)

    def find(self, key: int, since: int = 0) -> np.ndarray:
        """The rows that hold `key`, in order."""
        covered = self._runs.covered
        tail = np.flatnonzero(self._keys[covered:] == np.uint64(key)) + covered
        places = np.concatenate([*(self._places[some] for some in self._runs.find(key, since)), tail])
        return places[places.searchsorted(since) :]


def seal(columns: Columns, name: str) -> None:
    """Turn the tail of the column `name` into a run, once it is long. Zero is not a key."""
    keys, runs = columns[name], Runs(columns, name)
    if runs.is_due(len(keys)):
        places = np.flatnonzero(keys[runs.covered :]) + runs.covered
        runs.append(len(keys), keys[places], {"places": places.astype(np.uint32)})


def find_run(column: np.ndarray, keys: list[int], anchor: int, places: np.ndarray) -> np.ndarray:
    """Where `keys` follow each other in `column`, given the `places` where the one at `anchor` may be."""
    starts = places - anchor
    starts = starts[(starts >= 0) & (starts + len(keys) <= len(column))]
    for offset, key in enumerate(keys):
        starts = starts[column[starts + offset] == np.uint64(key)]
    return np.asarray(starts)
