"""Asking for a correction of the words of a moment."""

from typing import Any

from textual.suggester import SuggestFromList

import hybrid
from tui.output import plural
from tui.page import Page
from tui.widgets.dialogs import Ask, Choose

_REACH = {"here": "only this once", "everywhere": "in every transcript, also of files added later"}


def _has_both(wrong: str, right: str) -> None:
    if not right:
        raise hybrid.UsageError("The field “Should be” is empty.")


async def correct(page: Page[Any], file: int, time: float, heard: str, context: str) -> bool:
    """Returns whether a correction was made."""
    fields = {"Heard as": heard.strip(".,;:!?"), "Should be": ""}
    asking = Ask("Correct a word", fields, note=context, check=_has_both, suggester=SuggestFromList(context.split()))
    answers = await page.app.push_screen_wait(asking)
    if not answers or not (where := await page.app.push_screen_wait(Choose("Where?", _REACH))):
        return False
    place = (file, time) if where == "here" else (None, None)
    count = await page.engine.keep(page.library.correct, answers[0], answers[1], *place)
    page.hub.tell(
        f"Corrected {plural(count, 'place')}. W lists the corrections.", "information" if count else "warning"
    )
    return True
