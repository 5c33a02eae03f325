"""The small copies that cameras and editors keep beside a recording."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

import av
import cv2
import numpy as np

from hybrid.base.errors import MediaError
from hybrid.base.records import MediaInfo
from hybrid.media.frames import TINY, WORKING_SIDE, frames_at
from hybrid.media.probe import probe

_LEAST_SIDE = 0.8 * WORKING_SIDE
_SAME_SECONDS = 0.2
_SAME_PICTURE = 8.0  # the mean difference, of 255; a proxy with a look or a clock burnt in is further off
_CAMERAS_OWN = (".lrv", ".lrf")


def _places(path: str) -> Iterator[str]:
    folder, name = os.path.split(path)
    stem = os.path.splitext(name)[0]
    for suffix in (*_CAMERAS_OWN, *map(str.upper, _CAMERAS_OWN)):  # GoPro and DJI
        yield from (os.path.join(folder, one + suffix) for one in {stem, re.sub(r"^G[HX]", "GL", stem)})
    yield os.path.join(os.path.dirname(folder), "SUB", f"{stem}S03.MP4")  # Sony
    for suffix in (".mp4", ".MP4", ".mov", ".MOV"):  # Blackmagic, Panasonic and Premiere
        yield from (os.path.join(folder, within + suffix) for within in (f"Proxy/{stem}", f"Proxies/{stem}_Proxy"))


def proxy_of(path: str, info: MediaInfo) -> str | None:
    """A much smaller file that shows the same frames at the same times, and is still large enough to analyse."""
    for place in filter(os.path.isfile, _places(path)):
        with suppress(MediaError, av.FFmpegError):
            if _stands_in(place, probe(place), path, info):
                return place
    return None


def _stands_in(place: str, small: MediaInfo, path: str, info: MediaInfo) -> bool:
    if max(small.width, small.height) < _LEAST_SIDE or 2 * small.width * small.height > info.width * info.height:
        return False
    # A camera's own may have fewer frames a second, since it holds one take and no cut that must be exact.
    is_in_step = small.frame_rate == info.frame_rate or place.lower().endswith(_CAMERAS_OWN)
    if not is_in_step or abs(small.duration - info.duration) > _SAME_SECONDS:
        return False
    times = [0.0, max(info.duration - 2 * _SAME_SECONDS, 0.0)]
    ours, theirs = (
        np.vstack([cv2.resize(frame.picture, TINY, interpolation=cv2.INTER_AREA) for frame in frames_at(*file, times)])
        for file in ((place, small), (path, info))
    )
    return bool(cv2.absdiff(ours, theirs).mean() < _SAME_PICTURE)
