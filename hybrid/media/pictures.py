"""Frames as a viewer sees them: upright, square-pixelled, in ordinary colour."""

from collections.abc import Generator
from typing import Any

import cv2
import numpy as np
from av.sidedata.sidedata import Type
from av.video.reformatter import ColorTrc, VideoReformatter

from hybrid.media.container import Media
from hybrid.media.decoding import timed_frames

_BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]], np.float32
)
_PAPER_WHITE_NITS = 203
# FFmpeg's scaler refuses YCgCo and the matrices after BT.2020, so the nearest that it takes stands in.
_BT709, _UNTAGGED, _YCGCO, _BT2020 = 1, 2, 8, 9
_HIGH_RANGE = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)


class Viewer:
    """Turns one stream's frames into RGB arrays."""

    def __init__(self, stream: Any) -> None:
        self._pixel_aspect = float(stream.sample_aspect_ratio or 1)
        self._full, self._sampled, self._tiny = (VideoReformatter() for _ in range(3))

    def tiny(self, frame: Any, width: int, height: int) -> np.ndarray:
        """A quick, tiny version for comparing frames, with no corrections."""
        frame = _convertible(frame)
        if frame.height > 12 * height:  # a mean of all its pixels would cost more than it tells
            frame = self._sampled.reformat(frame, 4 * width, 4 * height, interpolation="POINT", threads=1)
        return np.asarray(
            self._tiny.reformat(frame, width, height, "rgb24", interpolation="AREA", threads=1).to_ndarray()
        )

    def needs_only_scaling(self, frame: Any, longest: int) -> bool:
        """Whether a viewer sees the frame as it is stored, so that it can skip the way through RGB."""
        return not (
            self._pixel_aspect != 1
            or max(frame.width, frame.height) > longest
            or frame.interlaced_frame
            or frame.color_trc in _HIGH_RANGE
            or frame.colorspace >= _YCGCO
            or frame.side_data.get(Type.DISPLAYMATRIX) is not None
        )

    def picture(self, frame: Any, longest: int) -> np.ndarray:
        width = frame.width * self._pixel_aspect
        scale = min(1.0, longest / max(width, frame.height))
        size = (max(round(width * scale), 2), max(round(frame.height * scale), 2))
        bright = frame.color_trc in _HIGH_RANGE
        height = frame.height if frame.interlaced_frame else size[1]
        pixels: np.ndarray = self._full.reformat(
            _convertible(frame),
            size[0],
            height,
            "rgb48le" if bright else "rgb24",
            src_colorspace=assumed_matrix(frame),
            interpolation="BICUBIC",
            threads=1,
        ).to_ndarray()
        if frame.interlaced_frame:
            pixels = cv2.resize(pixels[::2], size, interpolation=cv2.INTER_AREA)
        if bright:
            pixels = _tone_mapped(pixels, frame.color_trc == ColorTrc.SMPTE2084)
        return np.ascontiguousarray(_upright(pixels, frame))


def is_high_definition(width: int, height: int) -> bool:
    """Larger than any standard-definition picture. The bounds are those by which mpv guesses a colour matrix."""
    return width >= 1280 or height > 576


def assumed_matrix(frame: Any) -> str | None:
    """BT.709 for HD that does not name its colour matrix, which FFmpeg's scaler would take for BT.601."""
    return "ITU709" if frame.colorspace == _UNTAGGED and is_high_definition(frame.width, frame.height) else None


def _convertible(frame: Any) -> Any:
    if frame.colorspace >= _YCGCO:
        frame.colorspace = _BT709 if frame.colorspace == _YCGCO else _BT2020
    return frame


def _turn(frame: Any) -> tuple[int, int, int, int]:
    """The part of the frame's display matrix that turns and mirrors."""
    if (matrix := frame.side_data.get(Type.DISPLAYMATRIX)) is None:
        return 1, 0, 0, 1
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    return a, b, c, d


def is_on_its_side(frame: Any) -> bool:
    a, b, _, _ = _turn(frame)
    return abs(b) > abs(a)


def as_seen(across: float, down: float, frame: Any) -> tuple[float, float]:
    """A direction in the stored picture, as it is once that stands upright."""
    a, b, c, d = _turn(frame)
    if is_on_its_side(frame):
        across, down, a, d = down, across, c, b
    return -across if a < 0 else across, -down if d < 0 else down


def _upright(pixels: np.ndarray, frame: Any) -> np.ndarray:
    a, b, c, d = _turn(frame)
    if is_on_its_side(frame):
        pixels, a, d = pixels.swapaxes(0, 1), c, b
    return pixels[:: -1 if d < 0 else 1, :: -1 if a < 0 else 1]


def _tone_mapped(pixels: np.ndarray, perceptual: bool) -> np.ndarray:
    """PQ or HLG (ITU-R BT.2100) to ordinary colour, with highlights rolled off."""
    signal = np.linspace(0, 1, 4096)
    if perceptual:
        root = signal ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578)
    else:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        nits = 1000 * np.where(signal <= 0.5, signal**2 / 3, bright) ** 1.2
    light = (nits / _PAPER_WHITE_NITS).astype(np.float32)[pixels >> 4]
    light = np.maximum(cv2.transform(light, _BT2020_TO_BT709), 0)
    light /= np.sqrt(1 + light.max(-1, keepdims=True) ** 2)
    return cv2.convertScaleAbs(cv2.pow(light, 1 / 2.2), alpha=255)


def without_bars(picture: np.ndarray) -> np.ndarray:
    """Crop black bars: a matching pair with a straight edge, unlike a night scene or a title."""
    lit = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) > 14
    keep = []
    for shares in (lit.mean(1), lit.mean(0)):
        filled, size = np.flatnonzero(shares > 0.01), len(shares)
        first, last = (int(filled[0]), int(filled[-1]) + 1) if len(filled) else (0, size)
        barred = first > 0.02 * size and abs(first - (size - last)) < 0.03 * size and last - first > max(0.3 * size, 8)
        straight = barred and min(shares[first + 2], shares[last - 3]) > 0.3
        keep.append(slice(first, last) if straight else slice(None))
    return np.ascontiguousarray(picture[keep[0], keep[1]])


def shrunk(picture: np.ndarray, longest: int) -> np.ndarray:
    height, width = picture.shape[:2]
    if (scale := longest / max(height, width)) >= 1:
        return picture
    size = (max(round(width * scale), 1), max(round(height * scale), 1))
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def thumbnail(picture: np.ndarray) -> bytes:
    return cv2.imencode(".webp", shrunk(picture, 320)[..., ::-1], [cv2.IMWRITE_WEBP_QUALITY, 55])[1].tobytes()


def pictures_from(path: str, start: float, longest: int) -> Generator[tuple[float, float, np.ndarray]]:
    """Each frame from the one showing at `start`, with the times between which it shows."""
    with Media(path) as media:
        if (stream := media.picture_stream()) is None:
            return
        stream.codec_context.thread_type = "AUTO"
        viewer = Viewer(stream)
        shown = None
        for time, end, frame in timed_frames(media, stream, start):
            if shown and time > start + 1e-4:
                yield shown[0], time, viewer.picture(shown[2], longest)
            shown = (time, end, frame)
        if shown and shown[1] > start:
            yield shown[0], shown[1], viewer.picture(shown[2], longest)
