"""Asking where to write, and exporting there. `media/outputs.py` decides whether a file may be written."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import hybrid
from tui.basket import Moment
from tui.output import plural
from tui.page import Page
from tui.widgets.dialogs import Ask, PathSuggester, agreed

_FORMS = (
    "Write a reel (.mp4), a timeline (.fcpxml .xml .otio .edl), a page to send (.html), a log (.md .csv), "
    "a playlist (.m3u), a contact sheet (.png), or a folder of clips. Tab goes to the other lines."
)
_CHOICES = frozendict({"Handles: seconds to add at each end": "0", "Captions on a reel or clips (yes or no)": "no"})


class Target(NamedTuple):
    """`choices` are the answers to any further lines."""

    path: str
    replace: bool
    choices: Sequence[str] = ()


async def ask_target(
    page: Page[Any],
    title: str,
    suggested: str,
    note: str,
    *,
    folders: bool = False,
    choices: Mapping[str, str] = frozendict(),
    check_choices: Callable[..., object] = lambda: None,
) -> Target | None:
    """What the guard would never replace is refused in the dialog. Whatever else exists is asked about."""

    def check(answer: str, *chosen: str) -> None:
        check_choices(*chosen)
        if not (folders and hybrid.given_path(answer).is_dir()):
            hybrid.check_output(hybrid.given_path(answer), force=True, spare=page.library.media_paths())

    fields = {"Write to": suggested, **choices}
    while answers := await page.app.push_screen_wait(
        Ask(title, fields, note=note, check=check, suggester=PathSuggester(), optional=len(choices))
    ):
        fields, (name, *chosen) = dict(zip(fields, answers, strict=True)), answers
        if not (path := hybrid.given_path(name)).exists() or (path.is_dir() and not any(path.iterdir())):
            return Target(name, False, chosen)
        question = "is not empty" if path.is_dir() else "exists"
        doing = "write into it, over any clips of the same names" if path.is_dir() else "write over it"
        if await agreed(page.app, f"{name} {question}", "replace", doing):
            return Target(name, True, chosen)
    return None


def _export_options(handles: str, captions: str) -> dict[str, Any]:
    if (pad := hybrid.parse_time(handles or "0")) is None:
        raise hybrid.UsageError("Handles are a number of seconds, such as 1.5.")
    if captions.lower() not in ("yes", "y", "no", "n", ""):
        raise hybrid.UsageError("Captions are yes or no.")
    return {"pad": pad, "captions": captions.lower().startswith("y")}


async def export(page: Page[Any], moments: Sequence[Moment], suggested: str, title: str, which: str = "") -> None:
    """`title` heads a page or a log, and `which` tells the user what is exported. Quitting waits for the export."""

    def write(target: Target) -> None:
        options = _export_options(*target.choices)
        written = hybrid.export(page.library, moments, target.path, title=title, force=target.replace, **options)
        page.hub.tell(f"Wrote {os.path.abspath(hybrid.given_path(target.path))}")
        if written.skipped:
            page.hub.tell(f"Skipped {'; '.join(map(str, written.skipped))}.", "warning")

    heading = f"Export {which or plural(len(moments), 'moment')}"
    if not moments:
        page.hub.tell("There is nothing to export.", "warning")
    elif target := await ask_target(
        page, heading, suggested, _FORMS, folders=True, choices=_CHOICES, check_choices=_export_options
    ):
        page.hub.exports.write(write, target)
