"""A list that lies on disk, so that memory does not grow with a recording's length."""

import pickle
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from typing import Any

_BYTES_IN_MEMORY = 2**21


class Spool[T]:
    """Its file has no name, so nothing else can write to it and a kill leaves nothing behind."""

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        self._edges = [0]
        weakref.finalize(self, self._file.close)
        self.extend(items)

    def extend(self, items: Iterable[T]) -> None:
        for item in items:
            self._file.seek(self._edges[-1])
            pickle.dump(item, self._file)
            self._file.flush()  # so that a full disk is met here, and not by a reader
            self._edges.append(self._file.tell())

    def __len__(self) -> int:
        return len(self._edges) - 1

    def __getitem__(self, at: int) -> T:
        self._file.seek(self._edges[at])
        item: T = pickle.load(self._file)
        return item

    def __iter__(self) -> Iterator[T]:
        return map(self.__getitem__, range(len(self)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Spool, (list(self),)
