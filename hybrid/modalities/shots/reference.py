"""Master shot references: a collection's official shots, used in place of detection."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from hybrid.base.errors import UsageError
from hybrid.formats.tables import Row, find_table
from hybrid.formats.textfiles import read_text

_COLUMNS = {
    "file": ("video", "path", "filename", "name"),
    "shot": ("id", "shot_id"),
    "start": ("start_time", "begin", "from", "in"),
}


@dataclass(frozen=True)
class Reference:
    """One recording's shots: each id with its start, in seconds or, if `in_frames`, as a frame number."""

    starts: tuple[tuple[str, float], ...]
    in_frames: bool


def video_name(path: str) -> str:
    return os.path.splitext(path.replace("\\", "/").rpartition("/")[2])[0]


def read_references(path: Path) -> dict[str, Reference]:
    """References by the case-folded name of their video, from one file or a folder of them."""
    if not path.exists():
        raise UsageError(f"{path}: no such file or folder")
    kinds = (".msb", ".tsv", ".csv")
    files = sorted(f for f in path.rglob("[!.]*") if f.suffix.lower() in kinds) if path.is_dir() else [path]
    references: dict[str, Reference] = {}
    owners: dict[str, str] = {}
    for file in files:
        for video, reference in _read(file).items():
            for name, _ in reference.starts:
                if name in owners:
                    raise UsageError(f"{file}: the shot id {name} is already used by {owners[name]}")
                owners[name] = video
            references[video.casefold()] = reference
    if not references:
        raise UsageError(f"{path}: no shots found (expected .msb, V3C .tsv, or a table with a start column)")
    return references


def _read(file: Path) -> dict[str, Reference]:
    text = read_text(file)
    if (rows := find_table(text, file, {"startframe": ()}, ["startframe"])) is not None:
        starts = [("", float(row.frame("startframe"))) for row in rows]
    elif file.suffix.lower() != ".msb" and (rows := find_table(text, file, _COLUMNS, ["start"])) is not None:
        by_video: dict[str, list[Row]] = {}
        for row in rows:
            by_video.setdefault(video_name(row["file"]) or file.stem, []).append(row)
        return {
            video: _reference(video, [(row["shot"], row.time("start")) for row in rows], file, in_frames=False)
            for video, rows in by_video.items()
        }
    elif (starts := _listed_frames(text, file)) and file.suffix.lower() == ".csv":
        raise UsageError(f"{file}: add a header line with a `start` column, to say that these are times")
    return {file.stem: _reference(file.stem, starts, file, in_frames=True)} if starts else {}


def _listed_frames(text: str, file: Path) -> list[tuple[str, float]]:
    """Each shot's first and last frame on a line, under any lines of introduction."""
    starts: list[tuple[str, float]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if first := re.match(r'\s*"?(\d{1,12})"?[\s,;]+"?\d', line):
            starts.append(("", float(first[1])))
        elif starts and re.match(r"\s*[^#\s].*\w", line):
            raise UsageError(f"{file}, line {number}: this should be a shot's first and last frame")
    return starts


def _reference(video: str, starts: list[tuple[str, float]], file: Path, *, in_frames: bool) -> Reference:
    ordered = sorted(starts, key=lambda start: start[1])
    if len({start for _, start in ordered}) < len(ordered):
        raise UsageError(f"{file}: two shots of {video} start at the same time")
    named = [(name or f"shot{video}_{number}", start) for number, (name, start) in enumerate(ordered, 1)]
    return Reference(tuple((re.sub(r"\s", "_", name), start) for name, start in named), in_frames)
