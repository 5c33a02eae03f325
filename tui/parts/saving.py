"""Asking where to write, and exporting there. The output guard has the last word on every file."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import hybrid
from tui.output import plural
from tui.page import Page
from tui.widgets.dialogs import Ask, PathSuggester, agreed
lazy from hybrid import Hit

_FORMS = "A reel (.mp4), a timeline (.otio .edl .xml), a playlist (.m3u), a sheet (.png .html), or a folder."


class Target(NamedTuple):
    path: str
    replace: bool


async def ask_target(page: Page[Any], title: str, suggested: str, note: str, *, folders: bool = False) -> Target | None:
    """What the guard would never replace is refused in the dialog. Whatever else exists is asked about."""

    def check(answer: str) -> None:
        if not (folders and hybrid.given_path(answer).is_dir()):
            hybrid.check_output(hybrid.given_path(answer), force=True, spare=page.library.media_paths())

    while answers := await page.app.push_screen_wait(
        Ask(title, {"Write to": suggested}, note=note, check=check, suggester=PathSuggester())
    ):
        path = hybrid.given_path(suggested := answers[0])
        if not path.exists() or (path.is_dir() and not any(path.iterdir())):
            return Target(suggested, replace=False)
        question = "is not empty" if path.is_dir() else "exists"
        doing = "write into it, over any clips of the same names" if path.is_dir() else "write over it"
        if await agreed(page.app, f"{suggested} {question}", "replace", doing):
            return Target(suggested, replace=True)
    return None


async def export(page: Page[Any], hits: Sequence[Hit], suggested: str) -> None:
    """Quitting waits for the export."""

    def write(target: Target) -> None:
        written = hybrid.export(page.library, hits, target.path, force=target.replace)
        page.hub.tell(f"Wrote {os.path.abspath(hybrid.given_path(target.path))}")
        if written.skipped:
            page.hub.tell(f"Skipped {'; '.join(map(str, written.skipped))}.", "warning")

    if not hits:
        page.hub.tell("There is nothing to export.", "warning")
    elif target := await ask_target(page, f"Export {plural(len(hits), 'moment')}", suggested, _FORMS, folders=True):
        page.hub.exports.write(write, target)
