"""A collection as dots in two dimensions, coloured by theme."""

from statistics import median

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

import hybrid

_BRAILLE = ((1, 8), (2, 16), (4, 32), (64, 128))


class ThemeMap(Widget):
    ALLOW_SELECT = False

    class Picked(Message):
        def __init__(self, number: int) -> None:
            super().__init__()
            self.number = number

    _points: list[tuple[float, float, int]] | None = None
    _chosen = 0

    def show(self, chosen: int, points: list[tuple[float, float, int]] | None = None) -> None:
        self._chosen, self._points = chosen, points or self._points
        self.refresh()

    def render(self) -> Content:
        width, height = self.content_size
        dots: dict[tuple[int, int], tuple[int, int]] = {}
        themes: dict[int, list[tuple[int, int]]] = {}
        # The chosen theme is drawn last, so that its colour wins a shared cell.
        for x, y, number in sorted(self._points or (), key=lambda point: point[2] == self._chosen):
            (column, across), (row, down) = divmod(int(x * width * 2), 2), divmod(int(y * height * 4), 4)
            dots[row, column] = (dots.get((row, column), (0, 0))[0] | _BRAILLE[down][across], number)
            themes.setdefault(number, []).append((row, column))
        cells = {place: (chr(0x2800 + bits), self._style(number)) for place, (bits, number) in dots.items()}
        for number, places in themes.items():
            row, column = (int(median(axis)) for axis in zip(*places, strict=True))
            style = f"bold {hybrid.cluster_colour(number)}" + " reverse" * (number == self._chosen)
            cells |= {(row, column + at): (digit, style) for at, digit in enumerate(str(number))}
        lines = (Content.assemble(*(cells.get((row, at), " ") for at in range(width))) for row in range(height))
        return Content("\n").join(lines)

    def _style(self, number: int) -> str:
        return hybrid.cluster_colour(number) + (" bold" if number == self._chosen else " 45%")

    def on_click(self, event: events.Click) -> None:
        if self._points and (at := event.get_content_offset(self)):
            width, height = self.content_size
            nearest = min(self._points, key=lambda p: (p[0] * width - at.x) ** 2 + 4 * (p[1] * height - at.y) ** 2)
            self.post_message(self.Picked(nearest[2]))
