"""Decoding on a graphics chip, where that is seen to give the same picture."""

from contextlib import suppress
from functools import cache

import av
import cv2
import numpy as np
from av.codec.hwaccel import HWDevice, hwdevices_available

from hybrid.base.errors import MediaError
from hybrid.media.container import Media
from hybrid.media.decoding import timed_frames
from hybrid.media.pictures import Viewer

_KINDS = ("videotoolbox", "cuda", "d3d11va", "vaapi")
_LEAST_PIXELS = 2_000_000  # under 1080p, fetching frames from the chip costs what it saves
_SAME_PICTURE = 2.0  # the mean difference, of 255


@cache
def present_chip() -> str | None:
    for kind in (kind for kind in _KINDS if kind in hwdevices_available()):
        with suppress(av.FFmpegError):
            HWDevice(kind)
            return kind
    return None


def chip_for(path: str, pixels: int) -> str | None:
    """The kind of chip to open this file with, if any."""
    if pixels < _LEAST_PIXELS or not (chip := present_chip()):
        return None
    with suppress(MediaError, av.FFmpegError, RuntimeError, StopIteration):
        ours, theirs = _first_picture(path, None), _first_picture(path, chip)
        if ours.shape == theirs.shape and cv2.absdiff(ours, theirs).mean() < _SAME_PICTURE:
            return chip
    return None


def _first_picture(path: str, chip: str | None) -> np.ndarray:
    with Media(path, chip=chip) as media:
        stream = media.picture_stream()
        return Viewer(stream).picture(next(timed_frames(media, stream))[2], 320)
