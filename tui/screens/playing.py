"""Playing a recording: in a player where there is one, and otherwise in the terminal."""

from typing import Any

import hybrid
from tui.page import Page
lazy from tui.screens.frames import FramesScreen


async def play(page: Page[Any], number: int, start: float, end: float | None, track: int | None) -> None:
    file, own = await page.engine(page.library.file, number), page.library.settings.player
    if file.offline:
        raise hybrid.HybridError(f"{file.path} is offline.")
    if file.info.kind != "subtitles" and await page.engine(hybrid.play, file.path, start, own, track=track, end=end):
        page.hub.tell(f"Playing from {hybrid.clock(start)} in {hybrid.player_name(own)}.")
    else:
        page.app.push_screen(FramesScreen(file, start, end))
