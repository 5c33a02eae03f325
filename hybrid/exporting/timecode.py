"""Clips counted in frames, as editing programs count them (SMPTE 12M).

OpenTimelineIO's timecode knows no rate under 23.976 or over 60, and cameras have both.
"""

import re
from fractions import Fraction

from hybrid.exporting.clips import Cut, main_rate

_NTSC = Fraction(1000, 1001)
_SEQUENCE_RATES = (
    *(whole * _NTSC for whole in (24, 30, 48, 60, 120)),
    *map(Fraction, (24, 25, 30, 48, 50, 60, 100, 120)),
)
_LABEL = re.compile(r"(\d+):(\d\d):(\d\d)[:;.](\d+)")


def file_rate(cut: Cut, otherwise: Fraction) -> Fraction:
    """The nearest rate that a timeline can state: a whole number, or NTSC's 1000/1001 of one."""
    if not 0 < cut.rate <= 1000:
        return otherwise
    whole = Fraction(max(round(cut.rate), 1))
    return min((whole, whole * _NTSC) if whole % 6 == 0 else (whole,), key=lambda rate: abs(rate - cut.rate))


def sequence_rate(cuts: list[Cut], highest: int) -> Fraction:
    """The standard rate nearest to the cuts' own, and if possible a multiple or a fraction of it: 50 for 100."""
    own = main_rate(cuts)

    def misfit(rate: Fraction) -> tuple[bool, Fraction]:
        ratio = max(rate / own, own / rate)
        return abs(ratio / round(ratio) - 1) > 0.0005, ratio  # half of what sets NTSC rates apart

    return min((rate for rate in _SEQUENCE_RATES if rate <= highest), key=misfit)


def drops_frames(cut: Cut, rate: Fraction) -> bool:
    """A file with no timecode of its own gets the drop-frame kind, which keeps up with the clock."""
    if rate.denominator == 1 or round(rate) % 30:
        return False
    return ";" in cut.streams.timecode or (not cut.streams.timecode and rate < 60)


def first_frame(cut: Cut, rate: Fraction) -> int:
    """The file's start timecode as a count of frames at `rate`. 01:00:00:00 stays that at any rate."""
    if not (label := _LABEL.fullmatch(cut.streams.timecode)):
        return 0
    hours, minutes, seconds, frames = map(int, label.groups())
    minutes, base = 60 * hours + minutes, round(rate)
    dropped = base // 15 * (minutes - minutes // 10) if drops_frames(cut, rate) else 0
    return (60 * minutes + seconds) * base + frames * base // round(file_rate(cut, Fraction(25))) - dropped


def source_frame(cut: Cut, rate: Fraction) -> int:
    """Where the cut begins in its file's timecode."""
    return first_frame(cut, rate) + round(cut.start * rate)


def timecode(frame: int, rate: Fraction, drop: bool) -> str:
    base = round(rate)
    if drop:  # the first labels of each minute are left out, except in every tenth minute
        skipped = base // 15
        tens, rest = divmod(frame, 600 * base - 9 * skipped)
        frame += skipped * (9 * tens + max(rest - skipped, 0) // (60 * base - skipped))
    seconds, frames = divmod(frame, base)
    return f"{seconds // 3600 % 24:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{';' if drop else ':'}{frames:02}"
