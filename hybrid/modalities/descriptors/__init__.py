"""Descriptors: each frame's colours, textures, edges and motion (Smith et al. 2001, section 2.2)."""

from collections.abc import Iterator, Sequence

lazy import numpy as np

from hybrid.base.records import Array
from hybrid.pipeline.modality import FrameModality, NewColumns, Stretch
lazy from hybrid.media.frames import Frame
lazy from hybrid.modalities.descriptors.looks import LOOKS
lazy from hybrid.modalities.descriptors.measures import describe, motion_activity
lazy from hybrid.modalities.descriptors.spaces import DESCRIPTORS, points
lazy from hybrid.pipeline.findings import Findings
lazy from hybrid.pipeline.work import Work
lazy from hybrid.scoring.channel import Channel
lazy from indexes.vectors import encode


class Descriptors(FrameModality):
    name, finds = "descriptors", "colour and texture descriptors"
    is_skippable, in_first_look = False, True

    def examine(self, frames: Sequence[Frame], work: Work) -> list[dict[str, Array]]:
        return [describe(frame.picture, _motion(frame)) for frame in frames]

    def stretch(self, found: list[dict[str, Array]]) -> Stretch:
        return Stretch(len(found), {name: np.stack([frame[name] for frame in found]) for name in found[0]})

    def columns(self, findings: Findings) -> Iterator[NewColumns]:
        for count, arrays in findings.read_by_frame(self.name):
            yield {"frame.described": np.ones(count, bool)}
            for name in DESCRIPTORS:
                yield encode(f"frame.looks.{name}", points(name, arrays))

    def channels(self) -> list[Channel]:
        return [LOOKS]


def _motion(frame: Frame) -> Array | None:
    return None if frame.before is None or frame.tiny is None else motion_activity(frame.before, frame.tiny, frame.gap)
