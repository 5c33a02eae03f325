"""Switching a part off, and removing what it found for good."""

from collections.abc import Collection

from hybrid.base.progress import Progress, Report
from hybrid.pipeline.current_parts import choose_current_parts
from hybrid.pipeline.derive import current_indexes
from hybrid.pipeline.holdings import Holdings
from hybrid.store.switches import delete_parts_named, set_switches, switched_on, write_anew


def erase(holdings: Holdings, names: Collection[str], report: Report) -> int:
    """Returns how many files had such a part. It can be run again, should it be interrupted."""
    database = holdings.database
    if not database.exists:
        return 0
    report(Progress("Erasing"))
    with database.transaction():
        set_switches(database, switched_on(database) - {*names})
        for file in (files := delete_parts_named(database, names)):
            choose_current_parts(holdings, file, anew=True)
    write_anew(database)
    current_indexes(holdings, report, anew=True)
    report(Progress("Erasing", 1, 1))
    return len(files)
