"""What is asked of analysis for one file."""

from dataclasses import dataclass

from hybrid.base.records import Transcript
from hybrid.modalities.shots.reference import Reference
from hybrid.settings import Settings


@dataclass(frozen=True)
class Job:
    """`parts` are among: shots, frames (thumbnails and descriptors), picture, ocr, speech, meaning.

    `speech` reads subtitles, and recognises sound unless the settings skip that. `meaning` without
    `speech` works on `transcript`.
    """

    path: str
    settings: Settings
    parts: frozenset[str]
    subtitles: tuple[str, ...] = ()
    reference: Reference | None = None
    transcript: Transcript | None = None
