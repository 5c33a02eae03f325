"""The thread on which the library works, so that no key waits for it."""

import asyncio
import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
# Threads take turns at the interpreter, so work that can wait lets a key's effect be drawn first.
AFTER_THE_KEY = 0.05


class Engine:
    """Calls run one at a time, in order. One whose worker is cancelled before its turn never runs."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "engine")

    async def __call__(self, work: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
        return await asyncio.wrap_future(self._thread.submit(functools.partial(work, *arguments, **options)))

    def finish(self, seconds: float) -> bool:
        """Whether all that was asked for is done within `seconds`."""
        try:
            self._thread.submit(lambda: None).result(seconds)
        except TimeoutError:
            return False
        self._thread.shutdown()
        return True
