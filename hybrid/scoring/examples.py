"""Query by example (Smith et al. 2001, section 3.1): finding the examples' frames, and matching many to many."""

import dataclasses
import os
import re
from collections.abc import Callable
from difflib import get_close_matches

import numpy as np

from hybrid.base.errors import MediaError, QueryError
from hybrid.base.stamps import stamp_of
from hybrid.scoring.by_frame import by_best_frame
from hybrid.scoring.channel import Evidence, Scoring, choice
from hybrid.scoring.frames import FrameTable
from hybrid.scoring.snapshot import Snapshot
from hybrid.store.files import file_at
from hybrid.syntax.tree import Example, Term

OPTIONS = ("match", "frames")
_MOST_FRAMES = 48
_EXAMPLES_AT_ONCE = 8


def example_rows(snapshot: Snapshot, example: Example) -> range | None:
    """The library's shots that an example names; None for a file outside it."""
    source = example.source
    if (row := snapshot.row_of(source)) is not None:
        return range(row, row + 1)
    path = os.path.expanduser(source)
    if re.fullmatch(r"shot\w+_\d+", source) and not os.path.exists(path):
        raise QueryError(f"There is no shot {source} in this library.", source)
    file = file_at(snapshot.database, path) if "\0" not in path else None
    if file is None and not os.path.isfile(path):
        if (named := snapshot.finder.find(source)) is None:
            folder = os.path.dirname(path) or "."
            beside = (
                [os.path.join(os.path.dirname(source), name) for name in os.listdir(folder)]
                if os.path.isdir(folder)
                else []
            )
            nearest = get_close_matches(
                source, [*beside[:10_000], *(os.path.basename(known.paths[0]) for known in snapshot.files[:10_000])], 1
            )
            raise QueryError(
                f"There is no file {source}." + "".join(f" Did you mean {name}?" for name in nearest), source
            )
        file = named.id
    if file is None or file not in snapshot.rows_of:
        return None
    return (
        snapshot.rows_of[file]
        if example.start is None
        else snapshot.rows_between(file, example.start, example.end or example.start)
    )


def _analysed(snapshot: Snapshot, path: str, example: Example, parts: tuple[str, ...]) -> tuple[FrameTable, np.ndarray]:
    """An outside file's frames, and which of them are keyframes. A clip is cut into shots first."""

    def analyse() -> tuple[FrameTable, np.ndarray]:
        clip = None if example.start is None else (example.start, example.end or example.start)
        try:
            frames = snapshot.examine(path, clip, parts)
        except MediaError as error:
            raise QueryError(f"{example.source} cannot be an example: {error}.", example.source) from None
        return frames, np.isin(np.arange(len(frames)), frames.columns["shot.key"])

    return snapshot.once((path, stamp_of(path), example.start, example.end, parts), analyse)


def example_frames(snapshot: Snapshot, term: Term, parts: tuple[str, ...]) -> list[tuple[FrameTable, np.ndarray]]:
    """For each example, a table of frames that have the named `parts`, and its rows there."""
    keyframes_only = choice(term, "frames", ("all", "key")) == "key"
    found = []
    for example in term.examples:
        frames: FrameTable = snapshot.frames
        if (shots := example_rows(snapshot, example)) is None:
            frames, keys = _analysed(snapshot, os.path.expanduser(example.source), example, parts)
            rows = np.arange(len(frames))
        else:
            rows = snapshot.frame_rows(np.array(shots))
            keys = np.isin(rows, snapshot.key[shots.start : shots.stop])
        if example.start is not None and len(rows):
            away = np.maximum(example.start - frames.time[rows], frames.time[rows] - (example.end or example.start))
            inside = away <= max(away.min(), 0)
            rows, keys = rows[inside], keys[inside]
        rows = rows[keys] if keyframes_only and keys.any() else rows
        if not len(rows):
            raise QueryError(f"{example.source} has no picture there to be an example.", example.source)
        if shots and (
            lacking := [name for name in parts if name not in snapshot.info(int(frames.file[rows[0]])).parts]
        ):
            raise QueryError(f"{example.source} has no {lacking[0]} part yet; `hybrid index` adds it.", example.source)
        found.append((frames, rows[:: -(-len(rows) // _MOST_FRAMES)]))
    return found


def matched(
    scoring: Scoring,
    term: Term,
    count: int,
    closeness: Callable[[slice], np.ndarray],
    frames: np.ndarray | None,
    usable: np.ndarray | None = None,
) -> Evidence:
    """Score shots against `count` example frames, given the closeness of `frames` to a slice of them.

    Each example frame finds its best frame in a shot. Then `any` takes the best of those, `all` the worst.
    """
    snapshot, every = scoring.snapshot, choice(term, "match", ("any", "all")) == "all"
    valued = slice(None) if frames is None else frames
    skipped = np.zeros(len(snapshot.frames), bool)[valued] if usable is None else ~usable[valued]
    if choice(term, "frames", ("all", "key")) == "key":
        skipped |= snapshot.key[snapshot.frames.shot[valued]] != np.arange(len(snapshot.frames))[valued]
    nearest, worst = np.zeros(len(skipped), np.float32), np.ones(snapshot.size, np.float32)
    for first in range(0, count, _EXAMPLES_AT_ONCE):
        for values in closeness(slice(first, first + _EXAMPLES_AT_ONCE)).T:
            values[skipped] = 0
            np.maximum(nearest, values, out=nearest)
            if every:
                np.minimum(worst, by_best_frame(snapshot, values, frames).score, out=worst)
    evidence = by_best_frame(snapshot, nearest, frames)
    return dataclasses.replace(evidence, score=worst) if every else evidence


def from_cosines(cosines: np.ndarray) -> np.ndarray:
    """Cosines about the centre on the common scale: as they are from 0.5 up, and never below 0."""
    scores: np.ndarray = np.where(cosines < 0.5, 0.25 / (1 - np.minimum(cosines, 0.5)) * (1 + cosines) / 1.5, cosines)
    return np.clip(scores, 0, 1, out=scores)
