"""The copy of a recording that an export reads or points to, and what that copy says about itself."""

import os
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

lazy from PIL import ExifTags

from hybrid.base.errors import HybridError, MediaError
from hybrid.store.files import File
lazy from hybrid.media.audio import default_track, track_channels
lazy from hybrid.media.container import Media
lazy from hybrid.media.decoding import timed_frames
lazy from hybrid.media.photos import open_photo
lazy from hybrid.media.pictures import is_on_its_side
lazy from hybrid.media.probe import probe

_SIDEWAYS_ORIENTATIONS = (5, 6, 7, 8)  # in EXIF


class Source(NamedTuple):
    """`shift` is added to the library's times to give the times of the copy at `path`."""

    path: str
    shift: float


def source_of(file: File) -> Source:
    """Every export that reads a recording or points into one asks here. An offline file gives where it was."""
    copy = file.copies[-1] if file.offline else file.unchanged_copy()
    if copy.displaced and os.path.exists(copy.path):
        raise HybridError(f"it is offline, and another recording is at {copy.path}")
    return Source(copy.path, copy.shift)


@dataclass(frozen=True)
class Streams:
    """`width` and `height` are as stored. `channels` has a count for each sound track, and `origin` is the raw
    timestamp at which the file starts. The defaults stand for a file that is offline.
    """

    width: int
    height: int
    timecode: str = ""
    channels: tuple[int, ...] = ()
    default_track: int = 1
    pixel_aspect: Fraction = Fraction(1)
    on_its_side: bool = False
    origin: float = 0.0
    online: bool = False

    @property
    def shown_size(self) -> tuple[int, int]:
        """Upright, in square pixels."""
        width = round(self.width * self.pixel_aspect)
        return (self.height, width) if self.on_its_side else (width, self.height)


def read_streams(file: File, path: str) -> Streams:
    info = file.info
    if info.kind == "subtitles":
        raise MediaError("it has no picture or sound")
    if not os.path.exists(path):
        return Streams(info.width, info.height, info.timecode, (2,) * info.has_sound)
    if info.kind == "image":
        with open_photo(path) as photo:
            sideways = photo.getexif().get(ExifTags.Base.Orientation) in _SIDEWAYS_ORIENTATIONS
            return Streams(info.width, info.height, on_its_side=sideways, online=True)
    with Media(path) as media:
        picture = media.picture_stream() if info.kind == "video" else None
        # Only a decoded frame shows every kind of rotation: the container's, and the codec's own.
        first = picture and next(timed_frames(media, picture), None)
        if info.kind == "video" and not first:
            raise MediaError("its picture cannot be decoded")
        return Streams(
            info.width,
            info.height,
            probe(path).timecode,
            track_channels(media),
            default_track(media),
            Fraction(str((picture and picture.sample_aspect_ratio) or 1)),
            bool(first and is_on_its_side(first[2])),
            media.origin,
            online=True,
        )
