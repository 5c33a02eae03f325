"""Where the sizes of packets say that something may have happened.

A frame that the ones before it do not predict costs about as much as a keyframe, so even a cutaway between two like
keyframes shows: as a spike where it begins, and another where the picture comes back.
"""

import math

import numpy as np

from hybrid.media.groups import Group

# Set by hand, on the footage encoded in several ways. benchmarks/shots.py measures the outcome on other seeds.
_SIDE = 16  # packets: enough for two of the large ones that recur among B-frames
_SPIKE, _SPIKE_FLOOR = 2.5, 0.03  # times the neighbours, and a share of a keyframe on top
_SWELL, _SWELL_FLOOR = 3.0, 0.1  # likewise, against the whole group
_WAY_TO_A_KEYFRAME = 0.4


def last_event(group: Group, before: np.ndarray) -> float:
    """The time of the last such packet before the next keyframe. `before` are the `changes` of the group before."""
    following = group.next
    assert following and following.start is not None
    rows = np.vstack([before[-_SIDE:], group.changes, following.changes[: 2 * _SIDE]])
    times, sizes = rows.T
    if np.isnan(times).any():
        return math.inf
    own = (times >= (group.start or 0)) & (times < following.start)
    if not own.any():
        return -math.inf
    sides = np.lib.stride_tricks.sliding_window_view(np.pad(sizes, _SIDE, "reflect"), _SIDE)
    levels = np.partition(sides, -2)[:, -2]
    usual, key = np.minimum(levels[: len(sizes)], levels[_SIDE + 1 :]), min(group.key_size, following.key_size)
    limit = np.minimum(_SPIKE * usual + _SPIKE_FLOOR * key, usual + _WAY_TO_A_KEYFRAME * (key - usual))
    limit = np.minimum(limit, _SWELL * np.median(usual[own]) + _SWELL_FLOOR * key)
    return float(times[own & ((sizes > limit) | (sizes == 0))].max(initial=-math.inf))
