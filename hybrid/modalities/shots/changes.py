"""What happens at each frame of a run: nothing, a cut, a blank screen, a fade, a blend or a wipe.

As in Smith et al. (2001, section 2.1), frames 1, 3 and 7 apart are compared with thresholds that
adapt to the frames around them. Wider gaps, edges and block matching find what colour alone misses.
"""

from enum import IntEnum

import numpy as np

from hybrid.modalities.shots.signals import Signals

# Set by hand, not by a script. benchmarks/shots.py measures the outcome.
LONGEST_GRADUAL = 3.2  # seconds
_NEIGHBOURS = 5
_BLANK_CONTRAST = 2.5


class Change(IntEnum):
    NONE = 0
    CUT = 1
    BLANK = 2
    FADING = 3
    BLENDING = 4
    WIPING = 5


def label_changes(signals: Signals, rate: float) -> np.ndarray:
    """For each frame, how it came from the one before."""
    labels = np.zeros(signals.count, np.uint8)
    if signals.count < 2:
        return labels
    after = np.arange(1, signals.count)
    steps = np.append(0, signals.colour.distance(after - 1, after))
    flashes = _mark_cuts(signals, steps, rate, labels)
    _mark_fades(signals, rate, labels, flashes)
    _mark_gradual(signals, steps, rate, labels, flashes)
    return labels


def _mark_cuts(signals: Signals, steps: np.ndarray, rate: float, labels: np.ndarray) -> np.ndarray:
    """Marks cuts, and returns which frames begin, end or belong to a flash."""
    around = np.lib.stride_tricks.sliding_window_view(np.pad(steps, _NEIGHBOURS), 2 * _NEIGHBOURS + 1)
    # The third largest neighbour: a short shot or a flash puts two more spikes close by.
    usual = np.sort(np.delete(around, _NEIGHBOURS, axis=1))[:, -3]
    flashes = np.zeros(signals.count, bool)
    for at in np.flatnonzero((steps > 1.25 * usual + 4) & (steps > 7)).tolist():
        if flashes[at]:
            continue
        if (end := _flash_end(signals, steps, at, rate)) is not None:
            flashes[at : end + 1] = True
        elif _is_cut(signals, steps, at, steps[at] / (usual[at] + 1)):
            labels[at] = Change.CUT
    return flashes


def _flash_end(signals: Signals, steps: np.ndarray, at: int, rate: float) -> int | None:
    """Where the picture from before `at` is back, if a burst of light or a glitch hid it briefly."""
    brighter = signals.brightness[at] > signals.brightness[at - 1] + 0.3 * steps[at]
    gap = round(max(7 * rate / 30, 3)) if brighter else 2
    for end in range(at + 1, min(at + gap + 1, signals.count)):
        if signals.colour.distance(at - 1, end) < 0.6 * steps[at] and signals.novelty(at - 1, end) < 0.5:
            return end
    return None


def _is_cut(signals: Signals, steps: np.ndarray, at: int, spike: float) -> bool:
    novelty = signals.novelty(at - 1, at)
    if novelty < 0.25:
        return False
    # Repeated frames, as in animation or converted rates, say nothing of how fast things move.
    nearby = [range(at - 1, max(at - 4, 0), -1), range(at + 1, min(at + 4, signals.count))]
    moving = [max(side, key=lambda n: (steps[n] > 0.15 * steps[at], -abs(n - at))) for side in nearby if side]
    restless = sorted(signals.novelty(n - 1, n) for n in moving) or [0.0]
    palette = signals.palette_distance(at - 1, at)
    relit = signals.detail.correlation(at - 1, at) > 0.8
    evidence = novelty + 0.4 * palette + 0.06 * min(spike, 5) - 0.45 * restless[0] - 0.15 * restless[-1]
    return bool(evidence > 0.7 and not relit)


def _mark_fades(signals: Signals, rate: float, labels: np.ndarray, flashes: np.ndarray) -> None:
    """From each blank frame, follow the contrast outwards for as long as it keeps rising."""
    contrast, reach = signals.contrast, max(round(rate / 8), 1)
    padded = np.pad(contrast, round(rate / 2) + 1, mode="edge")
    sides = np.lib.stride_tricks.sliding_window_view(padded, 2 * round(rate / 2) + 3)
    half = sides.shape[1] // 2
    # A quick fade may pass through black between two frames.
    trough = (contrast < 0.12 * np.minimum(sides[:, :half].max(1), sides[:, half:].max(1))) & (contrast == sides.min(1))
    blank = ((contrast < _BLANK_CONTRAST) | trough) & ~flashes
    for edge in np.flatnonzero(np.diff(blank)).tolist():
        way, origin = (1, edge) if blank[edge] else (-1, edge + 1)
        at = origin
        while 0 <= at + way < signals.count and abs(at - origin) < LONGEST_GRADUAL * rate / 2:
            ahead = min(max(at + way * reach, 0), signals.count - 1)
            entered = max(at, at + way)
            if contrast[ahead] < contrast[at] * (1 + 0.4 * reach / rate) + 0.2 or blank[at + way]:
                break
            sudden = contrast[at + way] - contrast[at] > 0.7 * (contrast[ahead] - contrast[at])
            if labels[entered] == Change.CUT and sudden and contrast[at + way] - contrast[at] > 12:
                break
            labels[entered], at = Change.FADING, at + way
        if at == origin and contrast[origin + way] > 4 * _BLANK_CONTRAST:
            labels[edge + 1] = Change.CUT
    labels[1:][blank[1:] & blank[:-1]] = Change.BLANK


