"""What can be done with a moment on any screen."""

from textual.content import Content

import hybrid
from tui.page import Page
from tui.widgets.gallery import Gallery
lazy from hybrid import Hit
lazy from tui.screens.frames import FramesScreen


class MomentsPage[T](Page[T]):
    """A screen with a selected moment."""

    @property
    def hit(self) -> Hit | None:
        galleries = self.query(Gallery)
        return next((gallery for gallery in galleries if gallery.has_focus), galleries[0]).hit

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
        if hit := self.hit:
            self.attempt(self._play(hit), "play")

    async def _play(self, hit: Hit) -> None:
        file = await self.engine(self.library.file, hit.file)
        if file.offline:
            raise hybrid.HybridError(f"{file.path} is offline.")
        own = self.library.settings.player
        if file.info.kind != "subtitles" and await self.engine(
            lambda: hybrid.play(file.path, hit.time, own, track=hit.track)
        ):
            self.hub.tell(f"Playing from {hybrid.clock(hit.time)} in {hybrid.player_name(own)}.")
        else:
            self.app.push_screen(FramesScreen(file, hit.time))

    def action_collect(self) -> None:
        if hit := self.hit:
            self.hub.basket.toggle(hit)
            self.on_screen_resume()
