"""The hits of a search: their gallery, the preview beside it, and which of them is selected."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Static

import hybrid
from tui.engine import Engine
from tui.widgets.gallery import Gallery
from tui.widgets.pages import Pages
from tui.widgets.preview import Preview
lazy from hybrid import Hit, Results

WIDE = 120  # columns from which the preview stands beside the hits


class HitsView(Horizontal):
    def __init__(self, library: hybrid.Library, engine: Engine) -> None:
        super().__init__(id="body")
        self.results: Results | None = None
        self.hides_scores = False
        self.gallery, self._preview = Gallery(library, engine), Preview(library, engine)
        self._message = Static(id="message")
        self._message.can_focus = True
        self._preview_wanted: bool | None = None

    def compose(self) -> ComposeResult:
        yield from (self.gallery, self._message, self._preview)

    @property
    def hit(self) -> Hit | None:
        """The gallery's, or the shot near it that the preview has stepped to."""
        return (self._preview.neighbour if self._preview.display else None) or self.gallery.hit

    def show(self, results: Results, pages: Pages, cursor: int, if_empty: str) -> None:
        self.results = results
        self.gallery.show(pages, cursor)
        had_focus = self.screen.focused in (self.gallery, self._message)
        self.gallery.display, self._message.display = bool(pages.total), not pages.total
        if not pages.total:
            self._message.update(if_empty)
        if had_focus:
            self.action_focus_results()
        self.on_resize()
        self.on_gallery_selected()

    def clear(self) -> None:
        self.results = None
        self.gallery.show(Pages.of([]))

    def on_gallery_selected(self) -> None:
        self._preview.hides_scores = self.hides_scores
        self._preview.show(self.gallery.hit, self.results)

    def on_resize(self) -> None:
        wide = self.screen.size.width >= WIDE
        wanted = wide if self._preview_wanted is None else self._preview_wanted
        self._preview.display = self.gallery.display and wanted
        self.set_class(self._preview.display and not wide, "previewing")

    def action_focus_results(self) -> None:
        self.screen.set_focus(self.gallery if self.gallery.display else self._message)

    def action_preview(self) -> None:
        self._preview_wanted = not self._preview.display
        self.on_resize()
        self._preview.step(0)

    def action_neighbour(self, step: int) -> None:
        if not self._preview.display:
            self.action_preview()
        self._preview.step(step)

    def action_scroll_words(self, lines: int) -> None:
        if not self._preview.display:
            self.action_preview()
        self._preview.words.scroll_lines(2 * lines)
