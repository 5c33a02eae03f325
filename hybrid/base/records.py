"""The plain values that analysis produces, a library stores and a search returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

lazy import numpy as np

# An alias is not evaluated when a dataclass reads its fields, so NumPy stays unimported.
type Array = np.ndarray
Box = tuple[float, float, float, float]  # left, top, right, bottom, as shares of a picture


class Word(NamedTuple):
    start: float
    end: float
    text: str
    speaker: str | None = None


class Problem(NamedTuple):
    """What kept a file from being read whole. Of several with one `kind` and `subject`, one is shown.

    `subject` names the subtitle file or track that it is about, and is empty for the recording itself.
    One that is no loss, such as camera readings that were not taken for subtitles, is only a note.
    """

    kind: str
    message: str
    subject: str = ""
    is_loss: bool = True

    def __str__(self) -> str:
        return f"{self.subject}: {self.message}" if self.subject else self.message


class Shot(NamedTuple):
    """`transition` says how the shot begins. `shot` is its id, or None outside a library."""

    shot: str | None
    start: float
    end: float
    keyframe: float
    transition: str
    transition_start: float
    transition_end: float


@dataclass(frozen=True)
class MediaInfo:
    """What a file is. `kind` is video, audio, image or subtitles; `date` is an ISO day or empty."""

    kind: str
    format: str
    duration: float = 0.0
    title: str = ""
    source: str = ""
    date: str = ""
    width: int = 0
    height: int = 0
    frame_rate: str = ""
    timecode: str = ""
    has_sound: bool = False


@dataclass(frozen=True)
class Transcript:
    """Words in one language from one source: subtitles, embedded, parakeet or whisper. A recording may have several.

    `lemmas` come from a tagger, one a word. `track` is the sound track that they were heard on, from 1, or None
    for the default one. `spoken` is False for words that only go with the sound, such as a translation.
    """

    words: Sequence[Word]
    language: str
    source: str
    lemmas: list[str] | None = None
    track: int | None = None
    spoken: bool = True


@dataclass(frozen=True)
class Hit:
    """A moment: from `start` to `end` is the stretch that matched, and `time` is its best instant.

    `match` is False for one that is only the nearest thing found. `marks` are the matching spans of `snippet`, `words`
    is when those are said, and `reasons` says what each channel found. `track` is the sound track that it was heard
    on, from 1, or None for the default one. `heard` is what the transcript has in place of the words asked for.
    One that is `provisional` is from a file that has had only a first look.
    """

    rank: int
    shot: str
    path: str
    start: float
    end: float
    time: float
    score: float
    channels: dict[str, float]
    snippet: str
    match: bool = True
    offline: bool = False
    meta: dict[str, str] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)
    marks: tuple[tuple[int, int], ...] = ()
    words: tuple[float, float] | None = None
    file: int = 0
    track: int | None = None
    heard: str = ""
    provisional: bool = False


@dataclass(frozen=True)
class Clip:
    """A moment that was chosen. Its fields are a `Hit`'s, and `note` is what someone wrote about it."""

    path: str
    start: float
    end: float
    time: float
    snippet: str = ""
    file: int = 0
    track: int | None = None
    words: tuple[float, float] | None = None
    note: str = ""

    @classmethod
    def of(cls, moment: Hit | Clip) -> Clip:
        if isinstance(moment, Clip):
            return moment
        place = (moment.path, moment.start, moment.end, moment.time)
        return cls(*place, moment.snippet, moment.file, moment.track, moment.words)
