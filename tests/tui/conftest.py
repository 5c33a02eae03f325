import asyncio
import contextlib
import time

import pytest
from textual import events

from tui.app import HybridApp


class User:
    """Presses real keys, and reads the screen as it is drawn."""

    def __init__(self, app, pilot):
        self.app, self.pilot, self.search = app, pilot, app.search

    async def settle(self):
        for _ in range(2):
            await self.pilot.pause()
            await self.app.engine(lambda: None)

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def type(self, text):
        """The last key is pressed; those before it arrive at once, as from a quick typist."""
        self.app.post_message(events.Paste(text[:-1]))
        await self.pilot.pause()
        await self.press(text[-1])

    async def enter(self, text):
        await self.type(text)
        await self.press("enter")

    async def look_for(self, query):
        if self.app.focused is not self.search.line:
            await self.press("slash")
        await self.enter(query)
        await self.until(lambda: self.app.focused is not self.search.line)
        await self.settle()

    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def until(self, holds):
        deadline = time.monotonic() + 60
        while not holds():
            assert time.monotonic() < deadline, self.text()
            await asyncio.sleep(0.03)

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.text() for text in texts))

    async def searched(self, query):
        await self.until(lambda: str(self.search.results.query) == query)
        await self.settle()

    def shots(self):
        return [tile.hit.shot for _, tile in sorted(self.search.gallery.pages.tiles.items())]


@pytest.fixture
def opened():
    @contextlib.asynccontextmanager
    async def run(library, *paths, size=(130, 36), **options):
        app = HybridApp(library, list(map(str, paths)), **options)
        try:
            async with app.run_test(size=size, notifications=True) as pilot:
                user = User(app, pilot)
                await user.until(lambda: app.search.results is not None and app.search.line.concepts)
                yield user
        finally:
            app.engine.finish = lambda seconds, finish=app.engine.finish: finish(60)
            assert app.wind_up()

    return run
