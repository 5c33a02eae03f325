"""Asking who a speaker is, and what a sound is."""

from typing import Any

import hybrid
from tui.basket import Moment
from tui.output import file_name
from tui.page import Page
from tui.widgets.dialogs import Ask, Choose

_SAME = {"yes": "name it there too", "no": "it is someone else", "all": "name it there, and in all the rest"}


async def name_speaker(page: Page[Any], file: int, speaker: str | None) -> bool:
    """Then offers the same voice in other recordings, one by one. Returns whether a name was given or taken back."""
    library, engine = page.library, page.engine
    if speaker is None:
        raise hybrid.UsageError("Nobody is known to speak here. On the library page, w switches speakers on.")
    asking = Ask(f"Who is {speaker}?", {"A name. Leave it empty to take a name back": ""}, optional=1)
    if not (answers := await page.app.push_screen_wait(asking)):
        return False
    await engine.keep(library.speakers.name, file, speaker, name := " ".join(answers[0].split()))
    answer: str | None = ""
    for at, other in enumerate(others := await engine(library.speakers.same_voice, file, name), 1):
        path = (await engine(library.file, other.file)).path
        question = f"Is {other.speaker} in {file_name(path)} also {name}? ({at} of {len(others)})"
        answer = answer if answer == "all" else await page.app.push_screen_wait(Choose(question, _SAME))
        if answer is None:
            break
        if answer != "no":
            await engine.keep(library.speakers.name, other.file, other.speaker, name)
    return True


async def teach_sound(page: Page[Any], moment: Moment) -> None:
    note = "This moment becomes an example of it. Trim it first if other things are heard in it."
    if answers := await page.app.push_screen_wait(Ask("Teach a sound", {"Its name, old or new": ""}, note=note)):
        await page.engine.keep(page.library.sounds.teach, answers[0], [moment])
        page.hub.tell(f"{hybrid.term('sound', answers[0])} now finds sounds like this one.")
