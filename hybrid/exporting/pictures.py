"""Contact sheets, and the map of a collection."""

import colorsys
import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from PIL import Image, ImageDraw, ImageFont, ImageOps
lazy from matplotlib import get_data_path

from hybrid.base.errors import UsageError
from hybrid.base.records import Clip, Hit
from hybrid.base.times import clock
from hybrid.formats.textfiles import printable
from hybrid.media.outputs import picture_mark

_CELL, _CAPTION, _GAP = (320, 180), 46, 12
_PAPER, _INK, _FAINT = "#14171c", "#e8eaed", "#9aa3ad"


type Thumbnails = Callable[[int, float], bytes | None]  # by a file's id and a time


class Theme(Protocol):
    """What the map needs of a cluster."""

    @property
    def number(self) -> int: ...
    @property
    def concepts(self) -> Sequence[str]: ...
    @property
    def examples(self) -> Sequence[Hit]: ...


def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"), size)


def _thumbnail(data: bytes | None, size: tuple[int, int]) -> Image.Image:
    return ImageOps.pad(Image.open(io.BytesIO(data), formats=["WEBP"]), size) if data else Image.new("RGB", size)


def _caption(number: int, clip: Clip) -> tuple[str, str]:
    span = f"{clock(clip.start)}–{clock(clip.end)}"
    return f"{number}. {printable(Path(clip.path).name)}", f"{span}  {printable(clip.snippet)}"


def write_sheet(picture_of: Callable[[Clip], bytes | None], clips: list[Clip], path: Path) -> None:
    columns, step = min(len(clips), max(4, int(len(clips) ** 0.5))), (_CELL[0] + _GAP, _CELL[1] + _CAPTION + _GAP)
    sheet = Image.new("RGB", (columns * step[0] + _GAP, -(-len(clips) // columns) * step[1] + _GAP), _PAPER)
    pen, font = ImageDraw.Draw(sheet), _font(14)
    for at, clip in enumerate(clips):
        left, top = _GAP + at % columns * step[0], _GAP + at // columns * step[1]
        sheet.paste(_thumbnail(picture_of(clip), _CELL), (left, top))
        for row, (line, colour) in enumerate(zip(_caption(at + 1, clip), (_INK, _FAINT), strict=True)):
            while font.getlength(line) > _CELL[0]:
                line = line[:-2] + "…"
            pen.text((left, top + _CELL[1] + 5 + 19 * row), line, colour, font)
    sheet.save(path, exif=picture_mark())


def draw_map(
    thumbnails: Thumbnails, clusters: Sequence[Theme], points: list[tuple[float, float, int]], path: Path
) -> None:
    """A dot for each shot, and each cluster's most typical picture and name at its middle."""
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg", ".webp"):
        raise UsageError("A map is saved as .png, .jpg or .webp.")
    width, height, margin = 1800, 1200, 70
    sheet = Image.new("RGB", (width + 2 * margin, height + 2 * margin), _PAPER)
    pen, font = ImageDraw.Draw(sheet), _font(15)
    for x, y, number in points:
        pen.circle((margin + x * width, margin + y * height), 4, cluster_colour(number))
    for cluster in clusters:
        if own := [(x, y) for x, y, number in points if number == cluster.number]:
            x, y = (
                margin + round(sorted(axis)[len(own) // 2] * side)
                for axis, side in zip(zip(*own, strict=True), (width, height), strict=True)
            )
            picture = _thumbnail(thumbnails(cluster.examples[0].file, cluster.examples[0].time), (96, 54))
            sheet.paste(ImageOps.expand(picture, 2, cluster_colour(cluster.number)), (x - 50, y - 66))
            pen.text(
                (x, y + 8),
                f"{cluster.number} {', '.join(cluster.concepts[:2])}",
                _INK,
                font,
                "mt",
                stroke_width=3,
                stroke_fill=_PAPER,
            )
    sheet.save(path, exif=picture_mark())


def cluster_colour(number: int) -> str:
    return "#" + "".join(f"{round(255 * part):02x}" for part in colorsys.hsv_to_rgb(number * 0.618034 % 1, 0.6, 0.9))
