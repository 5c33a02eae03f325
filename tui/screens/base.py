"""What the screens share: the library, the palette, and what can be done with any moment."""

import asyncio
import os
import weakref
from collections.abc import Coroutine, Sequence
from typing import Any, ClassVar, cast

from textual import work
from textual.content import Content
from textual.screen import Screen

import hybrid
from tui.actions import bindings
from tui.output import plural
from tui.screens.dialogs import Ask, Choose, PathSuggester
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

    def attempt(self, task: Coroutine[Any, Any, object], group: str = "") -> None:
        """Run `task`, in place of any earlier one of its `group`. A failure is told to the user."""

        async def run() -> Any:
            try:
                await task
            except (hybrid.HybridError, OSError) as error:
                self.hub.tell(str(error), "error")

        # A worker that is cancelled before it starts would leave its task never awaited.
        self.run_worker(run, group=group or "default", exclusive=bool(group))
        weakref.finalize(run, task.close)

    def action_back(self) -> None:
        self.dismiss()

    async def ask_target(self, title: str, suggested: str, note: str) -> str | None:
        """Where to write a file. One that exists is replaced only if the user says so."""
        answers = await self.app.push_screen_wait(
            Ask(title, {"Write to": suggested}, note=note, suggester=PathSuggester())
        )
        target = answers and os.path.expanduser(answers[0])
        if target and os.path.isfile(target):
            choices = {"keep": "leave it, and write nothing", "replace": "write over it"}
            return target if await self.app.push_screen_wait(Choose(f"{target} exists", choices)) == "replace" else None
        return target or None


class MomentsPage[T](Page[T]):
    """A screen with a selected moment."""

    @property
    def hit(self) -> Hit | None:
        galleries = self.query(Gallery)
        return next((gallery for gallery in galleries if gallery.has_focus), galleries[0]).hit

    def badge(self, hit: Hit) -> Content:
        kept = (hit.file, hit.start, hit.end) in self.hub.basket
        return Content.styled("★ ", "$text-warning") if kept else Content()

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
            place, notebook = (hit.file, hit.start, hit.end), self.library.notebook
            self.attempt(self.engine.keep(notebook.discard if place in self.hub.basket else notebook.collect, hit))
            self.hub.basket ^= {place}
            self.on_screen_resume()

    @work
    async def export(self, hits: Sequence[Hit], suggested: str) -> None:
        note = "A reel (.mp4), a timeline (.otio .edl .xml), a playlist (.m3u), a sheet (.png .html), or a folder."
        if not hits:
            self.hub.tell("There is nothing to export.", "warning")
        elif target := await self.ask_target(f"Export {plural(len(hits), 'moment')}", suggested, note):
            self.hub.run_worker(self._write(hits, target))

    async def _write(self, hits: Sequence[Hit], target: str) -> None:
        """On a thread of its own, so that searching goes on; quitting waits for it."""
        try:
            written = await asyncio.to_thread(
                lambda: hybrid.export(self.library, hits, target, force=os.path.isfile(target))
            )
        except hybrid.HybridError as error:
            self.hub.tell(str(error), "error")
        else:
            self.hub.tell(f"Wrote {os.path.abspath(target)}")
            if written.skipped:
                self.hub.tell(f"Skipped {'; '.join(map(str, written.skipped))}.", "warning")
