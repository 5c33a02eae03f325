"""The footer: as many of the keys in force as fit."""

from textual.binding import Binding
from textual.content import Content
from textual.style import Style
from textual.widget import Widget

from tui.actions import KEY_SIGNS
from tui.widgets.card import plain

_SIGNS = KEY_SIGNS | {"enter": "⏎", "up": "↑", "down": "↓", "left": "←", "right": "→"}
# One label stands for a step either way.
_PAIRS = {"step('word', -1)": "← →", "step('frame', -1)": ", .", "step('shot', -1)": "[ ]"}
_ALWAYS = ("app.help", "back", "export")


class KeyBar(Widget):
    ALLOW_SELECT = False

    def on_mount(self) -> None:
        self.auto_links = False
        self.screen.bindings_updated_signal.subscribe(self, lambda screen: self.refresh())

    def render(self) -> Content:
        shown: dict[str, Binding] = {}
        for active in self.screen.active_bindings.values():
            if active.binding.show and active.enabled:
                shown.setdefault(active.binding.action, active.binding)
        chips = {action: _chip(binding) for action, binding in shown.items()}
        by_need = sorted(shown, key=lambda name: (name not in _ALWAYS, shown[name].id == "spare"))
        for action in reversed(by_need):
            if sum(chip.cell_length + 2 for chip in chips.values()) - 2 > self.content_size.width:
                del chips[action]
        return Content("  ").join(chips.values())

    def action_press(self, key: str) -> None:
        self.app.simulate_key(key)


def _chip(binding: Binding) -> Content:
    sign = _PAIRS.get(binding.action) or _SIGNS.get(binding.key, binding.key)
    chip = plain(sign, "bold $text-accent") + plain(f" {binding.description}")
    return chip.stylize(Style.from_meta({"@click": f"press({binding.key!r})"}))
