"""Fetching models ahead of need, and saying what this machine has."""

import copy
import platform

lazy import av

from hybrid.api.library import Library
from hybrid.api.settings import Settings
from hybrid.base.places import cache_folder
from hybrid.base.processes import core_count
from hybrid.base.progress import Report, silent
from hybrid.modalities.table import MODALITIES
from hybrid.models.loaded import LoadedModels
from hybrid.models.processor import processor_name
from hybrid.models.runtime import Runtime, choose_device, is_ready, make_ready
from hybrid.pipeline.options import Options
from hybrid.store.database import SQLITE_VERSION


def _options(source: Library | Settings) -> tuple[Settings, Options]:
    settings, kept = (source.settings, source.holdings.options) if isinstance(source, Library) else (source, {})
    off = source.holdings.switched_off if isinstance(source, Library) else {*MODALITIES.optional}
    # An optional part counts as wanted if its model is named.
    unwanted = [name for name in off if not any(option.name in settings.named for option in MODALITIES[name].options)]
    settings = copy.replace(settings, skip=[*settings.skip, *unwanted])
    return settings, {name: option.default for name, option in MODALITIES.options.items()} | kept | settings.named


def _models(settings: Settings, options: Options) -> tuple[str, list[tuple[str, str, str]]]:
    """A device that is named need not be on this machine, so that its models can be fetched for another."""
    device = choose_device("auto") if settings.device == "auto" else settings.device
    return device, [
        model for one in MODALITIES if one.name not in settings.skip for model in one.models(options, device)
    ]


def model_states(source: Library | Settings) -> list[dict[str, object]]:
    """Each model that a library or some settings use, and whether it is ready."""
    device, models = _models(*_options(source))
    return [{"job": use, "model": name, "ready": is_ready(family, name, device)} for use, family, name in models]


def fetch_models(source: Library | Settings, report: Report = silent) -> None:
    """Download and convert all that indexing and searching could need."""
    settings, options = _options(source)
    device, models = _models(settings, options)
    for _, family, name in models:
        make_ready(family, name, device, report)
    loaded = LoadedModels(Runtime(report=report))
    for modality in MODALITIES:
        if modality.name not in settings.skip:
            modality.prepare(options, loaded)


def machine_facts(settings: Settings) -> dict[str, str]:
    return {
        "processor": f"{processor_name()}, {core_count()} cores",
        "device": choose_device(settings.device),
        "python": platform.python_version(),
        "ffmpeg": str(av.ffmpeg_version_info),
        "sqlite": SQLITE_VERSION,
        "cache": str(cache_folder()),
    }
