"""Fetching models ahead of need, and saying what this machine has."""

import platform
import sqlite3

lazy import av

from hybrid.base.places import cache_folder
from hybrid.base.processes import core_count
from hybrid.base.progress import Report, silent
from hybrid.kit import Kit
from hybrid.language.tables import word_table
from hybrid.lexicon.directions import shipped_directions
from hybrid.models.processor import processor_name
from hybrid.models.runtime import Model, Runtime, choose_device, converted_folder
from hybrid.api.settings import Settings

_JOBS = {"siglip": "pictures", "sentences": "meaning", "parakeet": "speech", "whisper": "language, other speech"}


def _kit(settings: Settings, report: Report = silent) -> Kit:
    return Kit(settings, Runtime(choose_device(settings.device), report=report))


def model_states(settings: Settings) -> list[dict[str, object]]:
    """Each model that these settings use, and whether it is ready."""
    names = _kit(settings).names
    return [
        {"job": job, "model": names[family], "ready": converted_folder(family, names[family]).exists()}
        for family, job in _JOBS.items()
    ]


def fetch_models(settings: Settings, report: Report = silent) -> None:
    """Download and convert all that indexing and searching with these settings could need."""
    kit = _kit(settings, report)
    for family, name in kit.names.items():
        Model(family, name, kit.runtime)
    shipped_directions(kit.pictures)
    word_table(settings.language or "en")


def machine_facts(settings: Settings) -> dict[str, str]:
    return {
        "processor": f"{processor_name()}, {core_count()} cores",
        "device": choose_device(settings.device),
        "python": platform.python_version(),
        "ffmpeg": str(av.ffmpeg_version_info),
        "sqlite": sqlite3.sqlite_version,
        "cache": str(cache_folder()),
    }
