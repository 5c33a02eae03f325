"""What is shown until something is searched for: what the library holds, what is being indexed, and what to try."""

from typing import cast

from textual.content import Content
from textual.widgets import Static

from tui.hub import Hub
from tui.output import file_name
from tui.widgets.card import plain


class OpeningPanel(Static):
    def __init__(self) -> None:
        super().__init__()
        self.holdings, self.suggestions, self.is_wanted = "", list[str](), False

    def draw(self) -> None:
        hub, lines = cast(Hub, self.app), []
        step = hub.current_step if hub.indexing else None
        lines += [plain(self.holdings)] * bool(self.holdings)
        if step:
            lines.append(plain(f"{step.task}{': ' * bool(step.detail)}{file_name(step.detail)}", "$text-primary"))
            lines += [plain(step.state, "$foreground-muted")] * bool(step.state)
        if self.suggestions:
            lines.append(
                plain("Try (tab): ", "$foreground-muted") + plain(" · ".join(self.suggestions), "$text-accent")
            )
        self.display = self.is_wanted and bool(lines)
        if self.display and not Content("\n").join(lines).is_same(cast(Content, self.visual)):
            self.update(Content("\n").join(lines))
