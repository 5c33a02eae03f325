"""What a user can set, and where it comes from: flags over environment over the settings file."""

import dataclasses
import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hybrid.base.errors import UsageError, suggestion
from hybrid.base.places import data_folder, settings_path
lazy from hybrid.language.codes import language_code

SKIPPABLE = ("speech", "picture", "ocr", "meaning")
CHOICES = {
    "asr": ("auto", "parakeet", "whisper"),
    "subtitles": ("use", "ignore"),
    "device": ("auto", "cpu", "cuda", "mps", "torch-cpu"),
}
# A library keeps these from run to run, until the user names another value.
LIBRARY_DEFAULTS: dict[str, Any] = {
    "picture_model": "google/siglip2-base-patch16-224",
    "sentence_model": "intfloat/e5-small-v2",
    "window": 100,
    "overlap": 0.5,
}
_NUMBERS = {"audio_track": int, "window": int, "jobs": int, "overlap": float}


@dataclass(frozen=True)
class Settings:
    """Options for indexing and playing. None means "as before, or else the default"."""

    skip: tuple[str, ...] = ()
    asr: str | None = None
    language: str | None = None
    subtitles: str | None = None
    audio_track: int | None = None
    nlp: str | None = None
    shots: str | None = None
    window: int | None = None
    overlap: float | None = None
    picture_model: str | None = None
    sentence_model: str | None = None
    parakeet_model: str | None = None
    whisper_model: str | None = None
    device: str = "auto"
    jobs: int | None = None
    cluster: str | None = None
    player: str | None = None

    def __post_init__(self) -> None:
        named = self.skip.split(",") if isinstance(self.skip, str) else self.skip
        object.__setattr__(self, "skip", tuple(part.strip() for part in named if part.strip()))
        for part in self.skip:
            _require_choice("skip", part, SKIPPABLE)
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) is not None:
                _require_choice(name, value, choices)
        for name in ("audio_track", "window", "jobs"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise UsageError(f"{name.replace('_', '-')} counts from 1, so it cannot be {value}.")
        if self.overlap is not None and not 0 <= self.overlap <= 0.9:
            raise UsageError("overlap is the share of a window that the next one repeats: 0 to 0.9.")
        if self.language is not None:
            if (code := language_code(self.language)) is None:
                raise UsageError(f"{self.language!r} is not a language code such as en, fr or ja.")
            object.__setattr__(self, "language", code)

    @classmethod
    def load(cls, **flags: Any) -> Settings:
        """The settings file, overridden by `HYBRID_*` variables, overridden by `flags`."""
        names = [field.name for field in dataclasses.fields(cls)]
        values = {name: value for name, value in _settings_file().items() if name != "library"}
        for name in [*values, *flags]:
            _require_choice("a setting", name, tuple(names))
        values |= {name: text for name in names if (text := os.environ.get(f"HYBRID_{name.upper()}"))}
        values |= {name: value for name, value in flags.items() if value is not None}
        for name in _NUMBERS.keys() & values.keys():
            try:
                values[name] = _NUMBERS[name](values[name])
            except ValueError, TypeError:
                raise UsageError(f"{name} must be a number, not {values[name]!r}.") from None
        return cls(**values)


def _require_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise UsageError(f"{value!r} is not valid as {name}.{suggestion(str(value), choices)}")


def _settings_file() -> dict[str, Any]:
    path = settings_path()
    if not path.exists():
        return {}
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise UsageError(f"{path}: {error}") from None
    return {name.replace("-", "_"): value for name, value in values.items()}


def default_library() -> Path:
    named = os.environ.get("HYBRID_LIBRARY") or _settings_file().get("library")
    return Path(named or data_folder() / "library")
