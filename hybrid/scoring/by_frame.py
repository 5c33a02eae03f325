"""What channels that score frames have in common."""

import numpy as np

from hybrid.scoring.channel import Evidence, Scoring, best_by_shot, best_times
from hybrid.scoring.snapshot import Snapshot, members


def candidate_frames(scoring: Scoring) -> np.ndarray | None:
    rows = scoring.few_rows()
    return None if rows is None else scoring.snapshot.frame_rows(rows)


def by_best_frame(
    snapshot: Snapshot, values: np.ndarray, frames: np.ndarray | None = None, lowest: float = 0.0
) -> Evidence:
    """Each shot gets the value of its best frame, at that frame's time. `frames`, in order, are those valued."""
    shots = snapshot.frames.shot if frames is None else snapshot.frames.shot[frames]

    def locate(rows: np.ndarray) -> np.ndarray:
        places = members(shots, rows)
        return best_times(
            rows, shots[places], values[places], snapshot.frames.time[places if frames is None else frames[places]]
        )

    access = "scan" if frames is None else "candidates"
    return Evidence(best_by_shot(snapshot.size, shots, values, lowest), locate=locate, access=access)
