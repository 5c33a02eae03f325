"""What a modality is handed while it makes its part of one file."""

import threading
from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Any, Protocol

from hybrid.base.records import Array, MediaInfo
from hybrid.pipeline.findings import Findings
from hybrid.pipeline.options import Options
from hybrid.pipeline.timeline import Stored
lazy from hybrid.media.frames import Frame, frames_at
lazy from hybrid.media.tracks import SoundTrack, sound_tracks
lazy from hybrid.models.loaded import LoadedModels


class Analysed(Protocol):
    """The file that a job is about."""

    @property
    def path(self) -> str: ...
    @property
    def info(self) -> MediaInfo: ...
    @property
    def sidecars(self) -> Sequence[str]: ...
    @property
    def shift(self) -> float: ...
    @property
    def clip(self) -> tuple[float, float] | None: ...
    @property
    def first_look(self) -> Mapping[str, Sequence[bytes]]: ...


class Follower(Protocol):
    """Is fed tiny frames while the shots are found, each with the decoded frame that it was made from."""

    def wants(self, time: float) -> bool: ...
    def feed(self, time: float, tiny: Array, frame: Any) -> None: ...


class SharedSound:
    """A file's sound tracks, opened once however many modalities listen."""

    def __init__(self, path: str, alive: Callable[[], None]) -> None:
        self._path, self._alive, self._lock = path, alive, threading.Lock()
        self._tracks: list[SoundTrack] | None = None

    def tracks(self) -> list[SoundTrack]:
        with self._lock:
            if self._tracks is None:
                self._tracks = sound_tracks(self._path, self._alive)
            return self._tracks

    def close(self) -> None:
        for track in self._tracks or ():
            track.close()


class Work(Findings):
    """The file, the modality's own options, and the parts that it is made from.

    `advance` is to be told the share that is done, at least every minute, or the file is taken to hang.
    """

    def __init__(
        self,
        file: Analysed,
        options: Options,
        models: LoadedModels,
        parts: Mapping[str, Sequence[bytes]],
        sound: SharedSound,
        advance: Callable[[float], None],
    ) -> None:
        super().__init__(file.info, options, lambda: models, parts)
        self.path, self.sidecars, self.clip = file.path, file.sidecars, file.clip
        self.shift = file.shift
        self.first_look = Findings(file.info, options, lambda: models, file.first_look)
        self.sound_tracks, self.advance = sound.tracks, advance
        self.bookmark: Stored | None = None
        self.follower: Follower | None = None
        self.followers: Sequence[Follower] = ()
        # For the maker of shots: each kept frame is shown to the frame modalities, after any from an earlier run.
        self.show: Callable[[Callable[[], Frame]], None] = lambda look: None
        self.show_again: Callable[[Sequence[float]], None] = lambda times: None

    def alive(self) -> None:
        self.advance(0.0)

    def kept_frames(self) -> Generator[Frame]:
        """The frames that stand for the shots, decoded again, for a part that cannot be made in the first pass."""
        return frames_at(self.path, self.info, [time + self.shift for time in self.timeline.kept])
