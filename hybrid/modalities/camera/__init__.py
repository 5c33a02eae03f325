"""Camera moves, from how the whole picture shifts and grows. No model is needed."""

from collections.abc import Iterator, Mapping
from contextlib import closing

lazy import numpy as np

from hybrid.base.records import MediaInfo
from hybrid.pipeline.modality import Bookmark, Inputs, Modality, NewColumns, RowsOf, Stretch
from hybrid.pipeline.options import Options
from hybrid.pipeline.timeline import SHOTS
lazy from hybrid.modalities.camera.channel import CAMERA
lazy from hybrid.modalities.camera.moves import moves_in
lazy from hybrid.modalities.camera.tracker import Tracker
lazy from hybrid.modalities.shots.playback import Playback
lazy from hybrid.pipeline.findings import Findings
lazy from hybrid.pipeline.work import Work
lazy from hybrid.scoring.channel import Channel

_STRETCH_SECONDS = 600


class Camera(Modality):
    name, finds = "camera", "camera moves"
    kinds = ("video",)
    made_from = Inputs(needs=(SHOTS,))

    def cost(self, info: MediaInfo, options: Options, sources: Mapping[str, str]) -> float:
        return 0.003 * info.duration

    def follower(self) -> Tracker:
        return Tracker()

    def analyse(self, work: Work) -> Iterator[Stretch | Bookmark]:
        """It decodes the picture itself only where the shots were not found in this run."""
        if isinstance(work.follower, Tracker):
            yield work.follower.stretch()
            return
        tracker, marked = Tracker(), work.bookmark[0] if work.bookmark else 0.0
        with closing(Playback(work, every_frame=False)) as playback:
            for decoded in (one for one in playback.decoded_frames(marked) if one.start >= marked):
                if tracker.wants(decoded.start - work.shift):
                    tracker.feed(decoded.start - work.shift, playback.tiny(decoded), decoded.frame)
                    work.advance(decoded.start / (work.info.duration or 1e9))
                    if decoded.start > marked + _STRETCH_SECONDS:
                        yield from (tracker.stretch(), Bookmark(marked := decoded.start))
        yield tracker.stretch()

    def columns(self, findings: Findings) -> Iterator[NewColumns]:
        steps = np.vstack([arrays["steps"] for _, arrays in findings.read(self.name)] or [np.empty((0, 5))])
        found = moves_in(steps, findings.timeline.shots)
        yield {
            "move.shot": RowsOf("shot.file", found[:, 0].astype(np.int32)),
            "move.kind": found[:, 1].astype(np.uint8),
            "move.times": found[:, 2:],
        }

    def channels(self) -> list[Channel]:
        return [CAMERA]
