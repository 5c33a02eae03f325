"""One recording's parts, to be read."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from hybrid.base.records import MediaInfo
from hybrid.pipeline.options import Options
from hybrid.pipeline.timeline import SHOTS, Stored, Timeline
from hybrid.store.corrections import Correction, read_corrections
from hybrid.store.database import Database
from hybrid.store.names import Naming, read_names
from hybrid.store.parts import read_parts, read_still, read_stretches
lazy from hybrid.formats.packing import unpack
lazy from hybrid.models.loaded import LoadedModels


class Findings:
    """Parts in memory, as those of a file outside any library are."""

    def __init__(
        self,
        info: MediaInfo,
        options: Options,
        models: Callable[[], LoadedModels],
        parts: Mapping[str, Sequence[bytes]],
    ) -> None:
        self.info, self.options, self._models, self._parts = info, options, models, parts

    @property
    def models(self) -> LoadedModels:
        return self._models()

    def has(self, name: str) -> bool:
        return name in self._parts

    def read(self, name: str) -> Iterator[Stored]:
        """Each stretch's facts and arrays. A part that the file lacks has none."""
        return map(unpack, self._parts.get(name, ()))

    def read_by_frame(self, name: str) -> Iterator[Stored]:
        return self.timeline.by_frame(self.read(name))

    def still(self, name: str, time: float) -> bytes | None:
        return None

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self.read(SHOTS))

    @property
    def corrections(self) -> list[Correction]:
        return []

    def names(self, modality: str) -> list[Naming]:
        return []


class StoredFindings(Findings):
    """The parts that were current when this was made. Its options are those of the latest parts, and the library's."""

    def __init__(
        self,
        database: Database,
        file: int,
        info: MediaInfo,
        defaults: Options,
        kept: Options,
        models: Callable[[], LoadedModels],
    ) -> None:
        self._database, self._file = database, file
        self._rows = {part.name: part for part in read_parts(database, file) if part.current}
        options = dict(defaults)
        for part in sorted(self._rows.values(), key=lambda part: part.id):
            options |= json.loads(part.options)
        super().__init__(info, options | dict(kept), models, {})

    def has(self, name: str) -> bool:
        return name in self._rows

    def read(self, name: str) -> Iterator[Stored]:
        return read_stretches(self._database, self._rows[name]) if name in self._rows else iter(())

    def still(self, name: str, time: float) -> bytes | None:
        return read_still(self._database, self._file, name, time)

    @property
    def corrections(self) -> list[Correction]:
        return read_corrections(self._database, self._file)

    def names(self, modality: str) -> list[Naming]:
        return read_names(self._database, modality, self._file)
