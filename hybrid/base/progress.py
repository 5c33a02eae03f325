"""How long work tells its caller where it stands."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Progress:
    """One step of a task. `total` is None while the size of the task is unknown.

    `state` says in a few words what has been reached.
    """

    task: str
    done: float = 0.0
    total: float | None = None
    unit: Literal["share", "bytes"] = "share"
    detail: str = ""
    problem: str = ""
    state: str = ""

    @property
    def finished(self) -> bool:
        return self.total is not None and self.done >= self.total


Report = Callable[[Progress], None]


def silent(progress: Progress) -> None:
    """The report for callers that do not ask for one."""
