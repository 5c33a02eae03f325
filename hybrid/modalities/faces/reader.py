"""Finds the faces in a picture by YuNet, and describes each by SFace."""

import cv2
import numpy as np

from hybrid.media.pictures import shrunk
from hybrid.models.encoders import unit
from hybrid.models.runtime import Model, Runtime

# Set by hand, not by a script. benchmarks/people.py measures the outcome.
_SIDE, _SIDE_FOR_A_CLOSE_UP = 640, 256
_SURE, _SAME_FACE = 0.8, 0.3  # a score, and the overlap of two boxes
_LEAST_HEIGHT = 32  # pixels. A smaller face is counted, but says too little of whose it is.
_MOST_FACES = 100
# Where SFace expects the eyes, the nose and the corners of the mouth, in a square of 112 pixels.
_LANDMARKS = np.array([[38.29, 51.70], [73.53, 51.50], [56.03, 71.74], [41.55, 92.37], [70.73, 92.20]])
_WIDTH = 128
_STRIDES = (8, 16, 32)


class FaceReader:
    def __init__(self, name: str, runtime: Runtime) -> None:
        self._model = Model("faces", name, runtime)

    def read(self, picture: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Boxes as shares of the picture, from left to right, and a vector for each."""
        found = self._found(picture, _SIDE)
        if not len(found):  # the finder knows no face of more than about 300 pixels
            found = self._found(picture, _SIDE_FOR_A_CLOSE_UP)
        found = found[found[:, 0].argsort()]
        boxes = np.hstack([found[:, :2], found[:, :2] + found[:, 2:4]]) / np.tile(picture.shape[1::-1], 2)
        vectors = np.zeros((len(found), _WIDTH), np.float32)
        for at in np.flatnonzero(found[:, 3] >= _LEAST_HEIGHT):
            upright = cv2.warpAffine(picture, _onto_landmarks(found[at, 4:14].reshape(5, 2)), (112, 112))
            vectors[at] = self._model.network("network")(_tensor(upright))[0][0]
        return boxes.clip(0, 1), unit(vectors)

    def _found(self, picture: np.ndarray, side: int) -> np.ndarray:
        """For each face, its corner and size and then its landmarks, in the picture's pixels."""
        small = shrunk(picture, side)
        padded = np.pad(small[..., ::-1], [*((0, -length % _STRIDES[-1]) for length in small.shape[:2]), (0, 0)])
        outputs, faces = self._model.network("finder")(_tensor(padded)), []
        for at, stride in enumerate(_STRIDES):
            is_face, is_thing, boxes, points = (output[0] for output in outputs[at :: len(_STRIDES)])
            scores = np.sqrt(is_face.clip(0, 1) * is_thing.clip(0, 1))
            rows = np.flatnonzero(scores >= _SURE)
            cells = np.column_stack(np.divmod(rows, padded.shape[1] // stride)[::-1])
            sizes = np.exp(boxes[rows, 2:])
            places = np.hstack([cells + boxes[rows, :2] - sizes / 2, sizes, np.tile(cells, 5) + points[rows]])
            faces.append(np.hstack([places * stride * picture.shape[1] / small.shape[1], scores[rows]]))
        found = np.vstack(faces)
        kept = cv2.dnn.NMSBoxes(found[:, :4].tolist(), found[:, -1].tolist(), 0, _SAME_FACE)
        return found[np.array(kept, int)[:_MOST_FACES], :-1]


def _tensor(picture: np.ndarray) -> np.ndarray:
    return picture.transpose(2, 0, 1)[None].astype(np.float32, "C")


def _onto_landmarks(points: np.ndarray) -> np.ndarray:
    """The turn, scale and shift that fit best, found with the points as complex numbers."""
    ours, wanted = (side @ np.array([1, 1j]) for side in (points, _LANDMARKS))
    turn, shift = np.linalg.lstsq(np.column_stack([ours, np.ones(5)]), wanted)[0]
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
