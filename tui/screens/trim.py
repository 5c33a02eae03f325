"""Setting a moment's in and out points, with its first and last frame in view."""

from typing import Literal

from PIL import Image
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Label

import hybrid
from tui.output import file_name
from tui.page import Page
from tui.screens.playing import play
from tui.widgets.card import plain
from tui.widgets.key_bar import KeyBar
from tui.widgets.picture import Picture, Still, still_of
from tui.widgets.text_pane import TextPane

type Edge = Literal["in", "out"]
_EDGES: tuple[Edge, Edge] = ("in", "out")


class TrimScreen(Page[hybrid.Clip | None], places=("Trimming", "Other screens")):
    def __init__(self, trimmer: hybrid.Trimmer, clip: hybrid.Clip) -> None:
        super().__init__()
        self._trimmer, self._steps = trimmer, [clip]
        self._edge: Edge = "in"
        self._pictures, self._labels = {edge: Picture() for edge in _EDGES}, {edge: Label() for edge in _EDGES}
        self._heading, self._words = Label(classes="heading"), TextPane()
        self.set_class(trimmer.file.info.kind == "video", "pictured")
        self.set_class(bool(trimmer.reading.words), "worded")

    def compose(self) -> ComposeResult:
        yield self._heading
        yield Horizontal(*(Vertical(self._labels[edge], self._pictures[edge]) for edge in _EDGES), id="edges")
        yield from (self._words, KeyBar())

    def on_mount(self) -> None:
        self._show()

    def _show(self) -> None:
        clip, reading = self._steps[-1], self._trimmer.reading
        self._heading.update(plain(f"Trim {file_name(clip.path)}") + plain(f"  {clip.end - clip.start:.2f} s", "dim"))
        for edge, time, frame in zip(_EDGES, (clip.start, clip.end), ("first", "last"), strict=True):
            label = f"{edge.capitalize()} {hybrid.clock(time, 2)}" + f", {frame} frame" * self.has_class("pictured")
            self._labels[edge].update(label, layout=False)
            self._labels[edge].set_class(edge == self._edge, "chosen")
        inside = reading.between(clip.start, clip.end)
        self._words.shaded = [(inside, "on $primary 45%")]
        word = min(max(inside.start if self._edge == "in" else inside.stop - 1, 0), len(reading.words) - 1)
        self._words.show(reading, word, down=0.3 if self._edge == "in" else 0.7)
        self.attempt(self._draw(clip), "frames", holds=False)

    async def _draw(self, clip: hybrid.Clip) -> None:
        for edge in sorted(_EDGES, key=lambda edge: edge != self._edge) if self.has_class("pictured") else ():
            self._pictures[edge].show(await self.engine(self._still, clip, edge))

    def _still(self, clip: hybrid.Clip, edge: Edge) -> Still | None:
        """An offline recording has only its thumbnails."""
        pixels, time = self._trimmer.picture(clip, edge), clip.start if edge == "in" else clip.end - 0.01
        still = still_of(self.library, clip.file, time) if pixels is None else Still(Image.fromarray(pixels))
        self._pictures[edge].prepare(still)
        return still

    def action_other_edge(self) -> None:
        self._edge = "out" if self._edge == "in" else "in"
        self._show()

    def action_step(self, unit: Literal["word", "shot", "frame", "second"], step: Literal[-1, 1]) -> None:
        async def move() -> None:
            clip = await self.engine(self._trimmer.moved, self._steps[-1], self._edge, unit, step)
            self._steps += [clip] * (clip != self._steps[-1])
            self._show()

        self.attempt(move())

    def action_undo(self) -> None:
        del self._steps[max(len(self._steps) - 1, 1) :]
        self._show()

    def action_play(self) -> None:
        clip = self._steps[-1]
        self.attempt(play(self, clip.file, clip.start, clip.end, clip.track), "play")

    def action_keep(self) -> None:
        self.dismiss(self._steps[-1])
