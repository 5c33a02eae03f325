"""The little that evaluation needs of a collection of recordings. A library is one."""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from hybrid.base.errors import UsageError
from hybrid.base.progress import Progress
from hybrid.base.records import Shot
from hybrid.syntax.tree import Example, Query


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

    @property
    def provisional(self) -> bool: ...


def refuse_provisional(files: Iterable[Recording]) -> None:
    """Runs and judgements name shots by their ids, which must not change."""
    if count := sum(file.provisional for file in files):
        raise UsageError(
            f"{count:,} {'file has' if count == 1 else 'files have'} had only a first look, "
            "so the shots' ids will change. Run `hybrid index` first."
        )


class Searchable(Protocol):
    """What topics are run on."""

    @property
    def progress(self) -> Callable[[Progress], object]: ...

    @property
    def lexicon_name(self) -> str: ...

    def query(self, query: Query, /, *, exact: bool = False) -> Ranked: ...

    def expect(self, queries: Iterable[Query], /) -> None: ...

    def files(self) -> Sequence[Recording]: ...

    def shots_named_by(self, example: Example, /) -> list[str]: ...


class CutIntoShots(Protocol):
    """What time ranges are mapped onto."""

    def file_named(self, name: str, place: str = "", /) -> Recording | None: ...

    def shots(self, file: int, /) -> Sequence[Shot]: ...
