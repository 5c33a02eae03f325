"""Pictures in the terminal: real ones where it can show them, coloured half-blocks elsewhere."""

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

_LEVELS = [min(round(level / 4) * 4, 255) for level in range(256)] * 3  # so that colours repeat, and can be shared


@cache
def picture_kind() -> str:
    """`kitty`, `sixel` or `blocks`. It asks the terminal, so it must first be called before the app starts."""
    wanted = os.environ.get("HYBRID_PICTURES")
    # tmux answers for itself, not for the terminal that will have to draw.
    if wanted == "blocks" or not sys.stdout.isatty() or (not wanted and os.environ.keys() & {"TMUX", "NO_COLOR"}):
        return "blocks"

    found = textual_image.widget.AutoRenderable.__module__  # type: ignore[attr-defined]
    if wanted in ("kitty", "sixel"):
        return wanted
    return (
        "sixel" if found.endswith("sixel") else "kitty" if found.endswith("tgp") and _has_placeholders() else "blocks"
    )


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
            data = ImageOps.fit(self.image, (across, 2 * down), Image.Resampling.BICUBIC).point(_LEVELS).tobytes()
            colours = [_colour(data[at : at + 3]) for at in range(0, len(data), 3)]
            rows = [colours[at : at + across] for at in range(0, len(colours), across)]
            self._drawn[across, down] = [
                Strip([Segment("▀", Style.from_color(*pair)) for pair in zip(upper, lower, strict=True)], across)
                for upper, lower in zip(rows[::2], rows[1::2], strict=True)
            ]
        return self._drawn[across, down]


@lru_cache(2**15)
def _colour(rgb: bytes) -> Color:
    return Color("#" + rgb.hex(), ColorType.TRUECOLOR, triplet=ColorTriplet(*rgb))


def still_of(library: hybrid.Library, file: int, time: float) -> Still | None:
    data = library.thumbnail(file, time)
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
        if picture_kind() != "blocks":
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
            still.strips(*still.place(*self.content_size, self._crop).size)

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
