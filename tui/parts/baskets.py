"""Asking which basket."""

from typing import Any

from tui.output import plural
from tui.page import Page
from tui.widgets.dialogs import Ask, Choose

_NEW = " a new basket…"  # no name begins with a space


async def choose_basket(page: Page[Any], title: str) -> str | None:
    """One other than that in use, which may be new."""
    counts = await page.engine(page.library.baskets.names)
    choices = {name: plural(count, "moment") for name, count in counts.items() if name != page.hub.basket.name}
    chosen = await page.app.push_screen_wait(Choose(title, choices | {_NEW: ""})) if choices else _NEW
    if chosen != _NEW:
        return chosen
    answers = await page.app.push_screen_wait(Ask(title, {"Name of a new basket": ""}))
    return answers[0] if answers else None
