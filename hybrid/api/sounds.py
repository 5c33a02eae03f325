"""`Library.sounds`: the sounds that can be asked for, and teaching new ones."""

from collections.abc import Iterable

from hybrid.api.snapshots import Snapshots
from hybrid.base.errors import UsageError, suggestion
from hybrid.base.records import Clip, Hit
from hybrid.language.names import checked_name
from hybrid.modalities.sounds.channel import known_sounds
from hybrid.modalities.sounds.earshots import earshots
from hybrid.scoring.examples import example_rows
from hybrid.scoring.snapshot import Snapshot
from hybrid.search.gaps import require_switched_on
from hybrid.store.names import Naming, change_names, read_names
from hybrid.syntax.examples import parse_example


class Sounds:
    def __init__(self, snapshots: Snapshots) -> None:
        self._snapshots = snapshots

    def _snapshot(self) -> Snapshot:
        require_switched_on(snapshot := self._snapshots.current(), "sounds")
        return snapshot

    def all(self) -> dict[str, str]:
        """Each name, with its other names, or "taught"."""
        return known_sounds(self._snapshot())

    def teach(self, name: str, examples: Iterable[str | Hit | Clip]) -> None:
        """Add examples of a sound: moments, shots, files or ranges of the library, which hold little else."""
        snapshot, name, namings = self._snapshot(), checked_name(name), []
        for example in examples:
            place = (
                _place(snapshot, example) if isinstance(example, str) else (example.file, example.start, example.end)
            )
            if not (heard := earshots(snapshot)).vector(heard.between(*place)).any():
                raise UsageError(
                    f"Nothing was heard at that place in {example if isinstance(example, str) else example.path}."
                )
            namings.append(Naming(*place, name.casefold(), name))
        change_names(snapshot.database, "sounds", (), namings)

    def forget(self, name: str) -> None:
        database = self._snapshots.current().database
        taught = read_names(database, "sounds")
        if not (own := [one for one in taught if one.name.casefold() == name.casefold()]):
            raise UsageError(
                f"No sound called {name} was taught.{suggestion(name, sorted({one.name for one in taught}))}"
            )
        change_names(database, "sounds", own, ())


def _place(snapshot: Snapshot, text: str) -> tuple[int, float, float]:
    if not (rows := example_rows(snapshot, example := parse_example(text))):
        raise UsageError(f"{text} is not in this library; `hybrid index` adds it.")
    whole = float(snapshot.start[rows[0]]), float(snapshot.end[rows[-1]])
    return int(snapshot.file[rows[0]]), *(
        whole if example.start is None else (example.start, example.end or example.start)
    )
