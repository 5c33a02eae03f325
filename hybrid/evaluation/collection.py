"""The little that evaluation needs of a collection of recordings. A library is one."""

from collections.abc import Callable, Sequence
from typing import Protocol

from hybrid.base.progress import Progress
from hybrid.base.records import Shot
from hybrid.syntax.tree import Query


class Ranked(Protocol):
    def ranking(self, depth: int) -> list[tuple[str, float]]: ...


class Recording(Protocol):
    @property
    def id(self) -> int: ...

    @property
    def words(self) -> int: ...

    @property
    def transcript(self) -> str:
        """Where its words came from."""


class Searchable(Protocol):
    """What topics are run on."""

    @property
    def progress(self) -> Callable[[Progress], object]: ...

    def query(self, query: Query, /, *, exact: bool = False) -> Ranked: ...

    def files(self) -> Sequence[Recording]: ...


class CutIntoShots(Protocol):
    """What time ranges are mapped onto."""

    def file_named(self, name: str, place: str = "", /) -> Recording | None: ...

    def shots(self, file: int, /) -> Sequence[Shot]: ...
