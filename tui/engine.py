"""The thread on which the library works, so that no key waits for it."""

import asyncio
import functools
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

# Threads take turns at the interpreter, so work that can wait lets a key's effect be drawn first.
AFTER_THE_KEY = 0.05


class Engine:
    """Calls run one at a time, in order. One whose worker is cancelled before its turn never runs.

    `failed` is told, on this thread, of a `write` that raised.
    """

    def __init__(self, failed: Callable[[Exception], object]) -> None:
        self._failed = failed
        self._thread = ThreadPoolExecutor(1, "engine")
        self._last_write: Future[Any] | None = None

    async def __call__[**P, T](self, work: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
        return await asyncio.wrap_future(self._thread.submit(functools.partial(work, *arguments, **options)))

    async def _outcome[T](self, write: Future[T]) -> T:
        return await asyncio.shield(asyncio.wrap_future(write))

    def keep[**P, T](self, write: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> Coroutine[Any, Any, T]:
        """For what the user has made: it is queued at once, and written even if they quit straight after."""
        self._last_write = future = self._thread.submit(write, *arguments, **options)
        return self._outcome(future)

    def write[**P](self, write: Callable[P, object], *arguments: P.args, **options: P.kwargs) -> None:
        """Like `keep`, for when nothing waits for the outcome."""

        def reporting() -> None:
            try:
                write(*arguments, **options)
            except Exception as error:  # whatever it is, the user must hear that their work was not written
                self._failed(error)

        self._last_write = self._thread.submit(reporting)

    @property
    def is_writing(self) -> bool:
        return self._last_write is not None and not self._last_write.done()

    def finish(self, seconds: float) -> bool:
        """Waits for every write. Returns whether all else is done within `seconds` too."""
        wait([self._last_write] if self._last_write else [])
        try:
            self._thread.submit(lambda: None).result(seconds)
        except TimeoutError:
            return False
        self._thread.shutdown()
        return True
