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
    in_frames = file.suffix.lower() == ".msb" or "startframe" in text[:300].lower()
    if not in_frames and (rows := find_table(text, file, _COLUMNS, ["start"])) is not None:
        by_video: dict[str, list[Row]] = {}
        for row in rows:
            by_video.setdefault(video_name(row["file"]) or file.stem, []).append(row)
        return {
            video: _reference(video, [(row["shot"], row.time("start")) for row in rows], file, in_frames=False)
            for video, rows in by_video.items()
        }
    firsts = [re.match(r'\s*"?(\d+)"?[\s,;]+"?\d', line) for line in text.split("\n")]
    starts = [("", float(first[1])) for first in firsts if first]
    if starts and file.suffix.lower() == ".csv" and not in_frames:
        raise UsageError(f"{file}: add a header line with a `start` column, to say that these are times")
    return {file.stem: _reference(file.stem, starts, file, in_frames=True)} if starts else {}


def _reference(video: str, starts: list[tuple[str, float]], file: Path, *, in_frames: bool) -> Reference:
    ordered = sorted(starts, key=lambda start: start[1])
    if len({start for _, start in ordered}) < len(ordered):
        raise UsageError(f"{file}: two shots of {video} start at the same time")
    named = [(name or f"shot{video}_{number}", start) for number, (name, start) in enumerate(ordered, 1)]
    return Reference(tuple((re.sub(r"\s", "_", name), start) for name, start in named), in_frames)
