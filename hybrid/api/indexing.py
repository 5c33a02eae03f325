"""A run of `index`: what the library remembers of it, and what it hands to the pipeline."""

import json
import os
from collections.abc import Collection, Sequence

from hybrid.api.settings import Settings
from hybrid.base.errors import UsageError
from hybrid.base.progress import Report
from hybrid.pipeline.current_parts import choose_all_current_parts
from hybrid.pipeline.holdings import Holdings
from hybrid.pipeline.index_report import IndexReport
from hybrid.pipeline.indexer import index_paths
from hybrid.pipeline.modality import Modalities
from hybrid.pipeline.options import Option
from hybrid.pipeline.planning import RunRequest
from hybrid.pipeline.recipes import own_options
from hybrid.pipeline.running import Machines
from hybrid.store.files import read_files
from hybrid.store.recordings import read_folders, remember_folders
from hybrid.store.switches import set_switches, switched_on
lazy from hybrid.models.runtime import forget_failures, make_ready


def machines(settings: Settings) -> Machines:
    return Machines(settings.device, settings.jobs, settings.cluster)


def optional_parts(modalities: Modalities, option: str, names: Sequence[str] | str) -> tuple[str, ...]:
    chosen: tuple[str, ...] = Option(option, "", "", tuple, choices=modalities.optional).read(names)
    return chosen


def run_index(
    holdings: Holdings,
    paths: list[str] | None,
    settings: Settings,
    exclude: Sequence[str] | None,
    again: Sequence[str] | str,
    report: Report,
    only: Collection[str] | None,
    *,
    quick: bool,
    with_: Sequence[str] | str,
) -> IndexReport:
    database, modalities = holdings.database, holdings.modalities
    again = Option("again", "", "", tuple, choices=modalities.names).read(again)
    with_, offline = optional_parts(modalities, "with", with_), []
    request = RunRequest(modalities, settings.named, {*settings.skip, *holdings.switched_off - {*with_}}, again)
    if paths is None:
        if not (known := read_folders(database)):
            raise UsageError(
                "Name the files or folders to index. From then on, `hybrid index` with no path checks them for changes."
            )
        paths, offline = list(filter(os.path.exists, known)), [path for path in known if not os.path.exists(path)]
    globs: list[str] = json.loads(database.meta("exclude") or "[]")
    if exclude is not None:
        globs = list(dict.fromkeys([*globs, *exclude])) if exclude else []
    present = [os.path.abspath(path) for path in paths if os.path.exists(path)]
    if present or (database.exists and not paths):
        paths = [*paths, *_adopt_options(holdings, settings, with_, report)]
        remember_folders(database, present)
        if exclude is not None:
            database.set_meta("exclude", json.dumps(globs))
    result = index_paths(holdings, paths, globs, request, machines(settings), report, only, quick=quick)
    result.notes |= dict.fromkeys(
        offline if only is None else (), "it cannot be found just now; what was indexed from it is kept"
    )
    return result


def _adopt_options(holdings: Holdings, settings: Settings, with_: Collection[str], report: Report) -> list[str]:
    """Store the library's options, after loading any new model. Returns the files that must be analysed again."""
    database, kept = holdings.database, holdings.options
    wanted = holdings.modalities.library_options(kept, settings.named)
    before, after = (
        {model for one in holdings.modalities for model in one.models(own_options(one, options), "cpu")}
        for options in (kept, wanted)
    )
    switched = [holdings.modalities[name] for name in holdings.switched_off & {*with_}]
    for _, family, name in after - before | {model for one in switched for model in one.models(wanted, "cpu")}:
        forget_failures()
        make_ready(family, name, report=report)
    set_switches(database, {*switched_on(database), *with_})
    # They are recorded even when they are the defaults, which a later release may change.
    if wanted != database.options:
        with database.transaction():
            database.keep_options(wanted)
            if wanted != kept:
                choose_all_current_parts(holdings)
    return [file.path for file in read_files(database) if not file.offline] if after != before or switched else []
