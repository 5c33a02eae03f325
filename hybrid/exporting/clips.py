"""A stretch of a recording that is to be taken away."""

from dataclasses import dataclass
from fractions import Fraction

from hybrid.library.files import File

STILL_SECONDS = 3.0


@dataclass(frozen=True)
class Clip:
    """`time` is the instant that stands for it, and `file` its recording's id in the library."""

    path: str
    start: float
    end: float
    time: float
    snippet: str = ""
    file: int = 0


Cut = tuple[Clip, File]


def usual_rate(cuts: list[Cut]) -> Fraction:
    """The frame rate that most of the running time has."""
    seconds: dict[Fraction, float] = {}
    for clip, file in cuts:
        if 0 < (rate := Fraction(file.info.frame_rate or 0)) <= 120:
            seconds[rate] = seconds.get(rate, 0) + clip.end - clip.start
    return max(seconds, key=seconds.__getitem__, default=Fraction(25))
