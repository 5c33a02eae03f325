"""Indexing in another process, at low priority, so that searching stays quick meanwhile."""

import contextlib
import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from hybrid.api.settings import Settings
from hybrid.base.bugs import BugError
from hybrid.base.errors import HybridError
from hybrid.base.processes import Helper, Parent
from hybrid.base.progress import Progress
lazy from hybrid.api.library import Library


class BackgroundIndexer:
    """Starts at once. It ends when it is done or stopped, or when this process ends."""

    def __init__(
        self,
        library: Path,
        paths: Sequence[str] | None,
        settings: Settings,
        only: Collection[str] | None = None,
        with_: Sequence[str] = (),
    ) -> None:
        self._helper, self._stopped = Helper(__name__), False
        self._helper.send((library, paths and list(paths), settings.named, only, with_))

    def progress(self) -> Iterator[Progress]:
        """Each step as it happens, until the work ends. Raises if the run as a whole failed."""
        for message in self._helper.messages():
            if isinstance(message, str):
                raise HybridError(message)
            yield message
        if self._helper.process.wait() and not self._stopped:
            raise HybridError("Indexing stopped unexpectedly. What was finished is kept; start it again to continue.")

    def stop(self) -> None:
        """What was finished is kept, and the next run takes up the rest."""
        self._stopped = True
        self._helper.stop()


def main() -> None:
    parent = Parent()
    folder, paths, settings, only, with_ = parent.receive()
    with contextlib.suppress(AttributeError):
        os.nice(15)
    try:
        report = Library(folder, progress=parent.send, **settings).index(paths, only=only, with_=with_)
        for path, cause in (report.notes | report.failed).items():
            parent.send(Progress("Indexing", 1, 1, detail=path, problem=cause))
    except HybridError as error:
        parent.send(str(error))
    except Exception as error:
        parent.send(BugError.of(error).logged())


if __name__ == "__main__":
    main()
