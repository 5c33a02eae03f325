"""Speakers: which stretches of a recording's speech are in the same voice."""

from collections.abc import Iterator, Mapping
from itertools import batched
from typing import Any

lazy import numpy as np

from hybrid.base.records import Array, MediaInfo
from hybrid.modalities.model_option import model_option
from hybrid.modalities.transcripts import merged_transcripts
from hybrid.pipeline.modality import Bookmark, Inputs, Modality, Stretch
from hybrid.pipeline.options import Options
lazy from hybrid.modalities.voices.encoder import VoiceEncoder
lazy from hybrid.modalities.voices.telling_apart import Phrase, phrases_of, voices_of
lazy from hybrid.pipeline.work import Work

_PHRASES_A_BOOKMARK = 1000


class Speakers(Modality):
    """Its one stretch has each phrase's track, start, end and voice, and a vector for each voice."""

    name, finds = "speakers", "voices told apart"
    made_from = Inputs(("sound",), uses=("subtitles", "speech"))
    is_optional = needs_sound = True
    options = (model_option("speaker_model", "speakers", "A speaker model in ONNX"),)

    def is_missed(self, facts: Mapping[str, Any]) -> bool:
        return bool(facts.get("words"))

    def cost(self, info: MediaInfo, options: Options, sources: Mapping[str, str]) -> float:
        return 0.02 * info.duration

    def models(self, options: Options, device: str) -> list[tuple[str, str, str]]:
        return [("speakers", "speakers", options["speaker_model"])]

    def analyse(self, work: Work) -> Iterator[Stretch | Bookmark]:
        tracks = {0 if track.is_default else track.number: track for track in work.sound_tracks()}
        phrases = [phrase for phrase in phrases_of(merged_transcripts(work)) if phrase.track in tracks]
        vectors = list(work.bookmark[1]["vectors"]) if work.bookmark else []

        def vector_of(phrase: Phrase) -> Array:
            samples = tracks[phrase.track].sound().samples(phrase.piece)
            return work.models.get(VoiceEncoder, work.options["speaker_model"]).vector(samples)

        for some in batched(phrases[len(vectors) :], _PHRASES_A_BOOKMARK, strict=False):
            if vectors:
                yield Bookmark(None, {"vectors": np.array(vectors)})
            for vector in work.models.map(vector_of, some):
                vectors.append(vector.astype(np.float16))
                work.advance(len(vectors) / len(phrases))
        if phrases:
            voices, means = voices_of(phrases, np.array(vectors, np.float32))
            rows = [
                (phrase.track, phrase.start, phrase.end, voice) for phrase, voice in zip(phrases, voices, strict=True)
            ]
            yield Stretch(None, {"phrases": np.array(rows, np.float64), "vectors": means.astype(np.float16)})
