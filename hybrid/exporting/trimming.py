"""Moving a moment's in and out points: by word, by shot, by frame or by the second."""

import bisect
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from typing import Literal

from hybrid.base.records import Array, Clip, Shot
from hybrid.exporting.sources import source_of
from hybrid.formats.reading import Reading
from hybrid.store.files import File
lazy from hybrid.media.pictures import pictures_from

type Edge = Literal["in", "out"]
type Unit = Literal["word", "shot", "frame", "second"]
type Shown = tuple[float, float, Array]
_HAIR = 1e-3  # seconds; containers round their times by less
_FRAMES_AROUND = 8


class Trimmer:
    """For the moments of one recording. `side` is the longest side of the pictures that it gives."""

    def __init__(self, file: File, reading: Reading, shots: Sequence[Shot], side: int = 480) -> None:
        self.file, self.reading, self._shots, self._side = file, reading, shots, side
        self._decoded: dict[Edge, list[Shown]] = {"in": [], "out": []}

    def moved(self, clip: Clip, edge: Edge, unit: Unit, step: Literal[-1, 1]) -> Clip:
        """One step earlier or later, unless that would leave the recording, or nothing between the edges."""
        now = clip.start if edge == "in" else clip.end
        stops = sorted(self._stops(clip, edge, unit, step), reverse=step < 0)
        time = next((stop for stop in stops if (stop - now) * step > _HAIR), now)
        time = round(min(max(time, 0.0), self.file.info.duration), 6)
        start, end = (time, clip.end) if edge == "in" else (clip.start, time)
        if end - start < 2 * _HAIR:
            return clip
        words = clip.words if clip.words and start <= sum(clip.words) / 2 <= end else None
        time, said = clip.time if start <= clip.time < end else start, self.reading.between(start, end)
        return replace(clip, start=start, end=end, time=time, snippet=self.reading.text(said), words=words)

    def _stops(self, clip: Clip, edge: Edge, unit: Unit, step: int) -> list[float]:
        now, side = (clip.start, 0) if edge == "in" else (clip.end, 1)
        if unit == "shot":
            return [time for shot in self._shots for time in (shot.start, shot.end)]
        if unit == "word" and self.reading.words:
            inside = self.reading.between(clip.start, clip.end)
            own = (inside.start, inside.stop - 1)[side]
            # Silence beyond the outermost word goes before the word does.
            near = (own, own + step) if (step > 0) == (edge == "in") else (own + step,)
            return [self.reading.times(range(at, at + 1))[side] for at in near if 0 <= at < len(self.reading.words)]
        if unit != "frame":
            return [now + step]
        shown = self._frame(edge, now + step * 2 * _HAIR)
        return list(shown[:2]) if shown else [now + step * float(1 / Fraction(self.file.info.frame_rate or 25))]

    def picture(self, clip: Clip, edge: Edge) -> Array | None:
        """The moment's first or last frame, as RGB. None if there is no film to read it from."""
        shown = self._frame(edge, clip.start + _HAIR if edge == "in" else clip.end - 2 * _HAIR)
        return shown[2] if shown else None

    def _frame(self, edge: Edge, time: float) -> Shown | None:
        """Some frames around it are kept too, so that most steps decode nothing."""
        if self.file.info.kind != "video" or self.file.offline:
            return None
        if not (held := self._decoded[edge]) or not held[0][0] <= time < held[-1][1]:
            (path, shift), held[:] = source_of(self.file), []
            reach = _FRAMES_AROUND / float(Fraction(self.file.info.frame_rate or 25))
            with closing(pictures_from(path, max(time + shift - reach, 0), self._side)) as frames:
                for start, end, pixels in frames:
                    held.append((start - shift, end - shift, pixels))
                    if end - shift > time + reach:
                        break
        return held[max(bisect.bisect_right(held, time, key=lambda shown: shown[0]) - 1, 0)] if held else None
