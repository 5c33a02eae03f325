"""Clips counted in frames, as editing programs count them."""

from fractions import Fraction

from opentimelineio.opentime import RationalTime, TimeRange, from_timecode

from hybrid.exporting.clips import Cut, frame_count
from hybrid.store.files import File

_TIMECODE_RATES = (24000 / 1001, 24.0, 25.0, 30000 / 1001, 30.0, 48.0, 50.0, 60000 / 1001, 60.0)


def timecode_rate(rate: Fraction) -> float:
    return min(_TIMECODE_RATES, key=lambda standard: abs(standard - rate))


def drops_frames(file: File, rate: float) -> bool:
    """A file with no timecode of its own gets the drop-frame kind, which keeps up with the clock."""
    may_drop = round(rate) in (30, 60) and rate != round(rate)
    return may_drop and (";" in file.info.timecode or not file.info.timecode)


def first_frame(file: File, rate: float) -> int:
    """The file's own start timecode as a count of frames at `rate`."""
    own = timecode_rate(Fraction(file.info.frame_rate or 25))
    try:
        start = from_timecode(file.info.timecode, own) if file.info.timecode else RationalTime(0, own)
    except ValueError:
        return 0
    # Timecode counts nominal seconds, so 01:00:00:00 stays that at another rate.
    return round(float(start.value) * round(rate) / round(own))


def source_range(cut: Cut, rate: float) -> TimeRange:
    clip, file = cut
    first = first_frame(file, rate) + round(clip.start * rate)
    return TimeRange(RationalTime(first, rate), RationalTime(frame_count(clip, rate), rate))
