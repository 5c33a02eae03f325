"""A stretch of a recording that is to be taken away."""

import dataclasses
import math
import os
import re
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from hybrid.base.errors import HybridError, MediaError
from hybrid.base.records import Clip, Hit, Word
from hybrid.base.times import clock
from hybrid.exporting.sources import Source, Streams
from hybrid.formats.reading import Reading
from hybrid.formats.textfiles import printable
from hybrid.store.files import File

# Neither of these was measured.
_STILL_SECONDS = 3.0
_BREATH = 0.12  # word times are estimates, so a cut to words leaves this much on each side


class Skipped(NamedTuple):
    """A moment that an export left out. `number` is its place among those given, from 1."""

    number: int
    moment: Hit | Clip
    reason: str

    def __str__(self) -> str:
        return f"{self.moment.path} at {clock(self.moment.start)}: {self.reason.rstrip('.')}"


@dataclass(frozen=True)
class Cut:
    """`start` and `end` are times in the copy at `path`. `number` is the moment's place in the export, from 1."""

    number: int
    file: File
    path: str
    start: float
    end: float
    duration: float
    streams: Streams
    chosen_track: int | None
    note: str = ""
    captions: tuple[Word, ...] = ()  # timed from the cut's start

    @property
    def name(self) -> str:
        return printable(os.path.basename(self.path))

    @property
    def rate(self) -> Fraction:
        """0 for a sound or a photograph."""
        return Fraction(self.file.info.frame_rate or 0)

    @property
    def has_picture(self) -> bool:
        return self.file.info.kind != "audio"

    @property
    def has_sound(self) -> bool:
        return bool(self.streams.channels)

    @property
    def track(self) -> int:
        return self.chosen_track or self.streams.default_track

    @property
    def marker(self) -> str:
        """The note, on one line."""
        return printable(" ".join(self.note.split()))

    @property
    def channels(self) -> range:
        """Those that a timeline takes, counted from 1 through all tracks, as editing programs count them."""
        counts = self.streams.channels
        if not counts or (self.chosen_track is None and set(counts) == {1}):  # a camera stores a track a channel
            return range(1, len(counts) + 1)
        return range(sum(counts[: self.track - 1]) + 1, sum(counts[: self.track]) + 1)

    def frame_count(self, rate: Fraction) -> int:
        return max(round((self.end - self.start) * rate), 1)

    def clip_name(self) -> str:
        stem = re.sub(r"[^\w.-]+", "_", Path(self.name).stem)[:50]
        minutes, seconds = divmod(int(self.start), 60)
        return f"{self.number:03}_{stem}_{minutes}m{seconds:02}s.{'mp4' if self.has_picture else 'm4a'}"


class CutFailed(HybridError):
    """One cut's recording could not be read. The other cuts are not affected."""

    def __init__(self, cut: Cut, reason: str) -> None:
        super().__init__(reason)
        self.cut = cut


def cut_to_words(moment: Hit | Clip, reading: Reading) -> Clip | None:
    """To the words that were searched for, or in a moment that was chosen by hand to all of its words."""
    clip, is_chosen = Clip.of(moment), isinstance(moment, Clip)
    run = reading.between(*clip.words or (clip.start, clip.end)) if clip.words or is_chosen else range(0)
    if not (run or clip.words):
        return None
    first, last = clip.words or (reading.words[run.start].start, reading.words[run[-1]].end)
    start, end = reading.times(run) if run else (first, last)
    return dataclasses.replace(clip, start=max(start, first - _BREATH), end=min(end, last + _BREATH), time=first)


def padded(clip: Clip, file: File, pad: float) -> Clip:
    """The moment with its handles, inside its file and on whole frames, in the library's times."""
    clip = dataclasses.replace(clip, path=file.path)
    if file.info.kind == "image":
        return dataclasses.replace(clip, end=_STILL_SECONDS)
    start, end = max(clip.start - pad, 0.0), min(clip.end + pad, file.info.duration)
    if rate := Fraction(file.info.frame_rate or 0):
        # Whole frames are counted from the moment's own start, as a file's first frame need not be at zero.
        start = max(clip.start + math.floor((start - clip.start) * rate + 0.1) / rate, 0.0)
        end = start + max(round((end - start) * rate), 1) / rate
    return dataclasses.replace(clip, start=start, end=end)


def cut_from(number: int, clip: Clip, file: File, source: Source, streams: Streams) -> Cut:
    track = clip.track if streams.channels else None
    if track and not streams.online:  # its tracks are taken to be stereo, and it has at least this one
        streams = dataclasses.replace(streams, channels=(2,) * track)
    if track and track > len(streams.channels):
        raise MediaError(f"it has no sound track {track}")
    start, end = max(clip.start + source.shift, 0.0), clip.end + source.shift
    if end <= start or clip.start > file.info.duration:
        raise MediaError("the moment lies outside the recording")
    return Cut(
        number, file, source.path, start, end, max(file.info.duration + source.shift, end), streams, track, clip.note
    )


def main_rate(cuts: list[Cut]) -> Fraction:
    """The frame rate that most of the running time has. Above 240, a file's rate is only its clock's."""
    seconds: dict[Fraction, float] = defaultdict(float)
    for cut in cuts:
        if 0 < cut.rate <= 240:
            seconds[cut.rate] += cut.end - cut.start
    rate = max(seconds, key=seconds.__getitem__, default=Fraction(25))
    return rate / 2 if rate > 120 else rate


def largest_picture(cuts: list[Cut]) -> Cut:
    """The cut that gives a timeline its size: a film before any photograph."""
    return max(cuts, key=lambda cut: (cut.file.info.kind == "video", math.prod(cut.streams.shown_size)))