def _mark_gradual(signals: Signals, steps: np.ndarray, rate: float, labels: np.ndarray, flashes: np.ndarray) -> None:
    """Look at every scale for a middle frame that is made of the two unrelated frames around it."""
    colour, detail = signals.colour, signals.detail
    events = np.cumsum(((labels != Change.NONE) & (labels != Change.CUT)) | flashes)
    candidates = []
    for half in (1, 2, 3, 5, 7, 10, 14, 19, 26, 35, 48, 66, 96):
        if half > max(LONGEST_GRADUAL * rate / 2, 1) or 2 * half >= signals.count:
            break
        middle = np.arange(half, signals.count - half)
        first, last = middle - half, middle + half
        span = colour.distance(first, last)
        along, astray = colour.mixture(first, middle, last)
        dip = np.minimum(detail.dip(first, middle, last), 1)
        largest = np.lib.stride_tricks.sliding_window_view(steps[1:], 2 * half).max(1)
        possible = (span > 20) & (np.abs(along - 0.5) < 0.16) & (astray < 0.6) & (events[last] == events[first])
        possible &= largest < (0.75 if half == 1 else 0.6) * span
        blend = 0.6 * dip - astray - 0.4 * detail.mixture(first, middle, last)[1]
        # The best frame of each stretch is enough.
        merit = np.where(possible, blend + 0.5 * np.log(span + 1), -np.inf)
        peaks = merit == np.lib.stride_tricks.sliding_window_view(
            np.pad(merit, half, constant_values=-np.inf), 2 * half + 1
        ).max(1)
        candidates += [
            (merit[n] - 0.12 * np.log(half), first[n], last[n], blend[n]) for n in np.flatnonzero(peaks & possible)
        ]
    claimed = np.zeros(signals.count, bool)
    for _, first, last, blend in sorted(candidates, reverse=True):
        quarter = (last - first) // 4
        if claimed[first + quarter + 1 : last - quarter + 1].any() or not (
            kind := _gradual_kind(signals, first, last, blend)
        ):
            continue
        start, end = _extent(signals, first, last)
        if (
            (labels[start : end + 1] == Change.CUT).any()
            and steps[start : end + 1].max() > 0.45 * colour.distance(first, last)
            and last - first > 4
        ):
            continue
        while start < end and claimed[start - 1 : start + 1].any():
            start += 1
        while start < end and claimed[end : end + 2].any():
            end -= 1
        labels[start : end + 1], claimed[start : end + 1] = kind, True


def _gradual_kind(signals: Signals, first: int, last: int, blend: float) -> Change:
    palette = signals.palette_distance(first, last)
    if palette < 0.22 or signals.detail.correlation(first, last) > 0.8:
        return Change.NONE
    difference = min(signals.novelty(first, last), 0.9) + 0.6 * min(palette, 0.7)
    if difference > 0.7 and blend + difference > 0.95 and blend > -0.2:
        return Change.BLENDING
    return Change.WIPING if difference > 0.9 and _is_wipe(signals, first, last) else Change.NONE


def _is_wipe(signals: Signals, first: int, last: int) -> bool:
    """Along the way each pixel is either the old picture's or the new one's, and nearly all change."""
    old, new = (signals.frames[n].astype(np.float32) for n in (first, last))
    change = np.abs(old - new).mean(-1)
    between = signals.frames[np.linspace(first, last, 5)[1:-1].round().astype(int)]
    neither = np.minimum(np.abs(between - old).mean(-1), np.abs(between - new).mean(-1))
    return bool((change > 10).mean() > 0.7 and neither.mean() < 0.17 * change.mean())


def _extent(signals: Signals, first: int, last: int) -> tuple[int, int]:
    """The first and last frame that differ from the one before, by how far each is along the way."""
    along = signals.colour.mixture(first, np.arange(first, last + 1), last)[0]
    middle = int(np.abs(along - 0.5).argmin())
    start = np.flatnonzero(along[: middle + 1] < 0.04).max(initial=0) + 1
    end = middle + int(np.argmax(along[middle:] > 0.96))
    return first + int(start), first + max(end, int(start))
