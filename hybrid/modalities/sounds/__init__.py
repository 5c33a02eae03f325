"""Sounds: which of YAMNet's classes are heard, twice a second."""

from collections.abc import Iterator, Mapping

lazy import numpy as np

from hybrid.base.records import Array, MediaInfo
from hybrid.modalities.model_option import model_option
from hybrid.pipeline.modality import Bookmark, Inputs, Modality, NewColumns, RowsOf, Stretch
from hybrid.pipeline.options import Options
lazy from hybrid.media.sound import HOP, Piece
lazy from hybrid.modalities.sounds.channel import SOUND
lazy from hybrid.modalities.sounds.classifier import STEP, WINDOW, SoundClassifier
lazy from hybrid.pipeline.findings import Findings
lazy from hybrid.pipeline.work import Work
lazy from hybrid.scoring.channel import Channel

_STRETCH = 60_000  # hundredths of a second
_WINDOWS_A_TASK = 20
_FAINTEST, _MOST_CLASSES = 4, 12  # of 255; and in one window


class Sounds(Modality):
    name = finds = "sounds"
    made_from = Inputs(("sound",))
    is_optional = needs_sound = True
    options = (model_option("sound_model", "sounds", "A YAMNet model"),)

    def cost(self, info: MediaInfo, options: Options, sources: Mapping[str, str]) -> float:
        return 0.008 * info.duration

    def models(self, options: Options, device: str) -> list[tuple[str, str, str]]:
        return [("sounds", "sounds", options["sound_model"])]

    def analyse(self, work: Work) -> Iterator[Stretch | Bookmark]:
        """A stretch's facts are its first window's number. It has each window's loudest classes, with their levels."""
        sound = next(track for track in work.sound_tracks() if track.is_default).sound()
        classifier = work.models.get(SoundClassifier, work.options["sound_model"])

        def levels_in(piece: Piece) -> Array:
            samples = sound.samples(Piece(piece.first, piece.last + WINDOW // HOP))
            work.advance(piece.first / sound.length)
            return np.array([classifier.levels(samples[at * HOP :]) for at in range(0, piece.last - piece.first, STEP)])

        for stretch in Piece(work.bookmark[0] if work.bookmark else 0, sound.length).split(_STRETCH):
            levels = np.vstack(list(work.models.map(levels_in, stretch.split(_WINDOWS_A_TASK * STEP))))
            classes = np.argsort(-levels.astype(np.int16), kind="stable")[:, :_MOST_CLASSES]
            loudest = np.take_along_axis(levels, classes, 1)
            is_heard = loudest >= _FAINTEST
            yield Stretch(
                stretch.first // STEP, {"classes": (classes * is_heard).astype(np.uint16), "levels": loudest * is_heard}
            )
            yield Bookmark(stretch.last)

    def columns(self, findings: Findings) -> Iterator[NewColumns]:
        """An `earshot` is one window, and a `sound` one class in it."""
        for first, arrays in findings.read(self.name):
            starts, (windows, places) = (
                (first + np.arange(len(arrays["levels"]))) * STEP / 100,
                arrays["levels"].nonzero(),
            )
            yield {
                "earshot.start": starts.astype(np.float32),
                "earshot.shot": RowsOf("shot.file", findings.timeline.shots_at(starts + STEP / 100)),
                "sound.earshot": RowsOf("earshot.start", (first + windows).astype(np.int32)),
                "sound.class": arrays["classes"][windows, places],
                "sound.level": arrays["levels"][windows, places],
            }

    def channels(self) -> list[Channel]:
        return [SOUND]
