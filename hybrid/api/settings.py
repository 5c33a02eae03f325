"""What a user can set, and where it comes from: flags over environment over the settings file."""

import os
from pathlib import Path
from typing import Any
lazy import shlex
lazy import tomllib

from hybrid.base.errors import UsageError, suggestion
from hybrid.base.places import data_folder, settings_path
from hybrid.modalities.table import MODALITIES
from hybrid.pipeline.options import Option

_SKIPPABLE = tuple(modality.name for modality in MODALITIES if modality.is_skippable)
_DEVICES = ("auto", "cpu", "cuda", "mps", "torch-cpu")


def _command(text: str) -> str:
    try:
        os.path.exists(text) or shlex.split(text, posix=os.name != "nt")
    except ValueError:
        raise UsageError(
            'player has a quote that is never closed. Put a path with an apostrophe in "double quotes".'
        ) from None
    return text


OPTIONS = {
    option.name: option
    for option in (
        Option(
            "skip",
            "PARTS",
            f"Leave out any of {','.join(_SKIPPABLE)}. A later run without --skip adds them.",
            tuple,
            default=(),
            choices=_SKIPPABLE,
        ),
        *MODALITIES.options.values(),
        Option("device", "auto|cpu|cuda|mps", "Where the models run.", default="auto", choices=_DEVICES),
        Option("jobs", "N", "How many cores to use (all).", int),
        Option("cluster", "ADDRESS", "Do the work on a Dask cluster. Give its scheduler's address."),
        Option("player", "COMMAND", "The program that plays moments.", check=_command),
    )
}


class Settings:
    """Each of `OPTIONS` is an attribute. For a modality's, None means "as before, or else the default"."""

    def __init__(self, **values: Any) -> None:
        for name in values.keys() - OPTIONS.keys():
            raise UsageError(f"{name!r} is not the name of a setting.{suggestion(name, list(OPTIONS))}")
        self.named = {name: OPTIONS[name].read(value) for name, value in values.items() if value is not None}

    def __getattr__(self, name: str) -> Any:
        if name not in OPTIONS:
            raise AttributeError(name)
        return self.named.get(name, OPTIONS[name].default if OPTIONS[name].scope == "run" else None)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Settings) and self.named == other.named

    def __hash__(self) -> int:
        return hash(frozenset(self.named.items()))

    def __repr__(self) -> str:
        return f"Settings({', '.join(f'{name}={value!r}' for name, value in self.named.items())})"

    def __replace__(self, **changes: Any) -> Settings:
        return Settings(**self.named | changes)

    @classmethod
    def load(cls, **flags: Any) -> Settings:
        """The settings file, overridden by `HYBRID_*` variables, overridden by `flags`."""
        stored = {name: value for name, value in _settings_file().items() if name != "library"}
        try:
            values = cls(**stored).named
        except UsageError as error:
            raise UsageError(f"{settings_path()}: {error}") from None
        values |= {name: text for name in OPTIONS if (text := os.environ.get(f"HYBRID_{name.upper()}"))}
        return cls(
            **values | {name: value for name, value in flags.items() if value is not None or name not in OPTIONS}
        )


def _settings_file() -> dict[str, Any]:
    path = settings_path()
    if not path.exists():
        return {}
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (ValueError, OSError) as error:
        raise UsageError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    return {name.replace("-", "_"): value for name, value in values.items()}


def default_library() -> Path:
    named = os.environ.get("HYBRID_LIBRARY") or _settings_file().get("library")
    if named is not None and not (isinstance(named, str) and named):
        raise UsageError(f"{settings_path()}: library must be a folder's path in quotes.")
    return Path(named or data_folder() / "library")
