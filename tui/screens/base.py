"""What the screens share: the library, the palette, and what can be done with any moment."""

import weakref
from collections.abc import Coroutine
from typing import Any, ClassVar, cast

from textual.content import Content
from textual.screen import Screen

import hybrid
from tui.actions import bindings
from tui.keys import HOLDS_KEYS
from tui.widgets.gallery import Gallery
lazy from hybrid import Hit
lazy from tui.app import HybridApp
lazy from tui.screens.frames import FramesScreen


class Page[T](Screen[T]):
    """`PLACES` names the screen's parts of the table of actions."""

    PLACES: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls, places: tuple[str, ...] = (), **options: Any) -> None:
        if places:
            cls.PLACES = (*places, "Everywhere")
            cls.BINDINGS = bindings(*cls.PLACES)
        super().__init_subclass__(**options)

    def __init__(self) -> None:
        super().__init__()
        self.hub = cast("HybridApp", self.app)
        self.library, self.engine = self.hub.library, self.hub.engine

    def take_actions_of(self, *parts: object) -> None:
        """Make the parts' `action_` methods this screen's. Where two have the same, the later part has it."""
        for part in parts:
            vars(self).update({name: getattr(part, name) for name in vars(type(part)) if name.startswith("action_")})

    def attempt(self, task: Coroutine[Any, Any, object], group: str = "", *, holds: bool = True) -> None:
        """Run `task`, in place of any earlier one of its `group`. A failure is told to the user.

        Later keys wait for it, except while it shows a dialog, unless `holds` is False.
        """

        async def run() -> Any:
            try:
                await task
            except (hybrid.HybridError, OSError) as error:
                self.hub.tell(str(error), "error")

        # A worker that is cancelled before it starts would leave its task never awaited.
        self.run_worker(run, name=HOLDS_KEYS if holds else "", group=group or "default", exclusive=bool(group))
        weakref.finalize(run, task.close)

    def action_back(self) -> None:
        self.dismiss()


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
