"""Words on screen, by rapidocr's networks."""

import re
import unicodedata
from collections import deque
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import rapidocr
from rapidocr.ch_ppocr_det.utils import DBPostProcess
from rapidocr.ch_ppocr_rec.utils import CTCLabelDecode

from hybrid.modalities.screen_text.alphabets import reader_file
from hybrid.models.processor import compile_network, openvino_core
from hybrid.models.runtime import Runtime

_MODELS = Path(rapidocr.__file__).parent / "models"
# A line's height is the reading model's own. The rest were set by hand, and no benchmark measures them.
_FIRST_PASS_SIDE = 448
_LINE_HEIGHT = 48
_MOST_LINES = 120
_SURE = 0.8
_SAME_PLACE, _SAME_INK = 3, 0.25  # pixels, and the share of a line's contrast by which any one pixel may differ


# What stays left to right inside a line of Arabic.
_LEFT_TO_RIGHT = re.compile(r"([A-Za-z\d]+(?:[ .,:/-][A-Za-z\d]+)*)")


class Reading(NamedTuple):
    text: str
    confidence: float


class _Line(NamedTuple):
    box: np.ndarray
    patch: np.ndarray
    text: str

    def is_still_in(self, picture: np.ndarray) -> bool:
        now = _patch(picture, self.box)
        if now.shape != self.patch.shape or not now.size:
            return False
        return bool(cv2.norm(now, self.patch, cv2.NORM_INF) < _SAME_INK * np.ptp(self.patch, (0, 1)).max())


def _patch(picture: np.ndarray, box: np.ndarray) -> np.ndarray:
    left, top, width, height = cv2.boundingRect(box.clip(0))
    return picture[top : top + height, left : left + width]


class LineReader:
    """One network, which spells a line in the letters that it knows."""

    def __init__(self, path: Path, runtime: Runtime) -> None:
        self._network = compile_network(path, runtime.streams)
        characters = openvino_core().read_model(path).get_rt_info(["framework", "character"]).astype(str)
        self._spell = CTCLabelDecode(character=characters.splitlines())

    def __call__(self, strip: np.ndarray) -> Reading:
        text, confidence = self._spell(self._network(strip)[0])[0][0]
        return Reading(in_reading_order(str(text).strip()), confidence)


def in_reading_order(seen: str) -> str:
    """A network spells from left to right, whichever way the line is written."""
    if not any(unicodedata.bidirectional(letter) == "AL" for letter in seen):
        return seen
    runs = _LEFT_TO_RIGHT.split(seen)
    return "".join(reversed([run if at % 2 else run[::-1] for at, run in enumerate(runs)]))


class TextReader:
    """Looks for text in a small copy of a picture, and works at full size only on small print."""

    def __init__(self, alphabets: tuple[str, ...], runtime: Runtime) -> None:
        finder, reader = (next(_MODELS.glob(f"*_{kind}_*.onnx")) for kind in ("det", "rec"))
        self._others = [LineReader(reader_file(name, runtime.report), runtime) for name in alphabets]
        self._built_in = LineReader(reader, runtime)
        self._find = compile_network(finder, runtime.streams)
        self._boxes = DBPostProcess(thresh=0.3, box_thresh=0.55, unclip_ratio=1.6, use_dilation=True)
        self._recent: deque[_Line] = deque(maxlen=2 * _MOST_LINES)

    def read(self, picture: np.ndarray) -> str:
        """The picture's lines, top to bottom."""
        side = max(picture.shape)
        boxes = self._lines(picture, min(_FIRST_PASS_SIDE, 2 * side))
        if (
            boxes
            and side > 1.3 * _FIRST_PASS_SIDE
            and min(_size(box)[1] for box in boxes) < 15 * side / _FIRST_PASS_SIDE
        ):
            boxes = self._lines(picture, min(side, 960))
        return "\n".join(filter(None, (self._line(picture, box) for box in boxes[:_MOST_LINES])))

    def _lines(self, picture: np.ndarray, side: int) -> list[np.ndarray]:
        height, width = picture.shape[:2]
        size = [max(round(length * side / max(height, width) / 32), 1) * 32 for length in (width, height)]
        resized = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
        found = self._boxes(self._find(_tensor(resized))[0], (height, width))[0]
        boxes = [box.astype(np.float32) for box in found]
        # A line of two letters or more is wider than it is tall.
        return sorted(
            (b for b in boxes if _size(b)[0] > 1.1 * _size(b)[1]), key=lambda b: (b[0, 1] * 40 // height, b[0, 0])
        )

    def _line(self, picture: np.ndarray, box: np.ndarray) -> str:
        """A slide's lines stay from frame to frame, and are read once."""
        for line in reversed(self._recent.copy()):
            if np.abs(line.box - box).max() <= _SAME_PLACE and line.is_still_in(picture):
                return str(line.text)
        text = self._read_line(picture, box)
        self._recent.append(_Line(box, _patch(picture, box).copy(), text))
        return text

    def _read_line(self, picture: np.ndarray, box: np.ndarray) -> str:
        length, height = _size(box)
        width = min(round(_LINE_HEIGHT * length / height), 1920)
        corners = np.array([[0, 0], [width, 0], [width, _LINE_HEIGHT], [0, _LINE_HEIGHT]], np.float32)
        strip = cv2.warpPerspective(
            picture, cv2.getPerspectiveTransform(box, corners), (width, _LINE_HEIGHT), flags=cv2.INTER_CUBIC
        )
        # A few widths only, because each new shape costs a compilation.
        padded = np.pad(_tensor(strip), ((0, 0), (0, 0), (0, 0), (0, -width % 160)))
        text, confidence = self._best(padded)
        return text if confidence > _SURE and sum(map(str.isalnum, text)) > 1 else ""

    def _best(self, strip: np.ndarray) -> Reading:
        """The built-in reader is often sure of Latin look-alikes, so a sure reading in another alphabet comes first."""
        readings = [read(strip) for read in self._others]
        sure = [one for one in readings if one.confidence > _SURE and not one.text.isascii()]
        return max(sure or [*readings, self._built_in(strip)], key=lambda one: one.confidence)


def _size(box: np.ndarray) -> tuple[float, float]:
    return float(np.linalg.norm(box[1] - box[0])), float(np.linalg.norm(box[3] - box[0]))


def _tensor(picture: np.ndarray) -> np.ndarray:
    return cv2.dnn.blobFromImage(picture, 1 / 127.5, mean=(127.5, 127.5, 127.5), swapRB=True)
