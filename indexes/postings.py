"""Where each key occurs in a long column of keys."""

import numpy as np

from indexes.columns import Columns

_LONGEST_TAIL = 200_000


class Postings:
    """Sorted runs cover the older part of the column, and the short tail after them is scanned."""

    def __init__(self, columns: Columns, name: str) -> None:
        self._keys = columns[name]
        self._runs = columns[f"{name}.runs"].reshape(-1, 2).tolist()
        self._vocabulary, self._ends, self._places = (columns[f"{name}.{part}"] for part in ("keys", "ends", "places"))

    def find(self, key: int) -> np.ndarray:
        """The rows that hold `key`, in order."""
        found, first, covered = [], 0, 0
        for covered, last in self._runs:  # noqa: B007
            at = first + int(self._vocabulary[first:last].searchsorted(np.uint64(key)))
            if at < last and self._vocabulary[at] == key:
                found.append(self._places[self._ends[at - 1] if at else 0 : self._ends[at]])
            first = last
        tail = np.flatnonzero(self._keys[covered:] == np.uint64(key)) + covered
        return np.concatenate([*found, tail])


def seal(columns: Columns, name: str) -> None:
    """Turn the tail of the column `name` into a sorted run, once it is long. Zero is not a key."""
    covered = int(columns[f"{name}.runs"][-1, 0]) if columns.rows(f"{name}.runs") else 0
    tail = columns[name][covered:]
    if len(tail) < max(_LONGEST_TAIL, covered // 64):
        return
    places = np.flatnonzero(tail)
    places = places[tail[places].argsort(kind="stable")]
    keys, counts = np.unique(tail[places], return_counts=True)
    run = (covered + len(tail), columns.rows(f"{name}.keys") + len(keys))
    columns.append(
        {
            f"{name}.keys": keys,
            f"{name}.ends": counts.cumsum() + columns.rows(f"{name}.places"),
            f"{name}.places": (places + covered).astype(np.uint32),
            f"{name}.runs": np.array([run]),
        }
    )


def find_run(column: np.ndarray, keys: list[int], anchor: int, places: np.ndarray) -> np.ndarray:
    """Where `keys` follow each other in `column`, given the `places` where the one at `anchor` may be."""
    starts = places - anchor
    starts = starts[(starts >= 0) & (starts + len(keys) <= len(column))]
    for offset, key in enumerate(keys):
        starts = starts[column[starts + offset] == np.uint64(key)]
    return np.asarray(starts)
