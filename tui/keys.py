"""Keys, handed over one at a time.

Textual sends each key to the focused widget at once, and runs its action when it has bubbled back. So keys that come
together overtake each other, and reach a widget or a dialog that an earlier key should have left.
"""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

from textual import events
from textual.app import App
from textual.dom import DOMNode

# Names for a worker that decides what the next key will mean. It holds keys only while its own screen is in front,
# so that it may wait for a dialog.
HOLDS_KEYS = "holds keys"
HOLDS_ALL_BUT_MOVES = "holds all keys but moves"

_MOVES = ("left", "right", "up", "down", "pageup", "pagedown", "home", "end")
_QUITS = ("ctrl+c", "ctrl+q")
_PATIENCE = 2.0  # seconds that the keys for leaving wait in silence; longer than any ordinary search
_POLL = 0.002
_MOST_ROUNDS = 20  # a key's messages die down in a few; frames that are playing never do

type Typed = events.Key | events.Paste


class KeyQueue:
    """`deliver` gets each key once the one before it has had its whole effect."""

    def __init__(self, app: App[Any], deliver: Callable[[Typed], Awaitable[None]]) -> None:
        self._app, self._deliver = app, deliver
        self._waiting: deque[Typed] = deque()
        self._task: asyncio.Task[None] | None = None

    def put(self, event: Typed) -> None:
        if _key(event) in _QUITS:
            if any(_key(earlier) in _QUITS and event.time - earlier.time > _PATIENCE for earlier in self._waiting):
                self._app.exit()
            self._app.set_timer(_PATIENCE, self._explain_the_wait)
        self._waiting.append(event)
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._hand_over())

    def _explain_the_wait(self) -> None:
        self._app.notify("Still busy with your earlier keys. Press it again to quit without them.", severity="warning")

    async def emptied(self) -> None:
        """What is about to change the selection waits here for the keys that were aimed at the old one."""
        while self._waiting:
            await asyncio.sleep(_POLL)

    async def _hand_over(self) -> None:
        while self._waiting and self._app.is_running and self._app.return_code is None:
            event = self._waiting[0]
            if self._is_held(event):
                await asyncio.sleep(_POLL)
                if not self._is_held(event):
                    await self._settle()
                continue
            path = self._path()
            self._app.call_later(self._deliver, event)
            await self._settle(self._app, *path)
            self._waiting.popleft()
        self._waiting.clear()

    def _is_held(self, event: Typed) -> bool:
        if _key(event) == "escape" and time.monotonic() - event.time > _PATIENCE and len(self._waiting) == 1:
            return False
        names = (HOLDS_KEYS,) if _key(event) in _MOVES else (HOLDS_KEYS, HOLDS_ALL_BUT_MOVES)
        front = self._app.screen
        return any(worker.name in names and front in worker.node.ancestors_with_self for worker in self._app.workers)

    def _path(self) -> list[DOMNode]:
        """Where a key goes, from the focused widget up to the application."""
        return (self._app.focused or self._app.screen).ancestors_with_self

    async def _settle(self, *first: DOMNode) -> None:
        for node in first:
            await _caught_up(node)
        for _ in range(_MOST_ROUNDS):
            for node in self._path() if self._app.is_running else ():
                await _caught_up(node)
            nodes = [self._app, *self._app.screen.walk_children(with_self=True)] if self._app.is_running else []
            if not any(node.message_queue_size for node in nodes):
                return


def _key(event: Typed) -> str:
    return event.key if isinstance(event, events.Key) else ""


async def _caught_up(node: DOMNode) -> None:
    """Returns once `node` has handled the messages that it has now, or has closed."""
    reached = asyncio.get_running_loop().create_future()
    if node.call_later(reached.set_result, None):
        while not reached.done() and node.is_attached and node.app.is_running:
            await asyncio.wait([reached], timeout=_POLL)
