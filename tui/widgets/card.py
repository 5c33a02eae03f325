"""One moment in a gallery: its picture, and a caption that fits whatever room there is."""

from typing import NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

import hybrid
from tui.output import file_name, leading_channels, span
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
    words = plain(hit.snippet, "$foreground-muted")
    for start, end in hit.marks:
        words = words.stylize(MARKED, start, end)
    if hit.marks and hit.marks[0][1] > width - 6:
        start = hit.snippet.find(" ", max(hit.marks[0][0] - width // 3, 0), hit.marks[0][0]) + 1
        words = Content.styled("…", "$foreground-muted") + words[start or hit.marks[0][0] :]
    return words


class Caption(Widget):
    ALLOW_SELECT = False
    hit: Hit | None = None
    badge = Content()

    def render(self) -> Content:
        (width, height), hit = self.content_size, self.hit
        if hit is None:
            return Content()
        when = span(hit.start, hit.end) if width > 44 else hybrid.clock(hit.time) if hit.end else ""
        found = score_of(hit) + plain(" ".join(leading_channels(hit)), "$text-accent")
        if height < 3 and hit.marks:
            found += " " + snippet_of(hit, width - found.cell_length)
        # A moment in the basket is a stretch of time, not a shot.
        name = hit.shot or (f"{hit.end - hit.start:.1f} s" if hit.end else "")
        lines = [
            sides(self.badge + plain(file_name(hit.path), "bold"), plain(when), width),
            sides(found, plain("offline" if hit.offline else name * (width > 44), "$foreground-muted"), width)
            if hit.channels or hit.offline or width > 44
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

    def __init__(self) -> None:
        super().__init__()
        self.picture, self.caption = Picture(crop=0.3), Caption()

    def compose(self) -> ComposeResult:
        yield self.picture
        yield self.caption

    def show(self, tile: Tile | None, badge: Content, *, selected: bool) -> None:
        hit = tile.hit if tile else None
        self.set_class(selected and tile is not None, "selected")
        self.picture.show(tile.still if tile else None, "♪ no picture" if tile and not tile.still else "")
        if hit is not self.caption.hit or not badge.is_same(self.caption.badge):
            self.caption.hit, self.caption.badge = hit, badge
            self.caption.refresh()

    def on_click(self, event: events.Click) -> None:
        self.post_message(self.Clicked(self, event.chain > 1))
