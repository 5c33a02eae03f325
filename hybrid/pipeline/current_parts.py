"""Decides which of a recording's stored parts are current, and sums them up for listing."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from hybrid.base.records import Problem
from hybrid.pipeline.holdings import Holdings
from hybrid.pipeline.modality import Modality
from hybrid.pipeline.recipes import made_with, recipe_of
from hybrid.pipeline.timeline import SHOTS
from hybrid.store.files import revise
from hybrid.store.parts import PartRow, mark_current, read_parts, set_recipe
from hybrid.store.recordings import Recording, read_recordings, set_summary
from hybrid.store.shot_names import write_names


def choose_current_parts(holdings: Holdings, file: int, *, anew: bool = False) -> None:
    """A stale part is kept until another takes its place, so that going back to an earlier option costs nothing."""
    database = holdings.database
    if (recording := read_recordings(database, file).get(file)) is None or recording.info is None:
        return
    parts = read_parts(database, file)
    fitting = [part for _, part, recipe in _judged(holdings, recording, parts) if part.recipe == recipe]
    current = [part for part in fitting if part.state == "done"]
    mark_current(database, file, [part.id for part in current])
    findings = holdings.findings(recording)
    facts: dict[str, Any] = {"parts": [part.name for part in current]}
    for part in current:
        facts |= holdings.modalities[part.name].facts(findings)
    problems = [Problem(*problem) for part in fitting for problem in json.loads(part.problems)]
    set_summary(
        database, file, facts, list({(one.kind, one.subject): one for one in reversed(problems)}.values())[::-1]
    )
    has_changed = anew or {part.id for part in current} != {part.id for part in parts if part.current}
    if has_changed and (recording.is_listed or findings.has(SHOTS)):
        write_names(database, file, [shot.shot for shot in findings.timeline.shots])
        revise(database, file)


def _judged(
    holdings: Holdings, recording: Recording, parts: Sequence[PartRow]
) -> Iterator[tuple[Modality, PartRow, str | None]]:
    """Each part with the recipe that it would have if it were made now, with the file options that it was made with."""
    assert recording.info
    recipes, kept = dict[str, str](), holdings.options
    for modality in holdings.modalities:
        for part in (part for part in parts if part.name == modality.name):
            options = made_with(modality, part, kept)
            recipe = recipe_of(modality, recording.info, options, recording.sources, recipes)
            if part.state == "done" and part.recipe == recipe:
                recipes[part.name] = part.recipe
            yield modality, part, recipe


def choose_all_current_parts(holdings: Holdings) -> None:
    for file in read_recordings(holdings.database):
        choose_current_parts(holdings, file)


def rename_recipes(holdings: Holdings, file: int, parts: Sequence[PartRow]) -> None:
    """Take `parts` to be made from the recording's present sources, which are the same under other names."""
    recording, recipes = read_recordings(holdings.database, file)[file], dict[str, str]()
    assert recording.info
    for modality in holdings.modalities:
        for part in (part for part in parts if part.name == modality.name):
            options = made_with(modality, part, {})
            if recipe := recipe_of(modality, recording.info, options, recording.sources, recipes):
                set_recipe(holdings.database, part.id, recipe, json.dumps(options))
                recipes[part.name] = recipe


def complete_migration(holdings: Holdings) -> None:
    """Give recipes to the parts that were converted from an earlier format."""
    for file, recording in read_recordings(holdings.database).items():
        if recording.info:
            rename_recipes(holdings, file, read_parts(holdings.database, file))
            choose_current_parts(holdings, file, anew=True)
