"""What the screens share: the library, the table of actions, and a way to run tasks."""

import weakref
from collections.abc import Coroutine
from typing import Any, ClassVar, cast

from textual.screen import Screen

import hybrid
from tui.actions import bindings
from tui.hub import Hub
from tui.keys import HOLDS_KEYS


class Page[T](Screen[T]):
    """`PLACES` names the screen's parts of the table of actions."""

    PLACES: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls, places: tuple[str, ...] = (), **options: Any) -> None:
        if places:
            cls.PLACES = (*places, "Everywhere")
            cls.BINDINGS = bindings(*cls.PLACES)
        super().__init_subclass__(**options)

    def __init__(self) -> None:
        super().__init__()
        self.hub = cast(Hub, self.app)
        self.library, self.engine = self.hub.library, self.hub.engine

    def take_actions_of(self, *parts: object) -> None:
        """Make the parts' `action_` methods this screen's. Where two have the same, the later part has it."""
        for part in parts:
            vars(self).update({name: getattr(part, name) for name in vars(type(part)) if name.startswith("action_")})

    def attempt(self, task: Coroutine[Any, Any, object], group: str = "", *, holds: bool = True) -> None:
        """Run `task`, in place of any earlier one of its `group`. A failure is told to the user.

        Later keys wait for it, except while it shows a dialog, unless `holds` is False.
        """

        async def run() -> Any:
            try:
                await task
            except (hybrid.HybridError, OSError) as error:
                self.hub.tell(str(error), "error")

        # A worker that is cancelled before it starts would leave its task never awaited.
        self.run_worker(run, name=HOLDS_KEYS if holds else "", group=group or "default", exclusive=bool(group))
        weakref.finalize(run, task.close)

    def action_back(self) -> None:
        self.dismiss()
