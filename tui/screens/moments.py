"""What can be done with a moment on any screen."""

from textual.content import Content

import hybrid
from tui.basket import Moment
from tui.page import Page
from tui.parts.baskets import choose_basket
from tui.parts.naming import teach_sound
from tui.screens.playing import play
from tui.widgets.gallery import Gallery
lazy from hybrid import Hit
lazy from tui.screens.trim import TrimScreen


class MomentsPage[T](Page[T]):
    """A screen with a selected moment."""

    @property
    def hit(self) -> Hit | None:
        galleries = self.query(Gallery)
        return next((gallery for gallery in galleries if gallery.has_focus), galleries[0]).hit

    @property
    def moment(self) -> Moment | None:
        """What the keys act on."""
        return self.hit

    def badge(self, hit: Hit) -> Content:
        return Content.styled("★ ", "$text-warning") if hit in self.hub.basket else Content()

    def on_mount(self) -> None:
        for gallery in self.query(Gallery):
            gallery.badge = self.badge

    def on_screen_resume(self) -> None:
        for gallery in self.query(Gallery):
            gallery.redraw()
        self.query("StatusLine").refresh()

    def on_gallery_opened(self) -> None:
        self.action_play()

    def action_play(self) -> None:
        if moment := self.moment:
            self.attempt(play(self, moment.file, moment.start, moment.end, moment.track), "play")

    def action_read(self) -> None:
        if moment := self.moment:
            self.hub.open_reader(moment.file, moment.time, moment.track)

    def action_collect(self) -> None:
        if moment := self.moment:
            self.hub.basket.toggle(moment)
            self.basket_changed()

    def action_collect_in(self) -> None:
        async def ask(moment: Moment) -> None:
            if name := await choose_basket(self, "Keep it in"):
                await self.hub.basket.switch_to(name)
                if moment not in self.hub.basket:
                    self.hub.basket.toggle(moment)
                self.basket_changed()

        if moment := self.moment:
            self.attempt(ask(moment))

    def action_trim(self) -> None:
        async def trim(moment: Moment) -> None:
            if not moment.end:
                raise hybrid.HybridError("A photograph has no length to trim.")
            trimmer = await self.engine(self.library.trimmer, moment)
            if clip := await self.app.push_screen_wait(TrimScreen(trimmer, hybrid.Clip.of(moment))):
                self.hub.basket.keep(clip, moment)
                self.hub.tell(f"Kept {clip.end - clip.start:.1f} s in {self.hub.basket.name}.")
                self.basket_changed()

        if moment := self.moment:
            self.attempt(trim(moment))

    def action_quote(self) -> None:
        async def copy(moment: Moment) -> None:
            self.app.copy_to_clipboard(text := await self.engine(self.library.quotation, moment))
            self.hub.tell(f"Copied: {text}")

        if moment := self.moment:
            self.attempt(copy(moment))

    def action_teach_sound(self) -> None:
        if moment := self.moment:
            self.attempt(teach_sound(self, moment))

    def action_basket(self) -> None:
        self.hub.open_basket()

    def basket_changed(self) -> None:
        self.on_screen_resume()
