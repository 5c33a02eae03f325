"""Bugs in hybrid itself. The user gets one line, and the traceback goes to a log."""

import time
from contextlib import suppress
lazy import traceback

from hybrid.base.errors import HybridError
from hybrid.base.places import cache_folder

_LOG_BYTES = 2**20


class BugError(HybridError):
    """Its arguments are a one-line summary and the traceback, so that it can cross to another process."""

    @classmethod
    def of(cls, error: BaseException) -> BugError:
        return cls(f"{type(error).__name__}: {error}".splitlines()[0], "".join(traceback.format_exception(error)))

    def __str__(self) -> str:
        return f"a bug in hybrid ({self.args[0]})"

    def logged(self) -> str:
        """The message, once the traceback has been added to the log."""
        log = cache_folder() / "bugs.log"
        with suppress(OSError):
            log.parent.mkdir(parents=True, exist_ok=True)
            is_full = log.exists() and log.stat().st_size > _LOG_BYTES
            with log.open("w" if is_full else "a", errors="backslashreplace") as file:
                file.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')}\n{self.args[1]}\n")
            return f"{self}; please report it, with {log}"
        return str(self)


def explained(error: HybridError) -> str:
    return error.logged() if isinstance(error, BugError) else str(error)
