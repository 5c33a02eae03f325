"""A recording's frames in the terminal, for where there is no player or no display."""

import asyncio
import bisect
import math
import time
from collections.abc import Iterator
from typing import Any

from PIL import Image
from textual.app import ComposeResult
from textual.widgets import Label, Static

import hybrid
from tui.charts import bar
from tui.output import file_name
from tui.page import Page
from tui.widgets.card import plain
from tui.widgets.key_bar import KeyBar
from tui.widgets.picture import GLYPHS, Picture, Still, picture_kind, still_of

_FRAME_SECONDS = 0.1


class FramesScreen(Page[None], places=("Frames", "Other screens")):
    def __init__(self, file: hybrid.File, start: float, end: float | None = None) -> None:
        """Playing pauses at `end`, and can be taken up again."""
        super().__init__()
        self._end = end or 0.0
        self._file, self._cues = file, list[hybrid.Word]()
        self._picture, self._words, self._place = Picture("large"), Static(id="spoken"), Static(id="place")
        self._frames: Iterator[tuple[float, float, Any]] | None = None
        self._shown = (start, start)
        self.position, self._playing = start, False

    def compose(self) -> ComposeResult:
        yield Label(plain(file_name(self._file.path)), classes="heading")
        yield from (self._picture, self._words, self._place, KeyBar())

    def on_mount(self) -> None:
        async def begin() -> None:
            self._cues = await self.engine(lambda: hybrid.cues_of(self.library.transcript(self._file.id)))
            await self._show(self.position)

        self.attempt(begin())

    def _still_at(self, moment: float) -> Still | None:
        """Reads on from the last frame where that is near, and seeks otherwise."""
        if self._file.info.kind != "video":
            self._shown = (moment, moment + _FRAME_SECONDS)
            return still_of(self.library, self._file.id, 0)
        if self._frames is None or not self._shown[0] <= moment < self._shown[1] + 2:
            self._frames = hybrid.pictures_from(self._file.path, moment, 240 if picture_kind() in GLYPHS else 720)
        elif moment < self._shown[1]:
            return self._picture.still
        for start, end, pixels in self._frames:
            if moment < end:
                self._shown, still = (start, end), Still(Image.fromarray(pixels))
                self._picture.prepare(still)
                return still
        return self._picture.still

    async def _show(self, moment: float) -> None:
        duration = self._file.info.duration
        self.position = moment = min(max(moment, 0), duration)
        self._picture.show(still := await self.engine(self._still_at, moment), "" if still else "♪ no picture")
        at = bisect.bisect_right(self._cues, moment + 0.01, key=lambda cue: cue.start) - 1
        self._words.update(plain(self._cues[at].text if at >= 0 and moment < self._cues[at].end + 1 else ""))
        times = f" {'▶' if self._playing else '⏸'} {hybrid.clock(moment, 2)} / {hybrid.clock(duration)} "
        gone = bar(moment / (duration or 1), max(self.size.width - len(times) - 1, 1))
        self._place.update(plain(times) + plain(gone, "$accent on $panel"), layout=False)

    def action_seek(self, seconds: float) -> None:
        """A step of 0 seconds goes to the next frame, and a tiny negative one to the frame before."""
        self._playing = False
        target = self.position + seconds if abs(seconds) >= 1 else self._shown[not seconds] + (seconds or 1e-3)
        # A step of one frame counts from the frame that is shown, so the next key has to wait for it.
        self.position = min(max(target, 0), self._file.info.duration)
        self.attempt(self._show(target), "frames", holds=abs(seconds) < 1)

    def action_pause(self) -> None:
        self._playing = not self._playing
        self.attempt(self._play() if self._playing else self._show(self.position), "frames", holds=False)

    async def _play(self) -> None:
        origin = time.monotonic() - self.position
        until = min(self._end if self.position < self._end else math.inf, self._file.info.duration)
        while self.position < until:
            await asyncio.gather(self._show(min(time.monotonic() - origin, until)), asyncio.sleep(_FRAME_SECONDS))
        self.action_pause()
