"""What a worker is given, and what it sends back."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hybrid.base.errors import HybridError
from hybrid.base.progress import Progress
from hybrid.base.records import MediaInfo, Problem
from hybrid.pipeline.modality import Modality
from hybrid.pipeline.options import Options


class Identify(NamedTuple):
    """Find what a file is, and name its streams."""

    path: str
    with_streams: bool = True


class Identity(NamedTuple):
    """`streams` is empty for a photograph or a subtitle file."""

    info: MediaInfo
    streams: Mapping[str, str | float]


class Unfinished(NamedTuple):
    """Where an earlier run stopped. `data` holds its stretches, if another part is to be made from them."""

    recipe: str
    stretches: int
    bookmark: bytes
    problems: Sequence[Problem]
    data: Sequence[bytes]


class Step(NamedTuple):
    """A part to make. `stored` is the recipe of the one that the file has, which may turn out to be right after all."""

    modality: Modality
    options: Options
    stored: str | None = None
    unfinished: Unfinished | None = None
    cost: float = 1.0


class Analyse(NamedTuple):
    """Make some parts of a file. `recipes` are those of the parts that it keeps, and `given` the stretches needed.

    `shift` is added to the library's times to get this copy's. With `clip`, only that stretch of the picture is read.
    `first_look` has the provisional parts that are being replaced.
    """

    path: str
    info: MediaInfo
    steps: Sequence[Step]
    sidecars: Sequence[str] = ()
    sources: Mapping[str, str] = frozendict()
    recipes: Mapping[str, str] = frozendict()
    given: Mapping[str, Sequence[bytes]] = frozendict()
    shift: float = 0.0
    clip: tuple[float, float] | None = None
    first_look: Mapping[str, Sequence[bytes]] = frozendict()


class Share(NamedTuple):
    done: float


class Begun(NamedTuple):
    part: str
    recipe: str


class StretchMade(NamedTuple):
    part: str
    number: int
    data: bytes
    stills: Sequence[tuple[float, bytes]]


class Reached(NamedTuple):
    """The part has this many stretches. With no bookmark it is whole."""

    part: str
    stretches: int
    bookmark: bytes | None
    problems: Sequence[Problem]


class Failed(NamedTuple):
    part: str
    error: HybridError


class Finished(NamedTuple):
    """A job's last event."""

    outcome: Identity | HybridError | None = None


type Job = Identify | Analyse
type Event = Progress | Share | Begun | StretchMade | Reached | Failed | Finished
