"""Contact sheets, and the map of a collection."""

import base64
import colorsys
import html
import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from PIL import Image, ImageDraw, ImageFont, ImageOps
lazy from matplotlib import get_data_path

from hybrid.base.errors import UsageError
from hybrid.base.records import Clip, Hit
from hybrid.base.times import clock
from hybrid.exporting.sources import Source
from hybrid.formats.textfiles import printable
from hybrid.media.outputs import picture_mark

_CELL, _CAPTION, _GAP = (320, 180), 46, 12
_PAPER, _INK, _FAINT = "#14171c", "#e8eaed", "#9aa3ad"
_STYLE = """body{font:15px/1.4 system-ui,sans-serif;margin:2rem;color-scheme:light dark}
main{display:grid;gap:1.2rem;grid-template-columns:repeat(auto-fill,minmax(260px,1fr))}figure{margin:0}
img,.blank{width:100%;aspect-ratio:16/9;object-fit:contain;background:#111;border-radius:6px;display:block}
figcaption{overflow-wrap:anywhere;margin-top:.3rem}p{margin:.2rem 0;opacity:.7}"""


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


def _thumbnail(thumbnails: Thumbnails, file: int, time: float, size: tuple[int, int]) -> Image.Image:
    data = thumbnails(file, time)
    return ImageOps.pad(Image.open(io.BytesIO(data), formats=["WEBP"]), size) if data else Image.new("RGB", size)


def _caption(number: int, clip: Clip) -> tuple[str, str]:
    span = f"{clock(clip.start)}–{clock(clip.end)}"
    return f"{number}. {printable(Path(clip.path).name)}", f"{span}  {printable(clip.snippet)}"


def write_sheet(thumbnails: Thumbnails, clips: list[Clip], path: Path) -> None:
    columns, step = min(len(clips), max(4, int(len(clips) ** 0.5))), (_CELL[0] + _GAP, _CELL[1] + _CAPTION + _GAP)
    sheet = Image.new("RGB", (columns * step[0] + _GAP, -(-len(clips) // columns) * step[1] + _GAP), _PAPER)
    pen, font = ImageDraw.Draw(sheet), _font(14)
    for at, clip in enumerate(clips):
        left, top = _GAP + at % columns * step[0], _GAP + at // columns * step[1]
        sheet.paste(_thumbnail(thumbnails, clip.file, clip.time, _CELL), (left, top))
        for row, (line, colour) in enumerate(zip(_caption(at + 1, clip), (_INK, _FAINT), strict=True)):
            while font.getlength(line) > _CELL[0]:
                line = line[:-2] + "…"
            pen.text((left, top + _CELL[1] + 5 + 19 * row), line, colour, font)
    sheet.save(path, exif=picture_mark())


def write_page(thumbnails: Thumbnails, linked: list[tuple[Clip, Source]], title: str, path: Path) -> None:
    figures = []
    for number, (clip, source) in enumerate(linked, 1):
        name, detail = _caption(number, clip)
        data = thumbnails(clip.file, clip.time)
        picture = (
            f'<img alt="" src="data:image/webp;base64,{base64.b64encode(data).decode()}">'
            if data
            else '<div class="blank"></div>'
        )
        start, end = (max(time + source.shift, 0) for time in (clip.start, clip.end))
        link = html.escape(f"{Path(source.path).as_uri()}#t={start:.2f},{end:.2f}")
        caption = f"<figcaption><b>{html.escape(name)}</b><p>{html.escape(detail)}</p></figcaption>"
        figures.append(f'<figure><a href="{link}">{picture}</a>{caption}</figure>')
    title = html.escape(title)
    head = f'<!doctype html><meta charset="utf-8"><title>{title}</title><style>{_STYLE}</style>'
    path.write_text(f"{head}<h1>{title}</h1><main>{''.join(figures)}</main>\n", encoding="utf-8")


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
            picture = _thumbnail(thumbnails, cluster.examples[0].file, cluster.examples[0].time, (96, 54))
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
