"""Pictures: what each frame shows, as a vector of an image-text model."""

from collections.abc import Iterator, Sequence

lazy import numpy as np

from hybrid.base.records import Array
from hybrid.models.defaults import default_model
from hybrid.pipeline.modality import FrameModality, NewColumns, RowsOf, Stretch
from hybrid.pipeline.options import Option, Options
lazy from hybrid.lexicon.directions import baseline_similarity, shipped_directions
lazy from hybrid.media.frames import Frame
lazy from hybrid.modalities.picture.embeddings import picture_encoder
lazy from hybrid.modalities.picture.seen import SEEN
lazy from hybrid.modalities.picture.similar import SIMILAR
lazy from hybrid.models.loaded import LoadedModels
lazy from hybrid.pipeline.findings import Findings
lazy from hybrid.pipeline.work import Work
lazy from hybrid.scoring.channel import Channel
lazy from indexes.vectors import encode

# Set by hand, not by a script. benchmarks/search.py measures the outcome.
_CONTEXT_SECONDS = 7.5


class Pictures(FrameModality):
    name, finds = "picture", "picture vectors"
    options = (
        Option(
            "picture_model",
            "NAME",
            "A SigLIP model: a hub name or a folder.",
            scope="library",
            default=default_model("siglip"),
        ),
    )

    def models(self, options: Options, device: str) -> list[tuple[str, str, str]]:
        return [("pictures", "siglip", options["picture_model"])]

    def prepare(self, options: Options, models: LoadedModels) -> None:
        shipped_directions(picture_encoder(models, options))

    def examine(self, frames: Sequence[Frame], work: Work) -> list[Array]:
        encoder = picture_encoder(work.models, work.options)
        return list(encoder.pictures([frame.picture for frame in frames]).astype(np.float16))

    def stretch(self, found: list[Array]) -> Stretch:
        return Stretch(len(found), {"vectors": np.stack(found)}, compress=False)

    def columns(self, findings: Findings) -> Iterator[NewColumns]:
        times = findings.timeline.frame_times
        yield {
            "frame.from": RowsOf("frame.time", times.searchsorted(times - _CONTEXT_SECONDS).astype(np.int32)),
            "frame.until": RowsOf("frame.time", times.searchsorted(times + _CONTEXT_SECONDS, "right").astype(np.int32)),
        }
        for _, arrays in findings.read_by_frame(self.name):
            baseline = baseline_similarity(picture_encoder(findings.models, findings.options), arrays["vectors"])
            yield {**encode("frame.picture", arrays["vectors"]), "frame.baseline": baseline.astype(np.float32)}

    def channels(self) -> list[Channel]:
        return [SEEN, SIMILAR]
