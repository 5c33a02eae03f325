"""A transcript on the screen. Only the sentences in view are laid out, so its length does not matter."""

import bisect
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rich.cells import cell_len
from textual import events
from textual.content import Content
from textual.widget import Widget

import hybrid
from tui.widgets.card import MARKED, plain

type Place = tuple[int, int]  # a sentence, and one of its lines


class Line(NamedTuple):
    """One with no words is a gap or a speaker's name. `columns` are where each word begins."""

    words: range
    columns: Sequence[int] = ()
    label: str = ""


class TextPane(Widget):
    """`shaded` are runs of words with their styles, the later on top. `is_marked` picks out single words."""

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.reading = hybrid.Reading(())
        self.shaded: Sequence[tuple[range, str]] = ()
        self.is_marked: Callable[[str, str], bool] = lambda word, language: False
        self._top: Place = (0, 0)
        self._wanted: tuple[int, float] | None = None
        self._empty = ""

    def show(self, reading: hybrid.Reading, word: int, *, down: float = 0.3, empty: str = "") -> None:
        """With a word that share of the way `down`."""
        self.reading, self._wanted, self._empty = reading, (word, down), empty
        self.on_resize()

    def on_resize(self) -> None:
        self._top = (0, 0)
        if self.reading.words and self._wanted:
            word, down = self._wanted
            self._top = self._stepped(self._place_of(word), -round(down * (self.content_size.height - 1)))
            last = self._place_of(len(self.reading.words) - 1)
            self._top = min(self._top, self._stepped(last, 1 - max(self.content_size.height, 1)))
        self.refresh()

    @property
    def _margin(self) -> int:
        return len(hybrid.clock(self.reading.words[-1].start)) + 1

    def _lines(self, number: int) -> list[Line]:
        reading, run = self.reading, self.reading.sentences[number]
        first, lines, width = reading.words[run.start], list[Line](), max(self.content_size.width - self._margin, 8)
        paragraph = bisect.bisect_left(reading.paragraphs, run.start, key=lambda own: own.start)
        if run.start in (own.start for own in reading.paragraphs[paragraph : paragraph + 1]):
            lines += [Line(range(0))] * bool(number) + [Line(range(0), (), first.speaker or "")] * bool(first.speaker)
        start, columns, used = run.start, list[int](), 0
        for at in run:
            length = cell_len(reading.words[at].text)
            if columns:
                used += cell_len(reading.text(range(at - 1, at + 1))) - length - cell_len(reading.words[at - 1].text)
                if used + length > width:
                    lines.append(Line(range(start, at), columns))
                    start, columns, used = at, [], 0
            columns.append(used)
            used += length
        lines.append(Line(range(start, run.stop), columns))
        return [line._replace(label=hybrid.clock(first.start)) if run.start in line.words else line for line in lines]

    def _walk(self, place: Place, direction: int = 1) -> Iterator[tuple[Place, Line]]:
        """From a place on, or back."""
        for number in range(place[0], len(self.reading.sentences) if direction > 0 else -1, direction):
            for at, line in list(enumerate(self._lines(number)))[::direction]:
                if number != place[0] or (at - place[1]) * direction >= 0:
                    yield (number, at), line

    def _stepped(self, place: Place, lines: int) -> Place:
        return [place, *(own for own, _ in islice(self._walk(place, 1 if lines > 0 else -1), abs(lines) + 1))][-1]

    def _place_of(self, word: int) -> Place:
        number = bisect.bisect_right(self.reading.sentences, word, key=lambda run: run.start) - 1
        return number, next(at for at, line in enumerate(self._lines(number)) if word in line.words)

    def _in_view(self) -> list[tuple[Place, Line]]:
        return list(islice(self._walk(self._top), self.content_size.height))

    def scroll_lines(self, lines: int) -> None:
        if self.reading.words:
            self._top = self._stepped(self._top, lines)
            self.refresh()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.scroll_lines(2)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.scroll_lines(-2)

    def _shades(self) -> Sequence[tuple[range, str]]:
        return self.shaded

    def render(self) -> Content:
        if not self.reading.words:
            return plain(self._empty, "$foreground-muted")
        lines = [line for _, line in self._in_view()]
        seen = [at for line in lines for at in line.words] or [0]
        shades = [(run, style) for run, style in self._shades() if run.start <= seen[-1] and run.stop > seen[0]]
        return Content("\n").join(self._drawn(line, shades) for line in lines)

    def _drawn(self, line: Line, shades: Sequence[tuple[range, str]]) -> Content:
        if not line.words:
            return plain(" " * self._margin + line.label, "bold $text-accent")
        text, places, at = plain(self.reading.text(line.words)), {}, 0
        for word in line.words:
            own = hybrid.printable(self.reading.words[word].text)
            at = max(text.plain.find(own, at), at) + len(own)
            places[word] = at - len(own), at
            if self.is_marked(own, self.reading.language):
                text = text.stylize(MARKED, *places[word])
        for run, style in shades:
            if shared := range(max(run.start, line.words.start), min(run.stop, line.words.stop)):
                text = text.stylize(style, places[shared.start][0], places[shared[-1]][1])
        return plain(f"{line.label:>{self._margin - 1}} ", "$foreground-muted") + text
