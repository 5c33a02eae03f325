"""The models that one process has loaded, and the threads that run them."""

import threading
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from hybrid.models.runtime import Runtime


class LoadedModels:
    """Each model is loaded once, whichever file or thread asks. There is one thread for each core."""

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.width = runtime.streams or 1
        self.pool = ThreadPoolExecutor(self.width)
        self._loaded: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

    def get[T](self, kind: Callable[..., T], *arguments: Hashable) -> T:
        """`kind(*arguments, runtime)`, made when it is first wanted."""
        key = (kind, *arguments)
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._loaded:
                self._loaded[key] = kind(*arguments, self.runtime)
            loaded: T = self._loaded[key]
            return loaded

    def map[T, R](self, work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Results in order. Only a few items are queued at a time, so other work gets its turn."""
        waiting: deque[Future[R]] = deque()
        for item in items:
            waiting.append(self.pool.submit(work, item))
            if len(waiting) > 2 * self.width:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
