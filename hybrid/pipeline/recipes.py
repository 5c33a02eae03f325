"""A part's recipe names all that it is made from. That alone decides whether it is stale."""

import json
from collections.abc import Mapping

from hybrid.base.cache import fingerprint
from hybrid.base.records import MediaInfo
from hybrid.pipeline.modality import Modality
from hybrid.pipeline.options import Options
from hybrid.pipeline.timeline import FIRST_LOOK
from hybrid.store.parts import PartRow


def recipe_of(
    modality: Modality, info: MediaInfo, options: Options, sources: Mapping[str, str], recipes: Mapping[str, str]
) -> str | None:
    """None if a part it needs is not among `recipes`. An option at its default is left out, so one can be added."""
    inputs = modality.inputs(info, options)
    if not recipes.keys() >= set(inputs.needs):
        return None
    chosen = {
        option.name: option.in_recipe(value)
        for option in modality.options
        if option.in_recipe and (value := options.get(option.name)) not in (None, option.default)
    }
    if FIRST_LOOK in options:
        chosen[FIRST_LOOK] = True
    return fingerprint(
        modality.name,
        modality.version,
        sorted(chosen.items()),
        [sources.get(source, "") for source in inputs.sources],
        [recipes.get(name) for name in (*inputs.needs, *inputs.uses)],
    )


def own_options(modality: Modality, *layers: Options) -> dict[str, object]:
    """The modality's defaults, overlaid with each of `layers`."""
    values = {option.name: option.default for option in modality.options}
    for layer in layers:
        for name in values.keys() & layer.keys():
            values[name] = layer[name]
    return values


def made_with(modality: Modality, part: PartRow, kept: Options) -> dict[str, object]:
    """The options that a stored part would be made with now."""
    stored = json.loads(part.options)
    return own_options(modality, stored, kept) | {name: True for name in stored if name == FIRST_LOOK}
