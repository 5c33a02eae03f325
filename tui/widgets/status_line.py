"""One line on the hits, and on the work that is going on behind them."""

from typing import cast

from textual.content import Content
from textual.widget import Widget

from tui.hub import Hub
from tui.widgets.card import sides


class StatusLine(Widget):
    _said = Content()

    def say(self, content: Content) -> None:
        self._said = content
        self.refresh()

    def render(self) -> Content:
        return sides(self._said, cast(Hub, self.app).activity(self.size.width), self.content_size.width)
