"""Faces: where they are in each frame, and a vector for each by which the same person is found."""

from collections.abc import Iterator, Sequence

lazy import numpy as np

from hybrid.base.records import Array
from hybrid.modalities.model_option import model_option
from hybrid.pipeline.modality import FrameModality, NewColumns, RowsOf, Stretch
from hybrid.pipeline.options import Options
lazy from hybrid.media.frames import Frame
lazy from hybrid.modalities.faces.channels import FACE, FACES, FRAMING, PERSON
lazy from hybrid.modalities.faces.reader import FaceReader
lazy from hybrid.pipeline.findings import Findings
lazy from hybrid.pipeline.work import Work
lazy from hybrid.scoring.channel import Channel


class Faces(FrameModality):
    name = finds = "faces"
    is_optional, cost_of_a_frame = True, 0.03
    options = (model_option("face_model", "faces", "An SFace model"),)

    def models(self, options: Options, device: str) -> list[tuple[str, str, str]]:
        return [("faces", "faces", options["face_model"])]

    def examine(self, frames: Sequence[Frame], work: Work) -> list[tuple[Array, Array]]:
        return [work.models.get(FaceReader, work.options["face_model"]).read(frame.picture) for frame in frames]

    def stretch(self, found: list[tuple[Array, Array]]) -> Stretch:
        """The facts are each frame's boxes. The vectors follow in the same order, with zeros for a face too small."""
        vectors = np.concatenate([vectors for _, vectors in found]).astype(np.float16)
        return Stretch([boxes.round(4).tolist() for boxes, _ in found], {"vectors": vectors})

    def columns(self, findings: Findings) -> Iterator[NewColumns]:
        timeline, first = findings.timeline, 0
        for frames, arrays in findings.read(self.name):
            starts = np.cumsum([0, *map(len, frames)])
            rows = np.arange(*timeline.sources.searchsorted([first, first + len(frames)]))
            shown, first = (timeline.sources[rows] - first).tolist(), first + len(frames)
            counts = np.array([len(frames[at]) for at in shown], np.int64)
            yield {
                "frame.faces": (counts + 1).astype(np.uint8),  # 0 is for a frame that was not looked at
                "face.frame": RowsOf("frame.time", np.repeat(rows, counts).astype(np.int32)),
                "face.box": np.array([box for at in shown for box in frames[at]], np.float32),
                "face.vector": arrays["vectors"][[row for at in shown for row in range(starts[at], starts[at + 1])]],
            }

    def channels(self) -> list[Channel]:
        return [FACE, PERSON, FACES, FRAMING]
