"""The moments that were kept, to be put in order and exported."""

import re
from collections.abc import Callable
from dataclasses import replace

from textual.app import ComposeResult
from textual.widgets import Label

import hybrid
from tui.output import plural
from tui.parts.baskets import choose_basket
from tui.parts.saving import export
from tui.screens.moments import MomentsPage
from tui.widgets.card import plain
from tui.widgets.dialogs import Ask, agreed
from tui.widgets.gallery import Gallery
from tui.widgets.key_bar import KeyBar
from tui.widgets.pages import Pages
from tui.widgets.status_line import StatusLine


class BasketScreen(MomentsPage[None], places=("Basket", "A moment", "Other screens")):
    """A moment that is taken out stays in view without its star, so that it can be put back."""

    def __init__(self) -> None:
        super().__init__()
        self._gallery, self._status = Gallery(self.library, self.engine), StatusLine()
        self._heading, self._clips = Label(classes="heading"), list[hybrid.Clip]()
        self._has_been_left = False
        self._gallery.add_class("list")
        self._gallery.note = lambda hit: self._clips[hit.rank - 1].note

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._gallery, self._status, KeyBar())

    def on_mount(self) -> None:
        self.basket_changed()

    def basket_changed(self) -> None:
        self.attempt(self._fill())

    async def _fill(self) -> None:
        self._clips = await self.hub.basket.load(with_words=True)
        others = [name for name in await self.engine(self.library.baskets.names) if name != self.hub.basket.name]
        self._heading.update(plain(self.hub.basket.name) + plain("".join(f"   {name}" for name in others), "dim"))
        self._show(self._gallery.cursor)

    def _show(self, cursor: int) -> None:
        hits = [
            hybrid.Hit(rank, "", one.path, one.start, one.end, one.time, 0, {}, one.snippet, file=one.file)
            for rank, one in enumerate(self._clips, 1)
        ]
        self._gallery.show(Pages.of(hits), cursor)
        self._count()

    @property
    def moment(self) -> hybrid.Clip | None:
        return self._clips[self._gallery.cursor] if self._clips else None

    def _kept(self) -> list[hybrid.Clip]:
        return [clip for clip in self._clips if clip in self.hub.basket]

    def _count(self) -> None:
        self._gallery.redraw()
        kept = self._kept()
        length = f"{plural(len(kept), 'moment')}, {hybrid.clock(sum(one.end - one.start for one in kept))} in all"
        self._status.say(plain(length if self._clips else "It is empty. Press b on a hit to keep it."))

    def action_read(self) -> None:
        super().action_read()
        self._has_been_left = True

    def on_screen_resume(self) -> None:
        if self._has_been_left:
            self._has_been_left = False
            self.basket_changed()

    async def _change[**P](self, write: Callable[P, object], *arguments: P.args, **options: P.kwargs) -> None:
        await self.engine.keep(write, *arguments, **options)
        await self._fill()

    def action_collect(self) -> None:
        if clip := self.moment:
            self.hub.basket.toggle(clip, list(self._clips))
            self._count()

    def action_shift(self, step: int) -> None:
        if 0 <= (to := self._gallery.cursor + step) < len(self._clips):
            self._clips.insert(to, self._clips.pop(to - step))
            self.hub.basket.arrange(self._clips)
            self._show(to)

    def action_note(self) -> None:
        async def ask(clip: hybrid.Clip) -> None:
            asking = Ask("Note", {"It becomes a marker in a timeline": clip.note}, note=clip.snippet, optional=1)
            if answers := await self.app.push_screen_wait(asking):
                await self._change(
                    self.library.baskets.change, clip, replace(clip, note=answers[0]), self.hub.basket.name
                )

        if (clip := self.moment) and clip in self.hub.basket:
            self.attempt(ask(clip))

    def action_move(self) -> None:
        async def ask(clip: hybrid.Clip) -> None:
            if name := await choose_basket(self, "Move it to"):
                await self._change(self.library.baskets.move, [clip], name, self.hub.basket.name)

        if clip := self.moment:
            self.attempt(ask(clip))

    def action_switch(self) -> None:
        async def ask() -> None:
            if name := await choose_basket(self, "Open a basket"):
                await self._change(self.library.baskets.use, name)

        self.attempt(ask())

    def action_rename(self) -> None:
        async def ask(name: str) -> None:
            if answers := await self.app.push_screen_wait(Ask("Rename the basket", {"Name": name})):
                await self._change(self.library.baskets.rename, name, answers[0])

        self.attempt(ask(self.hub.basket.name))

    def action_undo(self) -> None:
        async def undo() -> None:
            if not await self.engine.keep(self.library.baskets.undo):
                self.hub.tell("There is nothing to undo.")
            await self._fill()

        self.attempt(undo())

    def action_export(self) -> None:
        name = self.hub.basket.name
        self.attempt(export(self, self._kept(), re.sub(r"[^\w-]+", "-", name) + ".mp4", name))

    def action_empty(self) -> None:
        async def empty(name: str) -> None:
            if not self._kept():
                await self._change(self.library.baskets.delete, name)
            elif await agreed(self.app, "Empty the basket?", "empty", "take every moment out"):
                await self._change(self.library.baskets.remove, self._kept(), name)

        self.attempt(empty(self.hub.basket.name))
