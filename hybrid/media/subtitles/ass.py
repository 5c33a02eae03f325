"""SubStation Alpha: the format of .ass files, and the one that FFmpeg decodes every text track into."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hybrid.base.errors import MediaError
from hybrid.base.times import parse_time
from hybrid.media.subtitles.track import Cue, inline_time

_COLUMNS = ("layer", "start", "end", "style", "name", "marginl", "marginr", "marginv", "effect", "text")
_BLOCK = re.compile(r"(\{[^{}]*\})")


class Event(NamedTuple):
    start: float
    end: float
    effect: str
    text: str
    is_comment: bool = False
    actor: str = ""


def script_events(script: str) -> Iterator[Event]:
    columns = list(_COLUMNS)
    for line in re.split(r"(?i)\[events\]", script, maxsplit=1)[-1].split("\n"):
        kind, _, rest = line.strip().partition(":")
        if (kind := kind.lower()) == "format":
            columns = [column.strip().lower() for column in rest.split(",")]
            if "start" in columns and "text" not in columns:
                raise MediaError(f"its Format line names no Text column: {line.strip()[:120]}")
        elif kind in ("dialogue", "comment"):
            cells = dict(zip(columns, rest.strip().split(",", len(columns) - 1), strict=False))
            start, end = (_seconds(cells.get(name, "")) for name in ("start", "end"))
            if start is not None and end is not None:
                effect, actor = cells.get("effect", "").strip(), cells.get("name", cells.get("actor", "")).strip()
                yield Event(start, end, effect, cells.get("text", ""), kind == "comment", actor)
            elif kind == "dialogue" and "text" in cells:
                raise MediaError(f"a subtitle line is malformed: {line.strip()[:60]}")


def _seconds(stamp: str) -> float | None:
    """Some writers put a colon before the hundredths."""
    return 0.0 if stamp.strip().startswith("-") else parse_time(re.sub(r"(:\d+:\d+):", r"\1.", stamp))


def decoded_event(start: float, end: float, line: bytes) -> Event:
    """A decoder's line has no times, and eight columns before its text."""
    *cells, effect, text = ["", *line.decode(errors="replace").split(",", 8)]
    return Event(start, end, effect, text, actor=cells[4].strip() if len(cells) == 8 else "")


def event_cues(events: list[Event]) -> list[Cue]:
    # Aegisub turns a karaoke line into many `fx` lines for each syllable, and keeps the line as a comment.
    sung = [event for event in events if event.is_comment and event.effect == "karaoke"]
    shown = [event for event in events if not event.is_comment and not (sung and event.effect == "fx")]
    return [Cue(event.start, event.end, "".join(_pieces(event)), event.actor or None) for event in shown + sung]


def _pieces(event: Event) -> Iterator[str]:
    """Its text without drawings and comments. Styles stay, since they may highlight a word."""
    is_drawing, time = False, event.start
    for at, piece in enumerate(_BLOCK.split(event.text)):
        if at % 2 == 0:
            yield "" if is_drawing else re.sub(r"\\[Nn]", "\n", piece).replace(r"\h", " ")
            continue
        for scale in re.findall(r"\\p(\d)", piece):
            is_drawing = scale != "0"
        for hundredths in re.findall(r"\\(?:k[fo]?|K)(\d{1,7}(?:\.\d+)?)", piece):
            yield inline_time(time)
            time += float(hundredths) / 100
        if piece.startswith("{\\"):
            yield piece
