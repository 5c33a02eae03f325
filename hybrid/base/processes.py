"""Helper processes that stay quiet and do not outlive the process that started them."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from functools import cache
from pathlib import Path
from typing import IO, Any
lazy import ctypes
lazy import pickle
lazy import queue

lazy from threadpoolctl import ThreadpoolController

# Read by dependencies as they are imported, so this must be in the environment first.
NO_TELEMETRY = {"OPENVINO_TELEMETRY_OPTOUT": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # as malloc.h numbers them


def core_count() -> int:
    return os.process_cpu_count() or 1


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


def blas_threads(count: int) -> AbstractContextManager[object]:
    """After each small product, BLAS's idle threads spin on cores that networks and scans need."""
    limited: AbstractContextManager[object] = _blas().limit(limits=count)
    return limited


def keep_freed_memory() -> None:
    """glibc would hand each large array back to the system, and fault its pages in again for the next."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_TRIM_THRESHOLD, 2**27)
        mallopt(_MMAP_THRESHOLD, 2**25)


class Helper:
    """The parent's end of a helper process. Each side sends the other pickled values, and trusts it."""

    def __init__(self, module: str, errors: IO[bytes] | int = subprocess.DEVNULL, **environment: str) -> None:
        """Unlike multiprocessing, this never imports the user's own script again."""
        search_path = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
        self.process = subprocess.Popen(
            # -P keeps the working folder, which may be a stranger's, off the import path.
            [sys.executable, "-P", "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=os.environ | NO_TELEMETRY | environment | {"PYTHONPATH": os.pathsep.join(search_path)},
        )
        self._sending = threading.Lock()

    def send(self, message: object) -> None:
        assert self.process.stdin
        with self._sending, suppress(OSError, ValueError):  # its death shows as the end of its messages
            pickle.dump(message, self.process.stdin)
            self.process.stdin.flush()

    def messages(self) -> Iterator[Any]:
        """Until it ends, however that comes."""
        assert self.process.stdout
        return _received(self.process.stdout)

    def stop(self) -> None:
        assert self.process.stdin
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self.process.stdin.close()


class Parent:
    """A helper's end. The process exits when its parent does, and what libraries print goes to stderr."""

    def __init__(self) -> None:
        # On Windows a thread that waits on the real stdin blocks the loading of NumPy's libraries.
        incoming, self._outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._sending, self._inbox = threading.Lock(), queue.SimpleQueue[Any]()
        threading.Thread(target=self._listen, args=(incoming,), daemon=True).start()

    def _listen(self, incoming: IO[bytes]) -> None:
        try:
            for message in _received(incoming):
                self._inbox.put(message)
        finally:
            os._exit(1)

    def receive(self) -> Any:
        return self._inbox.get()

    def send(self, message: object) -> None:
        data = pickle.dumps(message)
        with self._sending:
            self._outgoing.write(data)
            self._outgoing.flush()


def _received(pipe: IO[bytes]) -> Iterator[Any]:
    with pipe, suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)
