"""What the pipeline works on: one library's database, the table of modalities, and the models."""

from collections.abc import Callable
from typing import Any, NamedTuple

from hybrid.pipeline.modality import Modalities
from hybrid.store.database import Database
from hybrid.store.switches import switched_on
lazy from hybrid.models.loaded import LoadedModels
lazy from hybrid.pipeline.findings import StoredFindings
lazy from hybrid.store.recordings import Recording

type LoadModels = Callable[[], LoadedModels]  # an alias is read lazily, and a field's own type is not


class Holdings(NamedTuple):
    """`models` is called only when one is needed, since that imports much."""

    database: Database
    modalities: Modalities
    models: LoadModels

    @property
    def options(self) -> dict[str, Any]:
        """Those that the library keeps."""
        return self.modalities.library_options(self.database.options)

    @property
    def switched_off(self) -> set[str]:
        return {*self.modalities.optional} - switched_on(self.database)

    def findings(self, recording: Recording) -> StoredFindings:
        assert recording.info
        defaults = {name: option.default for name, option in self.modalities.options.items()}
        return StoredFindings(self.database, recording.id, recording.info, defaults, self.options, self.models)
