"""Pictures: what each frame shows, as a vector of an image-text model."""

from collections.abc import Iterator, Sequence

lazy import numpy as np

from hybrid.base.records import Array
from hybrid.models.defaults import default_model
from hybrid.pipeline.modality import FrameModality, NewColumns, RowsOf, Stretch
from hybrid.pipeline.options import Option, Options
lazy from hybrid.lexicon.directions import bank_directions, baseline_similarity, everyday_directions, pooled
lazy from hybrid.media.frames import Frame
lazy from hybrid.modalities.picture.embeddings import picture_encoder
lazy from hybrid.modalities.picture.seen import SEEN
lazy from hybrid.modalities.picture.similar import SIMILAR
lazy from hybrid.modalities.shots.comparing import is_repeat
lazy from hybrid.models.loaded import LoadedModels
lazy from hybrid.pipeline.findings import Findings
lazy from hybrid.pipeline.work import Work
lazy from hybrid.scoring.channel import Channel
lazy from indexes.vectors import encode

# Set by hand, not by a script. benchmarks/search.py measures the outcome.
_CONTEXT_SECONDS = 7.5


class Pictures(FrameModality):
    name, finds = "picture", "picture vectors"
    in_first_look, cost_of_a_frame = True, 0.23
    options = (
        Option(
            "picture_model",
            "NAME",
            "A SigLIP model: its name on Hugging Face, or its folder.",
            scope="library",
            default=default_model("siglip"),
        ),
    )

    def models(self, options: Options, device: str) -> list[tuple[str, str, str]]:
        return [("pictures", "siglip", options["picture_model"])]

    def prepare(self, options: Options, models: LoadedModels) -> None:
        everyday_directions(encoder := picture_encoder(models, options))
        bank_directions(encoder, "talk")

    def examine(self, frames: Sequence[Frame], work: Work) -> list[Array]:
        encoder = picture_encoder(work.models, work.options)
        return list(encoder.pictures([frame.picture for frame in frames]).astype(np.float16))

    def repeats(self, earlier: Frame, frame: Frame) -> bool:
        return earlier.tiny is not None and frame.tiny is not None and is_repeat(earlier.tiny, frame.tiny)

    def remembered(self, first_look: Findings) -> dict[float, Array]:
        vectors = (vector for _, arrays in first_look.read(self.name) for vector in arrays["vectors"])
        return dict(zip(first_look.timeline.kept, vectors, strict=False))

    def stretch(self, found: list[Array]) -> Stretch:
        return Stretch(len(found), {"vectors": np.stack(found)}, compress=False)

    def columns(self, findings: Findings) -> Iterator[NewColumns]:
        times = findings.timeline.frame_times
        firsts, stops = (
            times.searchsorted(times - _CONTEXT_SECONDS),
            times.searchsorted(times + _CONTEXT_SECONDS, "right"),
        )
        yield {
            "frame.from": RowsOf("frame.time", firsts.astype(np.int32)),
            "frame.until": RowsOf("frame.time", stops.astype(np.int32)),
        }
        encoder, first, done = picture_encoder(findings.models, findings.options), 0, 0
        held: Array = np.empty((0, 0))
        everyday = everyday_directions(encoder)
        for _, arrays in findings.read_by_frame(self.name):
            vectors = arrays["vectors"].astype(np.float32)
            yield {
                **encode("frame.picture", vectors),
                "frame.baseline": baseline_similarity(encoder, vectors).astype(np.float32),
                "frame.hubness": pooled(vectors @ everyday.T).astype(np.float32),
            }
            # Frames are held until all those around them have come. `first` is the place of the first one held.
            held = np.vstack([held, vectors]) if len(held) else vectors
            ready = slice(done, int(stops.searchsorted(first + len(held), "right")))
            totals = np.vstack([np.zeros(held.shape[1]), held.cumsum(0)])
            lengths = np.linalg.norm(totals[stops[ready] - first] - totals[firsts[ready] - first], axis=1)
            yield {"frame.context": lengths.astype(np.float32)}
            done = ready.stop
            needed = int(firsts[min(done, len(firsts) - 1)])
            held, first = held[needed - first :], needed

    def channels(self) -> list[Channel]:
        return [SEEN, SIMILAR]
