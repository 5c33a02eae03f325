"""One set of subtitles as it was read, before any judgement of it."""

from dataclasses import dataclass
from typing import NamedTuple


class Cue(NamedTuple):
    """`text` may hold markup, and times written as `<1:02.5>` before the words that begin then."""

    start: float
    end: float
    text: str
    speaker: str | None = None


@dataclass(frozen=True)
class Track:
    """`name` is for messages, and `label` is what its maker called it, such as `en forced` or `Signs & Songs`."""

    name: str
    cues: list[Cue]
    language: str | None
    source: str
    label: str = ""
    is_default: bool = False


def inline_time(seconds: float) -> str:
    minutes, rest = divmod(max(seconds, 0.0), 60)
    return f"<{minutes // 60:.0f}:{minutes % 60:.0f}:{rest:.3f}>"


def programme_start(first: float) -> float:
    """The whole hour that timecodes count from, given the first. A slate may come in the minutes before it."""
    return (first + 120) // 3600 * 3600
