"""A library for someone who has not searched it yet: what it holds, what is waiting, and what one might ask."""

from collections import Counter
from itertools import islice
from typing import Literal, NamedTuple

lazy import numpy as np

from hybrid.pipeline.gaps import gap_in
from hybrid.pipeline.holdings import Holdings
from hybrid.store.files import read_copies, read_files
from hybrid.store.recordings import read_failures, read_recordings
lazy from hybrid.api.concepts import Concepts
lazy from hybrid.lexicon.concepts import is_background
lazy from hybrid.modalities.words.topics import recurring_phrases
lazy from hybrid.scoring.snapshot import Snapshot

_SAMPLED_SHOTS = 48


class Entry(NamedTuple):
    """A recording, or a file that could not be read. `file` is None until it has shots, and `lacks` what is waiting."""

    path: str
    file: int | None
    duration: float
    state: Literal["ready", "waiting", "unfinished", "partly read", "offline", "failed"]
    lacks: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()


def entries(holdings: Holdings) -> list[Entry]:
    database, lacks = holdings.database, dict[int, tuple[str, ...]]()
    for modality in (one for one in holdings.modalities if one.is_skippable and one.name not in holdings.switched_off):
        for number in gap_in(database, modality).missing:
            lacks[number] = (*lacks.get(number, ()), modality.finds)
    found = {}
    for file in read_files(database):
        entry = Entry(file.path, file.id, file.info.duration, "ready", lacks.get(file.id, ()), file.problems)
        if file.provisional:
            entry = entry._replace(lacks=("shots", *entry.lacks))
        if file.offline or file.problems or entry.lacks:
            entry = entry._replace(
                state="offline" if file.offline else "partly read" if file.problems else "unfinished"
            )
        found[file.id] = entry
    recordings, failures = read_recordings(database), read_failures(database)
    for copy in read_copies(database):
        if copy.file not in found and copy.path not in failures and not copy.displaced:
            info = recordings[copy.file].info if copy.file in recordings else None
            found[copy.file] = Entry(copy.path, None, info.duration if info else 0.0, "waiting")
    failed = [Entry(path, None, 0.0, "failed", (), (cause,)) for path, cause in failures.items()]
    return sorted([*found.values(), *failed], key=lambda entry: entry.path.casefold())


def suggestions(snapshot: Snapshot, concepts: Concepts, count: int) -> list[str]:
    """Queries to try: things seen in several shots, alternating with phrases that are said more than once."""
    rows, seen = np.flatnonzero(snapshot.live & (snapshot.key >= 0)), Counter[str]()
    for row in rows[:: -(-len(rows) // _SAMPLED_SHOTS) or 1].tolist():
        shown = (name for name, _ in concepts.of_shot(snapshot.shot_id(row), 3) if not is_background(name))
        seen.update(name.replace("-", " ") for name in islice(shown, 1))
    sides = [name for name, _ in seen.most_common(count)], recurring_phrases(snapshot, count)
    return list(dict.fromkeys(side[at] for at in range(count) for side in sides if at < len(side)))[:count]
