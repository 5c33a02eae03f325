"""Pictures in the terminal: real ones where it can show them, coloured text cells elsewhere."""

import io
import os
import sys
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from typing import Any

from PIL import Image, ImageOps
from rich.color import Color, ColorType
from rich.color_triplet import ColorTriplet
from rich.segment import Segment
from rich.style import Style
from textual.app import ComposeResult
from textual.filter import ANSIToTruecolor, LineFilter
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget
lazy import textual_image.widget
lazy from textual_image._terminal import TerminalError, capture_terminal_response
lazy from textual_image.widget import SixelImage, SixelOptions, TGPImage

import hybrid

GLYPHS = ("blocks", "quadrants", "sextants")


@cache
def picture_kind() -> str:
    """`kitty`, `sixel`, or one of `GLYPHS`. It asks the terminal, so it must first be called before the app starts."""
    if (wanted := os.environ.get("HYBRID_PICTURES", "")) in GLYPHS:
        return wanted
    # tmux answers for itself, not for the terminal that will have to draw.
    if not sys.stdout.isatty() or (not wanted and os.environ.keys() & {"TMUX", "NO_COLOR"}):
        return _glyphs_at_hand()
    found = textual_image.widget.AutoRenderable.__module__  # type: ignore[attr-defined]
    if wanted in ("kitty", "sixel"):
        return wanted
    if found.endswith("sixel"):
        return "sixel"
    return "kitty" if found.endswith("tgp") and _has_placeholders() else _glyphs_at_hand()


def _glyphs_at_hand() -> str:
    """Few fonts have sextants, but some terminals draw them by themselves. The Linux console lacks even quadrants."""
    if os.environ.get("TERM") == "linux":
        return "blocks"
    draws_them = os.environ.keys() & {"VTE_VERSION", "KITTY_WINDOW_ID", "WEZTERM_PANE", "GHOSTTY_RESOURCES_DIR"}
    return "sextants" if draws_them and "TMUX" not in os.environ else "quadrants"


def _has_placeholders() -> bool:
    """Before 0.28 Kitty has its protocol, but not the part of it that places pictures among text."""
    try:
        with capture_terminal_response("\x1b_G", "\x1b\\", 0.2) as answer:
            print("\x1b_Gi=1,s=1,v=1,a=q,t=d,f=24,U=1;AAAA\x1b\\", end="", flush=True)
    except TerminalError, TimeoutError:
        return False
    return ";OK" in answer.sequence


class Still:
    """A picture, which remembers how it was last drawn."""

    def __init__(self, image: Image.Image) -> None:
        self.image = image
        self._drawn: dict[tuple[int, int], list[Strip]] = {}

    def place(self, width: int, height: int, crop: float = 0.0) -> Region:
        """The cells that it takes when centred in so many. Up to `crop` of it is cut off to fill them all."""
        # A cell is twice as tall as it is wide.
        fits, fills = sorted((width / self.image.width, 2 * height / self.image.height))
        if fits >= (1 - crop) * fills:
            return Region(0, 0, width, height)
        across, down = max(round(self.image.width * fits), 1), max(round(self.image.height * fits / 2), 1)
        return Region((width - across) // 2, (height - down) // 2, across, down)

    def strips(self, across: int, down: int) -> list[Strip]:
        if (across, down) not in self._drawn:
            fitted = hybrid.text_cells(
                self.image, across, down, picture_kind() if picture_kind() in GLYPHS else "blocks"
            )
            cells = [Segment(sign, Style.from_color(_colour(ink), _colour(paper))) for sign, ink, paper in fitted]
            self._drawn[across, down] = [Strip(cells[at : at + across], across) for at in range(0, len(cells), across)]
        return self._drawn[across, down]


@lru_cache(2**15)
def _colour(rgb: bytes) -> Color:
    return Color("#" + rgb.hex(), ColorType.TRUECOLOR, triplet=ColorTriplet(*rgb))


def still_of(library: hybrid.Library, file: int, time: float) -> Still | None:
    data = library.thumbnail(file, time)
    return _decoded(data) if data else None


def still_for(library: hybrid.Library, moment: hybrid.Hit) -> Still | None:
    data = library.picture_of(moment)
    return _decoded(data) if data else None


@lru_cache(128)
def _decoded(data: bytes) -> Still | None:
    try:
        return Still(Image.open(io.BytesIO(data), formats=["WEBP"]).convert("RGB"))
    except OSError:
        return None


class Picture(Widget):
    """Shows a still as large as fits. With none, it shows its `sign`."""

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None, *, crop: float = 0.0) -> None:
        super().__init__(id=id)
        self._crop = crop
        self.still: Still | None = None
        self._sign, self._paper = "", Style()
        self._real: Any = None

    def compose(self) -> ComposeResult:
        if picture_kind() not in GLYPHS:
            sixel = partial(SixelImage, sixel_options=SixelOptions(quantize="adaptive"))
            self._real = (TGPImage if picture_kind() == "kitty" else sixel)(classes="real")
            yield self._real

    def show(self, still: Still | None, sign: str = "") -> None:
        if (still, sign) != (self.still, self._sign):
            self.still, self._sign = still, sign
            self.on_resize()
            self.refresh()

    def on_resize(self) -> None:
        if self._real is not None:
            self._real.image = self._framed(self.still) if self.still and all(self.content_size) else None

    def _framed(self, still: Still) -> Image.Image:
        """The picture on a clear sheet of the widget's shape, so that each one covers all of the last."""
        (width, height), place = self.content_size, still.place(*self.content_size, self._crop)
        cell = -(-still.image.width // place.width)
        fitted = ImageOps.fit(still.image, (place.width * cell, place.height * 2 * cell), Image.Resampling.BICUBIC)
        sheet = Image.new("RGBA", (width * cell, height * 2 * cell))
        sheet.paste(fitted, (place.x * cell, place.y * 2 * cell))
        return sheet

    def prepare(self, still: Still | None) -> None:
        """Do the drawing ahead, on whichever thread calls."""
        if still and self._real is None and all(self.content_size):
            for strip in still.strips(*still.place(*self.content_size, self._crop).size):
                strip.render(self.app.console)  # each cell's style remembers its escape codes

    def get_line_filters(self) -> Sequence[LineFilter]:
        """The filter for named colours has nothing to do here, and would take longer than the drawing."""
        return [one for one in super().get_line_filters() if not (self.still and isinstance(one, ANSIToTruecolor))]

    def render_lines(self, crop: Region) -> list[Strip]:
        self._paper = self.rich_style
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        (width, height), paper = self.content_size, self._paper
        if self.still is None or self._real is not None:
            return Strip([Segment((self._sign if y == height // 2 else "").center(width)[:width], paper)])
        place = self.still.place(width, height, self._crop)
        if not place.y <= y < place.bottom:
            return Strip.blank(width, paper)
        drawn = self.still.strips(*place.size)[y - place.y]
        return Strip([Segment(" " * place.x, paper), *drawn, Segment(" " * (width - place.right), paper)], width)
