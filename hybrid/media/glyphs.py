"""Pictures out of text cells. A cell has two colours, and a glyph says which of its parts has which."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

_COLOUR_STEP = 4  # so that colours repeat, and can be shared


class Glyphs(NamedTuple):
    """A glyph's place in `signs` has a bit for each part that it inks, in reading order."""

    across: int
    down: int
    signs: str


def _sextant(bits: int) -> str:
    """Unicode leaves out of this block the four shapes that it had already."""
    return {0: " ", 21: "▌", 42: "▐", 63: "█"}.get(bits) or chr(0x1FB00 + bits - 1 - (bits > 21) - (bits > 42))


GLYPHS = {
    "blocks": Glyphs(1, 2, " ▀▄█"),
    "quadrants": Glyphs(2, 2, " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"),
    "sextants": Glyphs(2, 3, "".join(map(_sextant, range(64)))),
}


def text_cells(image: Image.Image, across: int, down: int, kind: str) -> list[tuple[str, bytes, bytes]]:
    """For each cell in reading order, the glyph and the RGB of its ink and its paper that come nearest to the picture.

    `kind` is blocks, quadrants or sextants.
    """
    glyphs = GLYPHS[kind]
    scale = min(image.width / across, image.height / (2 * down))
    shown = ImageOps.fit(image, (max(round(across * scale), 1), max(round(2 * down * scale), 1)))
    pixels = np.asarray(
        shown.resize((across * glyphs.across, down * glyphs.down), Image.Resampling.BICUBIC), np.float32
    )
    parts = glyphs.across * glyphs.down
    cells = pixels.reshape(down, glyphs.down, across, glyphs.across, 3).transpose(0, 2, 4, 1, 3).reshape(-1, 3, parts)
    # The last part is always paper, since swapping the colours gives the other half of the glyphs.
    shapes = np.arange(1, 2 ** (parts - 1))
    inked = (shapes >> np.arange(parts)[:, None] & 1).astype(np.float32)
    ink, counts = cells @ inked, inked.sum(0)
    paper = cells.sum(2, keepdims=True) - ink
    best = (np.square(ink).sum(1) / counts + np.square(paper).sum(1) / (parts - counts)).argmax(1)
    every, count = np.arange(len(cells)), counts[best, None]
    colours = np.hstack([ink[every, :, best] / count, paper[every, :, best] / (parts - count)])
    rounded = (colours / _COLOUR_STEP).round().clip(0, 255 // _COLOUR_STEP).astype(np.uint8) * _COLOUR_STEP
    pairs = zip(shapes[best].tolist(), map(bytes, rounded), strict=True)
    return [(glyphs.signs[shape], pair[:3], pair[3:]) for shape, pair in pairs]
