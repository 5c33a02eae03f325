import asyncio
import contextlib
import time

import pytest
from textual import events
from textual._xterm_parser import XTermParser

from tui.app import HybridApp

_SEQUENCES = {
    "enter": "\r", "tab": "\t", "backspace": "\x7f", "escape": "\x1b[27u", "ctrl+q": "\x11", "ctrl+c": "\x03",
    "up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D", "end": "\x1b[F", "shift+left": "\x1b[1;2D",
}  # fmt: skip


class User:
    """Presses real keys, and reads the screen as it is drawn."""

    def __init__(self, app, pilot):
        self.app, self.pilot, self.search = app, pilot, app.search

    async def settle(self):
        for _ in range(2):
            await self.pilot.pause()
            await self.app.keys.emptied()
            await self.app.engine(lambda: None)

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    def send(self, *keys):
        """All at once, as a terminal hands over what was typed ahead. What is no key's name is typed as text."""
        typed = "".join(_SEQUENCES.get(key, key) for key in keys)
        for event in XTermParser().feed(typed):
            self.app.post_message(event)

    async def burst(self, *keys):
        self.send(*keys)
        await self.settle()

    async def quit_after(self, *keys):
        """The engine is kept busy, so that nothing is written before the key for quitting comes."""
        self.app.engine.write(time.sleep, 0.3)
        self.send(*keys, "ctrl+c")
        await self.until(lambda: self.app.return_code is not None)

    async def type(self, text):
        """The last key is pressed; those before it arrive at once, as from a quick typist."""
        self.app.post_message(events.Paste(text[:-1]))
        await self.pilot.pause()
        await self.press(text[-1])

    async def enter(self, text):
        await self.type(text)
        await self.press("enter")

    async def look_for(self, query):
        if self.app.focused is not self.search.editor.line:
            await self.press("slash")
        await self.enter(query)
        await self.until(lambda: self.app.focused is not self.search.editor.line)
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
        await self.until(lambda: str(self.search.hits.results.query) == query)
        await self.settle()

    def shots(self):
        return [tile.hit.shot for _, tile in sorted(self.search.hits.gallery.pages.tiles.items())]


@pytest.fixture
def opened():
    @contextlib.asynccontextmanager
    async def run(library, *paths, size=(130, 36), **options):
        app = HybridApp(library, list(map(str, paths)), **options)
        try:
            async with app.run_test(size=size, notifications=True) as pilot:
                user = User(app, pilot)
                await user.until(lambda: app.search.hits.results is not None and app.search.editor.line.concepts)
                yield user
        finally:
            app.engine.finish = lambda seconds, finish=app.engine.finish: finish(60)
            assert app.shut_down()
        assert app.failed_writes == []

    return run
