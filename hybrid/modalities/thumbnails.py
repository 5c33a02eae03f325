"""Thumbnails: a small picture of each kept frame, to show, and to know a film by when its bytes have changed."""

from collections.abc import Sequence

lazy import cv2
lazy import numpy as np

from hybrid.base.records import Array
from hybrid.pipeline.modality import FrameModality, Likeness, Stretch
lazy from hybrid.media.frames import Frame
lazy from hybrid.media.pictures import thumbnail
lazy from hybrid.pipeline.findings import Findings
lazy from hybrid.pipeline.work import Work

_COMPARED_SIZE = (16, 12)
_MOST_ASKED = 300
# Root mean square differences, of 255. Encoding again stays under the first, and two views of one room do not.
_SAME_PICTURE, _LEAST_CONTRAST = 6.0, 6.0
_SAME_SECONDS = 3.0


class Thumbnails(FrameModality):
    name = finds = "thumbnails"
    is_skippable, in_first_look = False, True

    def examine(self, frames: Sequence[Frame], work: Work) -> list[tuple[float, bytes]]:
        return [(frame.time, thumbnail(frame.picture)) for frame in frames]

    def stretch(self, found: list[tuple[float, bytes]]) -> Stretch:
        return Stretch(len(found), stills=found)

    def likeness(self, earlier: Findings, later: Findings) -> Likeness | None:
        """Measured from the one with fewer frames, so that an excerpt counts as a cut of its film."""
        (times, pictures), (other_times, others) = sorted(
            map(self._small, (earlier, later)), key=lambda one: len(one[0])
        )
        if not len(times):
            return None
        asked = np.arange(len(times))[:: -(-len(times) // _MOST_ASKED)]
        across, within = _distances(pictures[asked], others), _distances(pictures[asked], pictures)
        # Where a fixed camera gives frames that are all alike, a like one in another recording shows nothing.
        is_varied = within.max(1) > 2 * _SAME_PICTURE if len(times) > 2 else np.ones(len(asked), bool)
        same = (across < _SAME_PICTURE) & is_varied[:, None]
        in_step = same & (np.abs(times[asked, None] - other_times) <= _SAME_SECONDS)
        return Likeness(float(same.any(1).mean()), float(in_step.any(1).mean()))

    def _small(self, findings: Findings) -> tuple[Array, Array]:
        """The times and pixels of the frames that are not blank."""
        times, pictures = [], []
        for time in findings.timeline.kept:
            picture = cv2.imdecode(np.frombuffer(findings.still(self.name, time) or b"\0", np.uint8), cv2.IMREAD_COLOR)
            if picture is not None and picture.std((0, 1)).max() > _LEAST_CONTRAST:
                times.append(time)
                pictures.append(cv2.resize(picture, _COMPARED_SIZE, interpolation=cv2.INTER_AREA).ravel())
        return np.array(times), np.array(pictures, np.float32)


def _distances(first: Array, second: Array) -> Array:
    squares = np.square(first).sum(1)[:, None] + np.square(second).sum(1) - 2 * first @ second.T
    return np.asarray(np.sqrt(np.maximum(squares, 0) / first.shape[1]))
