"""Which parts of a file's record are missing or outdated. A recipe says how a part was made."""

from typing import Any

from hybrid.base.cache import fingerprint
from hybrid.base.records import Record
from hybrid.media.discover import IMAGES, suffix
from hybrid.modalities.shots.reference import Reference
from hybrid.settings import Settings

_SPEECH_OPTIONS = ("asr", "language", "subtitles", "audio_track", "nlp", "parakeet_model", "whisper_model")
_USUAL = {"asr": "auto", "subtitles": "use"}


def needed_parts(
    path: str, stored: dict[str, Any], settings: Settings, subtitles: str, reference: Reference | None
) -> dict[str, Any]:
    """The recipe of each part that must be made. An option that is not named leaves a part as it was made."""
    needs: dict[str, Any] = {}
    shots = fingerprint(reference) if reference else stored.get("shots", "detected")
    recut = stored.get("shots") != shots
    if recut or stored.get("has_picture"):
        wanted = {"picture": settings.picture_model, "ocr": "rapidocr"}
        needs = {
            part: recipe
            for part, recipe in wanted.items()
            if part not in settings.skip and (recut or stored.get(part) != recipe)
        }
    if recut or needs:
        needs |= {"shots": shots, "frames": True}
    if suffix(path) in IMAGES:
        return needs
    heard: dict[str, Any] = stored.get("speech") or {}
    named = {name: value for name in _SPEECH_OPTIONS if (value := getattr(settings, name)) is not None}
    recipe = _USUAL | heard | named | {"beside": subtitles or heard.get("beside", "")}
    unfinished = heard.get("skipped") and "speech" not in settings.skip
    if not heard or unfinished or _relevant(recipe) != _relevant(heard):
        needs["speech"] = recipe
    if "meaning" not in settings.skip and ("speech" in needs or stored.get("meaning") != settings.sentence_model):
        needs["meaning"] = settings.sentence_model
    return needs


def _relevant(recipe: dict[str, Any]) -> dict[str, Any]:
    return recipe | {"beside": ""} if recipe["subtitles"] == "ignore" else recipe


def speech_options(needs: dict[str, Any]) -> dict[str, Any]:
    """The options that a file was first heard with hold when it is heard again."""
    return {name: needs["speech"].get(name) for name in _SPEECH_OPTIONS} if "speech" in needs else {}


def made_recipes(needs: dict[str, Any], record: Record) -> dict[str, Any]:
    """What to remember of a finished job."""
    recipes = dict(needs)
    if "shots" in needs:
        recipes["has_picture"] = record.frame_times is not None
    if "speech" in needs:
        recipes["speech"] = needs["speech"] | {"skipped": record.transcript is None}
    return recipes
