"""What screens and widgets may ask of the application that shows them."""

from collections.abc import Sequence
from typing import Protocol

from textual.content import Content
from textual.notifications import SeverityLevel

import hybrid
from tui.basket import Basket
from tui.engine import Engine
from tui.keys import KeyQueue


class Hub(Protocol):
    library: hybrid.Library
    engine: Engine
    exports: Engine
    keys: KeyQueue
    basket: Basket
    problems: dict[str, str]

    @property
    def indexing(self) -> bool: ...
    @property
    def current_step(self) -> hybrid.Progress | None: ...
    def open_reader(self, file: int, time: float = 0.0, track: int | None = None) -> None: ...
    def open_basket(self) -> None: ...
    def index(self, paths: Sequence[str]) -> None: ...
    def switch_on(self, part: str) -> None: ...
    def tell(self, message: str, severity: SeverityLevel = "information") -> None: ...
    def activity(self, width: int) -> Content: ...
