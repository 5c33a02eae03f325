"""Words on screen, by rapidocr's networks."""

from pathlib import Path

import cv2
import numpy as np
import rapidocr
from rapidocr.ch_ppocr_det.utils import DBPostProcess
from rapidocr.ch_ppocr_rec.utils import CTCLabelDecode

from hybrid.models.processor import compile_network, openvino_core
from hybrid.models.runtime import Runtime

_MODELS = Path(rapidocr.__file__).parent / "models"
_FIRST_PASS_SIDE = 448
_LINE_HEIGHT = 48
_MOST_LINES = 120
_SURE = 0.8


class TextReader:
    """Looks for text in a small copy of a picture, and works at full size only on small print."""

    def __init__(self, runtime: Runtime) -> None:
        finder, reader = (next(_MODELS.glob(f"*_{kind}_*.onnx")) for kind in ("det", "rec"))
        self._find = compile_network(finder, runtime.streams)
        self._read = compile_network(reader, runtime.streams)
        self._boxes = DBPostProcess(thresh=0.3, box_thresh=0.55, unclip_ratio=1.6, use_dilation=True)
        characters = openvino_core().read_model(reader).get_rt_info(["framework", "character"]).astype(str)
        self._spell = CTCLabelDecode(character=characters.splitlines())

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
        length, height = _size(box)
        width = min(round(_LINE_HEIGHT * length / height), 1920)
        corners = np.array([[0, 0], [width, 0], [width, _LINE_HEIGHT], [0, _LINE_HEIGHT]], np.float32)
        strip = cv2.warpPerspective(
            picture, cv2.getPerspectiveTransform(box, corners), (width, _LINE_HEIGHT), flags=cv2.INTER_CUBIC
        )
        # A few widths only, because each new shape costs a compilation.
        padded = np.pad(_tensor(strip), ((0, 0), (0, 0), (0, 0), (0, -width % 160)))
        text, confidence = self._spell(self._read(padded)[0])[0][0]
        return str(text).strip() if confidence > _SURE and sum(map(str.isalnum, text)) > 1 else ""


def _size(box: np.ndarray) -> tuple[float, float]:
    return float(np.linalg.norm(box[1] - box[0])), float(np.linalg.norm(box[3] - box[0]))


def _tensor(picture: np.ndarray) -> np.ndarray:
    return cv2.dnn.blobFromImage(picture, 1 / 127.5, mean=(127.5, 127.5, 127.5), swapRB=True)
