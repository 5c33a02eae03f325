"""Indexing in another process, at low priority, so that searching stays quick meanwhile."""

import contextlib
import dataclasses
import json
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from hybrid.base.errors import HybridError
from hybrid.base.processes import claim_stdout, exit_with_parent, start_helper
from hybrid.base.progress import Progress
from hybrid.api.settings import Settings
lazy from hybrid.api.library import Library


class BackgroundIndexer:
    """Starts at once. It ends when it is done or stopped, or when this process ends."""

    def __init__(self, library: Path, paths: Sequence[str], settings: Settings) -> None:
        self._process = start_helper(__name__, str(library), json.dumps(dataclasses.asdict(settings)), *paths)
        self._stopped = False

    def progress(self) -> Iterator[Progress]:
        """Each step as it happens, until the work ends. Raises if the run as a whole failed."""
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                if isinstance(message := json.loads(line), str):
                    raise HybridError(message)
                yield Progress(*message)
        if self._process.wait() and not self._stopped:
            raise HybridError("Indexing stopped unexpectedly. Finished files are kept; start it again to go on.")

    def stop(self) -> None:
        """Finished files are kept, and the next run takes up the rest."""
        assert self._process.stdin
        self._stopped = True
        self._process.kill()
        self._process.wait()
        self._process.stdin.close()


def main() -> None:
    parent = claim_stdout()
    exit_with_parent()
    with contextlib.suppress(AttributeError):
        os.nice(15)

    def send(message: object) -> None:
        parent.write(json.dumps(message).encode() + b"\n")
        parent.flush()

    folder, settings, *paths = sys.argv[1:]
    try:
        library = Library(folder, progress=lambda step: send(dataclasses.astuple(step)), **json.loads(settings))
        for path, cause in library.index(paths).failed.items():
            send(dataclasses.astuple(Progress("Indexing", 1, 1, detail=path, problem=cause)))
    except HybridError as error:
        send(str(error))


if __name__ == "__main__":
    main()
