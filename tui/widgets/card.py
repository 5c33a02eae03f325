"""One moment in a gallery: its picture, and a caption that fits whatever room there is."""

from typing import NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

import hybrid
from tui.output import caveats, file_name, found_by, span
from tui.widgets.picture import Picture, Still
lazy from hybrid import Hit

MARKED = "bold $text-warning"


class Tile(NamedTuple):
    hit: hybrid.Hit
    still: Still | None


def plain(text: str, style: str = "") -> Content:
    """Text from a user or a file, which is never markup."""
    return Content.assemble((hybrid.printable(text), style))


def sides(left: Content, right: Content, width: int) -> Content:
    """One line, with `left` cut short if both do not fit."""
    room = max(width - right.cell_length - 1, 0)
    return left.truncate(room, ellipsis=True, pad=True) + " " + right if room else right


def score_of(hit: Hit) -> Content:
    if not hit.channels:
        return Content()
    return Content.styled(f"{hit.score:.2f} ", "bold $text-success" if hit.match else "$foreground-muted")


def snippet_of(hit: Hit, width: int) -> Content:
    """The words, from early enough that the first matching one is within `width`."""
    words = plain(hit.snippet, "" if hit.match else "$foreground-muted")
    for start, end in hit.marks:
        words = words.stylize(MARKED, start, end)
    if hit.marks and hit.marks[0][0] and hit.marks[0][1] > width - 6:
        start = hit.snippet.find(" ", max(hit.marks[0][0] - width // 3, 0), hit.marks[0][0]) + 1
        words = Content.styled("…", "$foreground-muted") + words[start or hit.marks[0][0] :]
    return words


class Caption(Widget):
    ALLOW_SELECT = False
    hit: Hit | None = None
    badge, note, is_named = Content(), "", True

    def render(self) -> Content:
        (width, height), hit = self.content_size, self.hit
        if hit is None:
            return Content()
        if not self.is_named:
            return self.badge + plain(span(hit.start, hit.end), "$foreground-muted")
        when = span(hit.start, hit.end) if width > 28 else hybrid.clock(hit.start) if hit.end else ""
        found = score_of(hit) + plain(found_by(hit), "$text-accent") + plain(self.note, "$text-warning")
        if height < 3 and hit.marks:
            found += " " + snippet_of(hit, width - found.cell_length)
        # A moment in the basket is a stretch of time, not a shot.
        name = hit.shot or (f"{hit.end - hit.start:.1f} s" if hit.end else "")
        caveat = ", ".join(caveats(hit))
        lines = [
            sides(
                self.badge + plain(file_name(hit.path), "bold" if hit.match else "$foreground-muted"),
                plain(when),
                width,
            ),
            sides(found, plain(caveat or name * (width > 44), "$foreground-muted"), width)
            if hit.channels or caveat or width > 44
            else plain(name, "$foreground-muted"),
        ]
        room = max(height - 2, 0) * width - 8 * (height > 3)
        if room and hit.snippet:
            lines.append(snippet_of(hit, room).truncate(room, ellipsis=True))
        return Content("\n").join(lines)


class Card(Widget):
    class Clicked(Message):
        def __init__(self, card: Card, twice: bool) -> None:
            super().__init__()
            self.card, self.twice = card, twice

    def __init__(self, *, named: bool) -> None:
        super().__init__(classes="" if named else "unnamed")
        self.picture, self.caption = Picture(crop=0.3), Caption()
        self.caption.is_named = named

    def compose(self) -> ComposeResult:
        yield self.picture
        yield self.caption

    def show(self, tile: Tile | None, badge: Content, note: str, *, selected: bool) -> None:
        hit, caption = tile.hit if tile else None, self.caption
        self.set_class(selected and tile is not None, "selected")
        self.set_class(tile is not None and not tile.still, "wordy")
        self.picture.show(tile.still if tile else None)
        if hit is not caption.hit or note != caption.note or not badge.is_same(caption.badge):
            caption.hit, caption.badge, caption.note = hit, badge, note
            caption.refresh()

    def draw_line(self, *, under: bool, beside: bool) -> None:
        """Its part of the line between the matches and the rest."""
        self.set_class(under, "last-match")
        self.set_class(beside, "first-miss")

    def on_click(self, event: events.Click) -> None:
        self.post_message(self.Clicked(self, event.chain > 1))
