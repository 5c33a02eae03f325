"""What a search could not look at: files that lack a part, or a date."""

from collections.abc import Collection

import numpy as np

from hybrid.base.errors import UsageError
from hybrid.base.times import parse_day
from hybrid.modalities.table import MODALITIES
from hybrid.pipeline.gaps import Gap, gap_in
from hybrid.scoring.channel import Evidence
from hybrid.scoring.snapshot import Snapshot
from hybrid.store.switches import switched_on
from hybrid.syntax.tree import Query, terms_of


def is_off(snapshot: Snapshot, part: str) -> bool:
    return MODALITIES[part].is_optional and part not in snapshot.once(
        "switches", lambda: switched_on(snapshot.database)
    )


def require_switched_on(snapshot: Snapshot, part: str) -> None:
    if is_off(snapshot, part):
        raise UsageError(f"This library does not look for {part}. `hybrid index --with {part}` adds them.")


def _gap(snapshot: Snapshot, part: str) -> Gap:
    if is_off(snapshot, part):
        return Gap([], [])
    return snapshot.once(("gap", part), lambda: gap_in(snapshot.database, MODALITIES[part]))


def parts_read(leaf: Evidence) -> tuple[str, ...]:
    return leaf.reads if leaf.reads is not None else leaf.channel.reads if leaf.channel else ()


def unseen(snapshot: Snapshot, evidence: Evidence) -> np.ndarray:
    """The shots that some channel should have looked at, and none could."""
    missing, seen = np.zeros(snapshot.size, bool), np.zeros(snapshot.size, bool)
    for parts in filter(None, map(parts_read, evidence.leaves())):
        lacking = snapshot.mask_of(file for part in parts for file in _gap(snapshot, part).missing)
        missing |= lacking
        seen |= ~(lacking | snapshot.mask_of(_gap(snapshot, parts[0]).beside_the_point))
    return missing & ~seen


def notes_on(snapshot: Snapshot, query: Query, parts: Collection[str]) -> list[str]:
    total, by_count = len(snapshot.rows_of), dict[int, list[str]]()
    for modality in MODALITIES:
        if modality.name in parts and (count := len(snapshot.rows_of.keys() & _gap(snapshot, modality.name).missing)):
            by_count.setdefault(count, []).append(modality.finds)
    lacks = [f"{_some(count, total)} no {' or '.join(finds)}" for count, finds in by_count.items()]
    notes = [f"{'; '.join(lacks)}; `hybrid index` adds them"] if lacks else []
    if count := len(snapshot.provisional):
        notes = [f"{_some(count, total)} had only a first look, so hits are provisional; `hybrid index` does the rest"]
    if any(term.field in ("after", "before") for term in terms_of(query)):
        undated = sum(not parse_day(file.metadata.get("date", "")) for file in snapshot.files)
        notes += [f"{_some(undated, total)} no date, so date filters leave those out"] if undated else []
    return notes


def _some(count: int, total: int) -> str:
    return f"{count:,} of {total:,} {'file' if total == 1 else 'files'} {'has' if count == 1 else 'have'}"
