"""A stretch of a recording that is to be taken away."""

from fractions import Fraction

from hybrid.base.records import Clip
from hybrid.store.files import File

STILL_SECONDS = 3.0


Cut = tuple[Clip, File]


def frame_count(clip: Clip, rate: Fraction | float) -> int:
    return max(round((clip.end - clip.start) * rate), 1)


def usual_rate(cuts: list[Cut]) -> Fraction:
    """The frame rate that most of the running time has."""
    seconds: dict[Fraction, float] = {}
    for clip, file in cuts:
        if 0 < (rate := Fraction(file.info.frame_rate or 0)) <= 120:
            seconds[rate] = seconds.get(rate, 0) + clip.end - clip.start
    return max(seconds, key=seconds.__getitem__, default=Fraction(25))
