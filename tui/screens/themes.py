"""The collection's themes: a list, a map, and each one's shots."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Label, OptionList

import hybrid
from tui.output import plural
from tui.parts.saving import ask_target
from tui.screens.moments import MomentsPage
from tui.widgets.card import plain
from tui.widgets.gallery import Gallery
from tui.widgets.key_bar import KeyBar
from tui.widgets.pages import Pages
from tui.widgets.status_line import StatusLine
from tui.widgets.theme_map import ThemeMap


class ThemesScreen(MomentsPage[str], places=("Themes", "A moment", "Other screens")):
    def __init__(self) -> None:
        super().__init__()
        self._list, self._map, self._status = OptionList(compact=True), ThemeMap(), StatusLine()
        self._gallery, self._themes = Gallery(self.library, self.engine, card_width=22), list[hybrid.Cluster]()

    def compose(self) -> ComposeResult:
        yield Label("Themes", classes="heading")
        yield Horizontal(self._list, Vertical(self._map, self._gallery))
        yield from (self._status, KeyBar())

    def on_mount(self) -> None:
        self.attempt(self._fill(again=False), "themes")

    def action_again(self) -> None:
        self.attempt(self._fill(again=True), "themes")

    async def _fill(self, *, again: bool) -> None:
        self._status.say(plain("Finding the themes…"))
        self._themes = await self.engine(lambda: self.library.concepts.clusters(again=again))
        self._list.set_options(
            plain(f"{one.number:>2} ", f"bold {hybrid.cluster_colour(one.number)}")
            + plain(f"{one.shots:>{len(str(self._themes[0].shots))}} ", "dim")
            + plain(", ".join(one.concepts))
            for one in self._themes
        )
        self._list.highlighted = 0
        self._status.say(plain(f"{plural(len(self._themes), 'theme')}. Tab goes to the shots."))
        self.attempt(self._draw_map(), "map", holds=False)

    async def _draw_map(self) -> None:
        points = await self.engine(self.library.concepts.map)
        self._map.show(self._number, points)

    @property
    def _number(self) -> int:
        return self._themes[self._list.highlighted or 0].number if self._themes else 0

    def on_option_list_option_highlighted(self) -> None:
        async def show(number: int) -> None:
            results = await self.engine(self.library.query, f"cluster:{number}", merge=False)
            self._gallery.show(await self.engine(self._gallery.preload, Pages.of_results(results)))

        self._map.show(self._number)
        self.attempt(show(self._number), "shots")

    def on_option_list_option_selected(self) -> None:
        self.set_focus(self._gallery)

    def on_theme_map_picked(self, event: ThemeMap.Picked) -> None:
        self._list.highlighted = [one.number for one in self._themes].index(event.number)

    def action_take(self) -> None:
        self.dismiss(f"cluster:{self._number}" if self._themes else None)

    def action_save_map(self) -> None:
        async def save() -> None:
            if target := await ask_target(self, "Save the map", "themes.png", "As .png, .jpg or .webp."):
                await self.engine.keep(self.library.concepts.save_map, target.path, force=target.replace)
                self.hub.tell(f"Wrote {target.path}")

        self.attempt(save())
