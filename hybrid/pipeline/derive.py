"""Extends the indexes from the stored parts, or builds them again. Nothing is decoded."""

import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

lazy from filelock import FileLock

from hybrid.base.cache import fingerprint
from hybrid.base.errors import HybridError
from hybrid.base.progress import Progress, Report
from hybrid.base.records import Array
from hybrid.pipeline.holdings import Holdings
from hybrid.store.files import revisions, shot_count
from hybrid.store.index_folder import IndexFolder, clear
from hybrid.store.parts import DamagedPartError
from indexes.columns import Columns, DamagedIndexError
lazy from hybrid.pipeline.appender import Appender
lazy from hybrid.store.recordings import read_recordings

_LAYOUT = 5
_SECONDS_WORTH_A_BAR = 1.0


class Indexes(NamedTuple):
    """Only the segments with these `revisions` count. Revisions are random, so a restored backup cannot reuse one."""

    columns: Columns
    revisions: dict[int, int]


def current_indexes(holdings: Holdings, report: Report, *, leave: Collection[int] = (), anew: bool = False) -> Indexes:
    """Indexes of every recording but those in `leave`. A read-only library's are made elsewhere if need be."""
    database = holdings.database
    recipe = fingerprint(_LAYOUT, [(one.name, one.version) for one in holdings.modalities], holdings.options)
    folder, wanted = IndexFolder(database.folder), revisions(database)
    columns = None if anew else _opened_columns(folder, recipe)
    if columns and not _pending(columns, wanted, leave) and (database.is_read_only or not columns.is_slow_to_open):
        return Indexes(columns, wanted)
    if not wanted and not columns and not folder.current():
        return Indexes(Columns(folder.new_generation()), wanted)
    try:
        folder = IndexFolder(database.scratch) if database.is_read_only else folder
        folder.claim()
        with FileLock(folder.lock):
            while True:
                wanted = revisions(database)
                try:
                    return Indexes(_extended(holdings, folder, recipe, wanted, leave, report, anew=anew), wanted)
                except DamagedPartError:
                    if wanted == revisions(database):  # and so no other process replaced the part
                        raise
    except OSError as error:
        raise HybridError(f"The library's indexes cannot be written: {error.strerror or error}.") from error


def _opened_columns(folder: IndexFolder, recipe: str) -> Columns | None:
    with suppress(DamagedIndexError):
        if (generation := folder.current()) and (columns := Columns(generation)).notes.get("recipe") == recipe:
            return columns
    return None


def _pending(columns: Columns, wanted: dict[int, int], leave: Collection[int]) -> list[int]:
    held = set(zip(columns["segment.file"].tolist(), columns["segment.revision"].tolist(), strict=True))
    return sorted(file for file, _ in wanted.items() - held if file not in leave)


def _extended(
    holdings: Holdings,
    folder: IndexFolder,
    recipe: str,
    wanted: dict[int, int],
    leave: Collection[int],
    report: Report,
    *,
    anew: bool,
) -> Columns:
    columns = None if anew else _opened_columns(folder, recipe)
    if columns is None or _is_mostly_dead(columns, wanted, shot_count(holdings.database)):
        columns = Columns(folder.new_generation())
        columns.notes = {"recipe": recipe}
    pending = _pending(columns, wanted, leave)
    appender = Appender(columns, {name: columns[name] for name in columns})
    began = time.monotonic()
    for done, file in enumerate(pending, 1):
        if recording := read_recordings(holdings.database, file).get(file):
            appender.add_file(file, wanted[file], holdings.findings(recording), holdings.modalities)
        if time.monotonic() - began > _SECONDS_WORTH_A_BAR:
            report(Progress("Building the indexes", done, len(pending)))
    appender.finish()
    for modality in holdings.modalities:
        modality.seal(columns)
    columns.commit()
    if folder.current() != columns.folder:
        folder.publish(columns.folder)
    return columns


def _is_mostly_dead(columns: Columns, wanted: dict[int, int], live_shots: int) -> bool:
    """Whether so many rows are outdated that building the indexes again is worth its time."""
    return columns.rows("shot.file") > 2 * live_shots + 1000 or columns.rows("segment.file") > 4 * len(wanted) + 100


def keep_derived(unsaved: dict[Path, Mapping[str, Array]]) -> None:
    """Store arrays that a search worked out, each in place of those of other recipes. A failure costs only time."""
    while unsaved:
        folder, arrays = unsaved.popitem()
        with suppress(OSError), FileLock(f"{folder.parent}.lock"):
            if not (folder.parent.parent / "manifest.json").exists():
                continue  # the indexes have been built anew since
            clear(folder.parent, but=folder.name)
            try:
                columns = Columns(folder)
            except DamagedIndexError:
                clear(folder)
                columns = Columns(folder)
            first, rows = columns.notes.get("rows", 0), min(map(len, arrays.values()))
            if rows > first:
                columns.append({name: values[first:] for name, values in arrays.items()})
                columns.notes = {"rows": rows}
                columns.commit()
