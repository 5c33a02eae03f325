"""Scoring shot boundaries against a reference, as in Smith et al. (2001, table 1)."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from hybrid.base.errors import UsageError
from hybrid.base.places import given_path
from hybrid.formats.tables import Row, find_table
from hybrid.formats.textfiles import read_text

TOLERANCE = 2  # frames
_COLUMNS = {"first_frame": ("first",), "last_frame": ("last",), "kind": ("type",), "start": (), "transition": ()}


class Transition(NamedTuple):
    """In frames. A cut's first and last are both the new shot's first frame."""

    first: float
    last: float
    gradual: bool


def _read(path: Path, rate: float | None) -> list[Transition]:
    """A table of first_frame, last_frame and kind, or what `hybrid shots` prints as JSON or CSV."""
    text = read_text(path)
    try:
        if text.lstrip().startswith(("[", "{")):
            entries = (
                json.loads(text) if text.lstrip().startswith("[") else list(map(json.loads, text.strip().split("\n")))
            )
            rows: list[Row] | None = [
                Row({name: str(value) for name, value in entry.items()}, path, at)
                for at, entry in enumerate(entries, 1)
            ]
        elif (rows := find_table(text, path, _COLUMNS, ["first_frame", "last_frame"])) is not None:
            return [
                Transition(
                    row.frame("first_frame"),
                    row.frame("last_frame"),
                    row["kind"].lower() != "cut" if row["kind"] else row["first_frame"] != row["last_frame"],
                )
                for row in rows
            ]
        else:
            rows = find_table(text, path, _COLUMNS, ["start", "transition"])
    except ValueError, AttributeError, RecursionError:
        rows = None
    if rows is None:
        raise UsageError(f"{path}: neither a table of first_frame and last_frame, nor the output of `hybrid shots`")
    if rate is None:
        raise UsageError(f"{path} gives seconds, so --fps is needed to compare it with frame numbers.")
    changes = [
        (round(row.time("start") * rate), row["transition"])
        for row in rows
        if row["transition"] not in ("start", "split")
    ]
    return [Transition(frame, frame, kind != "cut") for frame, kind in changes]


def match_boundaries(reference: list[Transition], found: list[Transition]) -> list[dict[str, object]]:
    """One-to-one, within `TOLERANCE` frames. A match counts under the reference's kind, an insertion under its own."""
    left, matched = sorted(found), []
    for truth in sorted(reference, key=lambda truth: truth.last):
        if near := next(
            (one for one in left if one.last >= truth.first - TOLERANCE and one.first <= truth.last + TOLERANCE), None
        ):
            left.remove(near)
            matched.append(truth)
    rows: list[dict[str, object]] = []
    for name, kinds in (("cuts", [False]), ("gradual", [True]), ("all", [False, True])):
        total, right, inserted = (sum(one.gradual in kinds for one in group) for group in (reference, matched, left))
        rows.append(
            {
                "kind": name,
                "reference": total,
                "correct": right,
                "inserted": inserted,
                "insertion_rate": inserted / max(total, 1),
                "deletion_rate": (total - right) / max(total, 1),
                "precision": right / max(right + inserted, 1),
                "recall": right / max(total, 1),
                "f1": 2 * right / max(total + right + inserted, 1),
            }
        )
    return rows


def score_boundaries(
    reference: str | os.PathLike[str], found: str | os.PathLike[str], rate: float | None = None
) -> list[dict[str, object]]:
    return match_boundaries(_read(given_path(reference), rate), _read(given_path(found), rate))
