"""Verifies a library. What is derived is built again, and a damaged part is dropped for `index` to make again."""

from typing import Any

from hybrid.base.progress import Progress, Report
from hybrid.pipeline.current_parts import choose_current_parts
from hybrid.pipeline.derive import current_indexes
from hybrid.pipeline.holdings import Holdings
from hybrid.store.files import read_copies, revisions
from hybrid.store.index_folder import IndexFolder
from hybrid.store.parts import PartRow, all_parts, drop_parts, is_damaged
from indexes.columns import Columns, DamagedIndexError


def check(holdings: Holdings, report: Report) -> list[dict[str, Any]]:
    database = holdings.database
    if faults := database.integrity_faults():
        return [_finding(f"SQLite: {line}", "restore library.sqlite from a backup") for line in faults]
    found, parts = [], all_parts(database)
    for done, (file, own) in enumerate(parts.items(), 1):
        if damaged := [part for part in own if is_damaged(database, part)]:
            found += _drop(holdings, file, damaged)
        report(Progress("Checking", done, len(parts)))
    damage = _index_damage(holdings)
    if database.is_read_only:
        return found + [_finding(damage, "check a copy that can be written to")] * bool(damage)
    current_indexes(holdings, report, anew=bool(damage))
    return found + [_finding(damage, "the indexes were rebuilt", repaired=True)] * bool(damage)


def _finding(problem: str, advice: str, *, repaired: bool = False) -> dict[str, Any]:
    return {"problem": problem, "repaired": repaired, "advice": advice}


def _drop(holdings: Holdings, file: int, damaged: list[PartRow]) -> list[dict[str, Any]]:
    database = holdings.database
    if not database.is_read_only:
        with database.transaction():
            drop_parts(database, [part.id for part in damaged])
            choose_current_parts(holdings, file, anew=True)
    path = next((copy.path for copy in read_copies(database, file)), f"file {file}")
    return [_finding(f"the {part.name} part of {path} was damaged", "index the file again") for part in damaged]


def _index_damage(holdings: Holdings) -> str:
    generation = IndexFolder(holdings.database.folder).current()
    if generation is None or not (generation / "manifest.json").exists():
        return "the indexes were missing" if revisions(holdings.database) else ""
    try:
        damaged = [name for one in generation.rglob("manifest.json") for name in Columns(one.parent).damaged()]
    except DamagedIndexError:
        return "an index was damaged"
    return f"damaged index columns: {', '.join(damaged[:5])}" if damaged else ""
