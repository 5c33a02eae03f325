"""Small questions: some lines of text, or one of some choices."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from textual import work
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.suggester import Suggester
from textual.widgets import Input, Label, OptionList
from textual.widgets.option_list import Option

import hybrid
from tui.completion import paths_like
from tui.keys import HOLDS_KEYS
from tui.widgets.card import plain


class PathSuggester(Suggester):
    def __init__(self) -> None:
        super().__init__(use_cache=False, case_sensitive=True)

    async def get_suggestion(self, value: str) -> str | None:
        return next(iter(paths_like(value)), None)


class Ask(ModalScreen[list[str] | None]):
    """`fields` gives each line's label and first text. `check` gets the answers, and raises to ask again.

    Enter goes on to the next line, except that the last `optional` ones are reached only with tab.
    """

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss(None)")]

    def __init__(
        self,
        title: str,
        fields: Mapping[str, str],
        *,
        note: str = "",
        check: Callable[..., object] = lambda *answers: None,
        suggester: Suggester | None = None,
        optional: int = 0,
    ) -> None:
        super().__init__(classes="dialog")
        self._heading, self._check, self._needed = title, check, len(fields) - optional
        self._inputs = {
            label: Input(hybrid.printable(text), suggester=suggester, compact=True) for label, text in fields.items()
        }
        self._note = Label(plain(note), classes="note")

    def compose(self) -> ComposeResult:
        with Vertical() as box:
            box.border_title, box.border_subtitle = plain(self._heading), "enter to accept, esc to cancel"
            for label, line in self._inputs.items():
                yield Label(label)
                yield line
            yield self._note

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        lines = list(self._inputs.values())
        if lines.index(event.input) < self._needed - 1:
            self.focus_next()
            return
        answers = [line.value.strip() for line in lines]
        try:
            if self._needed and not answers[0]:
                raise hybrid.UsageError(f"{next(iter(self._inputs))} is empty.")
            self._check(*answers)
        except (hybrid.HybridError, OSError) as error:
            self._note.update(plain(str(error), "$text-error"))
        else:
            self.dismiss(answers)


class Choose(ModalScreen[str | None]):
    """`choices` gives each one's explanation. With `forget`, the delete key removes one."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss(None)"), Binding("delete,x", "forget")]

    def __init__(
        self, title: str, choices: Mapping[str, str], first: str = "", forget: Callable[[str], None] | None = None
    ) -> None:
        super().__init__(classes="dialog")
        width = max(map(len, choices)) + 2
        self._names, self._forget = list(choices), forget
        self._list = OptionList(
            *(Option(plain(f"{name:<{width}}", "bold") + plain(hint, "dim")) for name, hint in choices.items()),
            compact=True,
        )
        self._heading, self._first = title, first

    def compose(self) -> ComposeResult:
        with Vertical() as box:
            box.border_title = plain(self._heading)
            box.border_subtitle = f"enter to choose, {'x to forget, ' * bool(self._forget)}esc to cancel"
            yield self._list

    def on_mount(self) -> None:
        self._list.highlighted = self._names.index(self._first) if self._first in self._names else 0

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._names[event.option_index])

    @work(name=HOLDS_KEYS)
    async def action_forget(self) -> None:
        at = self._list.highlighted
        if (
            self._forget
            and at is not None
            and await agreed(self.app, f"Forget {self._names[at]}?", "forget", "for good")
        ):
            self._forget(self._names.pop(at))
            self._list.remove_option_at_index(at)


async def agreed(app: App[Any], question: str, verb: str, explanation: str) -> bool:
    """Before something is lost. Enter alone says no."""
    return await app.push_screen_wait(Choose(question, {"keep": "leave it as it is", verb: explanation})) == verb
