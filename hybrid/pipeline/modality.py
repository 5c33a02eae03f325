"""What a modality is: one kind of thing that is found in recordings, stored as a part, and searched by channels."""

import pkgutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from hybrid.base.records import Array, MediaInfo, Problem
from hybrid.pipeline.options import Option, Options
from hybrid.pipeline.timeline import FIRST_LOOK, SHOTS
lazy from hybrid.media.frames import Frame
lazy from hybrid.models.loaded import LoadedModels
lazy from hybrid.pipeline.findings import Findings
lazy from hybrid.pipeline.work import Follower, Work
lazy from hybrid.scoring.channel import Channel

_SECONDS_A_FRAME = (3.0, 10.0)  # between kept frames: usually, and in a first look
# The streams of a file, and the subtitle files beside it.
type Source = Literal["picture", "sound", "text", "sidecars"]
type NewColumns = Mapping[str, Array | RowsOf]


class Stretch(NamedTuple):
    """A piece of a part. `facts` is JSON, and `stills` are pictures with their times."""

    facts: Any = None
    arrays: Mapping[str, Array] = frozendict()
    stills: Sequence[tuple[float, bytes]] = ()
    compress: bool = True


class Bookmark(NamedTuple):
    """The stretches so far are worth keeping. An interrupted run goes on from here, with this as `work.bookmark`."""

    facts: Any = None
    arrays: Mapping[str, Array] = frozendict()


class RowsOf(NamedTuple):
    """Values that count rows of another column, from the file's own first one. Negative ones mean none."""

    column: str
    rows: Array


class Inputs(NamedTuple):
    """What a part is made from. It is made without those of `uses` that the file lacks, and again once it has them."""

    sources: tuple[Source, ...] = ()
    needs: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()


class Likeness(NamedTuple):
    """The share of one recording that is found in another, and the share that is found at the same time."""

    shared: float
    in_step: float


class Modality:
    """`finds` ends the sentence "3 files have no …". Raise `version` when stored parts must be made again.

    One that is `in_first_look` is quick enough to be made for every file before anything else, and one that
    `comes_last` may wait until all else is done. One that `is_optional` is made only where it was switched on.
    """

    name: str
    finds: str
    version = 1
    kinds: tuple[str, ...] = ("video", "audio", "image", "subtitles")
    needs_sound = False
    made_from = Inputs()
    options: tuple[Option, ...] = ()
    is_skippable = True
    in_first_look = comes_last = is_optional = False

    def applies(self, info: MediaInfo) -> bool:
        return info.kind in self.kinds and (info.has_sound or not self.needs_sound)

    def inputs(self, info: MediaInfo, options: Options) -> Inputs:
        return self.made_from

    def is_missed(self, facts: Mapping[str, Any]) -> bool:
        """Whether it matters to searches that a file with these facts lacks this part."""
        return True

    def cost(self, info: MediaInfo, options: Options, sources: Mapping[str, str]) -> float:
        """About how many seconds of one core its part takes. Only the progress bar and the order of work use it."""
        return 0.002

    def models(self, options: Options, device: str) -> list[tuple[str, str, str]]:
        """The use, family and name of each model that it may fetch."""
        return []

    def prepare(self, options: Options, models: LoadedModels) -> None:
        """Work out ahead, and keep in the cache, whatever its first search would otherwise wait for."""

    def follower(self) -> Follower | None:
        """For one that needs more frames than those that are kept. If it has seen them all, it is `work.follower`."""
        return None

    def analyse(self, work: Work) -> Iterable[Stretch | Bookmark | Problem]:
        raise NotImplementedError

    def columns(self, findings: Findings) -> Iterable[NewColumns]:
        """Rows for the indexes. Columns named `frame.…` and `shot.…` have a row for each, zeros where none is given."""
        return ()

    def seal(self, columns: Any) -> None:
        """Bring what spans files, such as postings, up to date after files were added to the columns."""

    def facts(self, findings: Findings) -> dict[str, Any]:
        """What is shown of a file without reading its parts."""
        return {}

    def likeness(self, earlier: Findings, later: Findings) -> Likeness | None:
        """None where it cannot tell."""
        return None

    def channels(self) -> Sequence[Channel]:
        return ()


class FrameModality(Modality):
    """One that is fed the frames which stand for a file's shots, as the picture is decoded."""

    kinds = ("video", "image")
    made_from = Inputs(needs=(SHOTS,))
    cost_of_a_frame = 0.01

    def cost(self, info: MediaInfo, options: Options, sources: Mapping[str, str]) -> float:
        return self.cost_of_a_frame * (1 + info.duration / _SECONDS_A_FRAME[FIRST_LOOK in options])

    def repeats(self, earlier: Frame, frame: Frame) -> bool:
        """Whether what was found in a recent frame will do for this one."""
        return False

    def remembered(self, first_look: Findings) -> Mapping[float, Any]:
        """What the first look found, by the frame's time, if that need not be found again."""
        return {}

    def examine(self, frames: Sequence[Frame], work: Work) -> Sequence[Any]:
        """What is found in each frame. It is called from several threads at once."""
        raise NotImplementedError

    def stretch(self, found: list[Any]) -> Stretch:
        """The facts must be a list with an item for each frame, or else the number of frames."""
        return Stretch(found)


class Modalities:
    """A table of them, each after those that it is made from. Each is given as `module:Class`."""

    def __init__(self, *classes: str) -> None:
        modalities: list[Modality] = [pkgutil.resolve_name(name)() for name in classes]
        self._by_name = {modality.name: modality for modality in modalities}
        self.options = {option.name: option for modality in modalities for option in modality.options}
        self.names = tuple(self._by_name)
        self.optional = tuple(modality.name for modality in modalities if modality.is_optional)
        for at, modality in enumerate(modalities):
            if late := {*modality.made_from.needs, *modality.made_from.uses} - {*self.names[:at]}:
                raise ValueError(f"{modality.name} must come after {', '.join(sorted(late))} in the table")

    def __iter__(self) -> Iterator[Modality]:
        return iter(self._by_name.values())

    def __getitem__(self, name: str) -> Modality:
        return self._by_name[name]

    def library_options(self, *layers: Options) -> dict[str, Any]:
        """Those that a library keeps: the defaults, overlaid with each of `layers`."""
        values = {name: option.default for name, option in self.options.items() if option.scope == "library"}
        for layer in layers:
            values |= {name: layer[name] for name in values if layer.get(name) is not None}
        return values
