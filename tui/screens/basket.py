"""The moments that were kept, for export."""

from textual.app import ComposeResult
from textual.widgets import Footer, Label

import hybrid
from tui.output import plural
from tui.parts.saving import export
from tui.screens.moments import MomentsPage
from tui.widgets.card import plain
from tui.widgets.dialogs import agreed
from tui.widgets.gallery import Gallery, Pages
from tui.widgets.status_line import StatusLine


class BasketScreen(MomentsPage[None], places=("A moment", "Basket", "Other screens")):
    """A moment that is taken out stays in view without its star, so that it can be put back."""

    def __init__(self) -> None:
        super().__init__()
        self._gallery, self._status, self._hits = Gallery(self.library, self.engine), StatusLine(), list[hybrid.Hit]()

    def compose(self) -> ComposeResult:
        yield from (Label("Basket", classes="heading"), self._gallery, self._status, Footer(compact=True))

    def on_mount(self) -> None:
        self.attempt(self._fill())

    async def _fill(self) -> None:
        self._hits = [
            hybrid.Hit(
                rank, "", clip.path, clip.start, clip.end, clip.time, 0, {}, "", file=clip.file, track=clip.track
            )
            for rank, clip in enumerate(await self.hub.basket.load(), 1)
        ]
        self._gallery.show(Pages.of(self._hits))
        self.on_screen_resume()

    def _kept(self) -> list[hybrid.Hit]:
        return [hit for hit in self._hits if hit in self.hub.basket]

    def on_screen_resume(self) -> None:
        self._gallery.redraw()
        kept = self._kept()
        length = f"{plural(len(kept), 'moment')}, {hybrid.clock(sum(hit.end - hit.start for hit in kept))} in all"
        self._status.say(plain(length if self._hits else "It is empty. Press b on a hit to keep it."))

    def action_collect(self) -> None:
        super().action_collect()
        # One that is put back has its old place, as shown, not the last.
        self.hub.basket.arrange(self._hits)

    def action_shift(self, step: int) -> None:
        if 0 <= (to := self._gallery.cursor + step) < len(self._hits):
            self._hits.insert(to, self._hits.pop(to - step))
            self.hub.basket.arrange(self._hits)
            self._gallery.show(Pages.of(self._hits), to)

    def action_export(self) -> None:
        self.attempt(export(self, self._kept(), "basket.mp4"))

    def action_empty(self) -> None:
        async def empty() -> None:
            if await agreed(self.app, "Empty the basket?", "empty", "take every moment out"):
                for hit in self._kept():
                    self.hub.basket.toggle(hit)
                await self._fill()

        self.attempt(empty())
