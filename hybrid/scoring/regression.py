"""What feedback in a space of vectors has in common."""

from collections.abc import Callable

import numpy as np

from hybrid.scoring.channel import Judged, Scoring, best_by_shot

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
