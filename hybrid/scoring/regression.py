"""What feedback in a space of vectors has in common."""

from collections.abc import Callable

import numpy as np

from hybrid.scoring.channel import MATCH, Judged, Scoring, best_by_shot
from hybrid.scoring.snapshot import members

# Takes some judged rows and the rows to compare with them (None: all), and gives their likeness.
type Kernel = Callable[[np.ndarray, np.ndarray | None], np.ndarray]
# Set by hand, not by a script. benchmarks/photographs.py measures the outcome.
UNWANTED = -0.3
_ALL_UNWANTED = -0.7
_NOISE = 0.4
_EXAMPLES_AT_ONCE = 10
_NONE = -9


def regress(count: int, kernel: Kernel, judged: Judged) -> np.ndarray:
    """Kernel ridge regression from the `judged` rows to all `count`. Examples that repeat each other count once."""
    rows, wanted = np.array(list(judged)), np.array(list(judged.values()))
    targets = np.where(wanted, 1.0, UNWANTED if wanted.any() else _ALL_UNWANTED)
    weights = np.linalg.solve(kernel(rows, rows) + _NOISE * np.eye(len(rows)), targets).astype(np.float32)
    total = np.zeros(count, np.float32)
    for first in range(0, len(rows), _EXAMPLES_AT_ONCE):
        some = slice(first, first + _EXAMPLES_AT_ONCE)
        total += kernel(rows[some], None) @ weights[some]
    return total


def strongest_pull(scoring: Scoring, shots: np.ndarray, pulls: np.ndarray) -> np.ndarray:
    pull = best_by_shot(scoring.snapshot.size, shots, pulls, _NONE)
    return np.where(pull > _NONE, pull, 0)


def pull_of_keyframes(scoring: Scoring, judged: Judged, usable: np.ndarray, kernel: Kernel) -> np.ndarray | None:
    """For a space with a row for each frame, of which the `usable` ones count."""
    snapshot = scoring.snapshot
    keys = {key: wanted for row, wanted in judged.items() if (key := int(snapshot.key[row])) >= 0 and usable[key]}
    return strongest_pull(scoring, snapshot.frames.shot, regress(len(usable), kernel, keys) * usable) if keys else None


def pull_of_finds(
    scoring: Scoring, judged: Judged, shots: np.ndarray, found: np.ndarray, likeness: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray | None:
    """For things of which a shot holds several, such as faces. Of each judged shot, the one that was found counts.

    `shots` and `found` give each thing's shot and its score in the query. `likeness` takes some of the things, and
    rates every thing from 0 to 1 by the nearest of them.
    """
    finds = dict[bool, list[int]]()
    for row, wanted in judged.items():
        if found[own := members(shots, np.array([row]))].any():
            finds.setdefault(wanted, []).append(own[found[own].argmax()])
    if not finds:
        return None
    near, far = (likeness(np.array(finds[side])) if side in finds else np.zeros(len(shots)) for side in (True, False))
    size = scoring.snapshot.size
    towards, away = best_by_shot(size, shots, near - far / 2), best_by_shot(size, shots, far - near)
    # A shot that holds a wanted thing is wanted, whatever else it holds.
    return np.where(towards >= MATCH / 2, towards, towards + _ALL_UNWANTED * away)
