"""Noticing files that arrive in folders or change there, once they have stopped growing."""

import os
import threading
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

lazy import watchfiles

from hybrid.base.errors import HybridError
from hybrid.base.stamps import stamp_of
from hybrid.media.discover import READ_SUFFIXES, Found, suffix

QUIET_SECONDS = 3.0  # a choice: a copy or a download seldom pauses this long, and one that does is taken up again
_TICK_MILLISECONDS = 300


class FolderWatch:
    """It notices changes from the moment that it is made, so none is missed while they wait to be read.

    Nothing under `ignored` counts.
    """

    def __init__(self, paths: Sequence[str], ignored: str) -> None:
        self._paths, self._ignored = paths, os.path.join(ignored, "")
        self._stop, self._began = threading.Event(), threading.Event()
        self._growing: dict[str, tuple[str, float]] = {}
        self._lock, self._error = threading.Lock(), ""
        self._thread = threading.Thread(target=self._listen, daemon=True)
        self._thread.start()
        self._began.wait()

    def _listen(self) -> None:
        try:
            for changes in (
                ()
                if not self._paths
                else watchfiles.watch(
                    *self._paths,
                    watch_filter=lambda _, path: not path.startswith(self._ignored) and _may_matter(path),
                    stop_event=self._stop,
                    rust_timeout=_TICK_MILLISECONDS,
                    yield_on_timeout=True,
                    ignore_permission_denied=True,
                )
            ):
                self._began.set()
                # A folder that is moved in is one change, however many files it holds.
                added = [path for change, path in changes if change == watchfiles.Change.added]
                inside = [os.path.join(at, name) for path in added for at, _, names in os.walk(path) for name in names]
                with self._lock:
                    self._growing |= dict.fromkeys([*(path for _, path in changes), *inside], ("?", 0.0))
        except (OSError, RuntimeError) as error:  # such as the system's limit on watched folders
            self._error = f"The folders cannot be watched: {error}"
        finally:
            self._began.set()

    def __iter__(self) -> Iterator[set[str]]:
        """Each group of paths that were made, changed or deleted, and have been quiet since. It ends at `close`."""
        while not self._stop.wait(_TICK_MILLISECONDS / 1000):
            if self._error:
                raise HybridError(self._error)
            if settled := self._settled():
                yield settled

    def _settled(self) -> set[str]:
        now = time.monotonic()
        with self._lock:
            for path, (earlier, _) in self._growing.items():
                if (stamp := _stamp(path)) != earlier:
                    self._growing[path] = stamp, now
            settled = {path for path, (_, since) in self._growing.items() if now - since >= QUIET_SECONDS}
            self._growing = {path: state for path, state in self._growing.items() if path not in settled}
            # Subtitles that come before their recording is whole wait for it.
            stems = {_stem(path) for path in self._growing}
            waiting = {path for path in settled if _stem(path) in stems}
            self._growing |= {path: (_stamp(path), now - QUIET_SECONDS) for path in waiting}
        return settled - waiting

    def close(self) -> None:
        self._stop.set()
        self._thread.join()


def _may_matter(path: str) -> bool:
    """A name with no ending may be a folder's."""
    return suffix(path) in READ_SUFFIXES or not suffix(path) or os.path.isdir(path)


def _stamp(path: str) -> str:
    with suppress(OSError):
        return stamp_of(path)
    return ""


def _stem(path: str) -> str:
    """What a recording and its subtitles have in common."""
    folder, name = os.path.split(path)
    return os.path.join(folder, name.partition(".")[0])


def touched(found: Sequence[Found], changed: Collection[str]) -> list[Found]:
    """The recordings that are among `changed`, or whose subtitles are, or were until they were deleted."""
    gone = {_stem(path) for path in changed if not os.path.lexists(path)}
    return [
        item
        for item in found
        if any(path in changed for path in (item.path, *item.subtitles)) or _stem(item.path) in gone
    ]
