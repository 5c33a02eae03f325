"""The keys and the query language, on one page."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

import hybrid
from tui.actions import ACTIONS
from tui.widgets.card import plain

_EXAMPLES = (
    "rocket on the launch pad",
    'said:"water project" file:*.mp4',
    "0.5*concept:outdoors 0.5*concept:water | not concept:face",
    'said:"let me show you" | then seen:"a map" within 20s',
)


class HelpScreen(ModalScreen[None]):
    """`first` are the parts of the table of actions that apply where the user is."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q,question_mark,f1", "dismiss")]

    def __init__(self, first: tuple[str, ...]) -> None:
        super().__init__(classes="dialog")
        self._first = first

    def compose(self) -> ComposeResult:
        keys = {place: [(action.shown_keys, action.help) for action in ACTIONS[place]] for place in ACTIONS}
        keys["Everywhere"].append(("ctrl+p", "Find any action by name"))
        language = {
            "Queries, for example": [(example, "") for example in _EXAMPLES],
            "Fields": [(f"{name}:", channel.summary) for name, channel in hybrid.CHANNELS.items() if name],
            "Stages, each after a bar": [(f"| {name}", stage.summary) for name, stage in hybrid.STAGES.items()],
        }
        sections = {place: keys[place] for place in self._first if place != "Judging"} | language | keys
        blocks = (
            Content("\n").join(
                [plain(title, "bold $text-accent"), *(plain(f"{a:<15} ", "$text-primary") + plain(b) for a, b in rows)]
            )
            for title, rows in sections.items()
        )
        with VerticalScroll(id="help") as box:
            box.border_title, box.border_subtitle = "Help", "arrows to scroll, esc to close"
            yield Static(Content("\n\n").join(blocks))
