"""Meaning: a sentence vector for each passage of what is said."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import batched, islice
from typing import Any

lazy import numpy as np

from hybrid.base.records import Array, MediaInfo, Word
from hybrid.modalities.meaning.encoders import SENTENCE_MODEL, sentence_encoder
from hybrid.modalities.transcripts import merged_transcripts
from hybrid.pipeline.modality import Bookmark, Inputs, Modality, NewColumns, Stretch
from hybrid.pipeline.options import Options
lazy from hybrid.language.passages import passages
lazy from hybrid.language.scripts import join_words
lazy from hybrid.language.sentences import sentences
lazy from hybrid.modalities.meaning.about import ABOUT, small_talk
lazy from hybrid.modalities.meaning.columns import passage_columns
lazy from hybrid.models.loaded import LoadedModels
lazy from hybrid.pipeline.findings import Findings
lazy from hybrid.pipeline.work import Work
lazy from hybrid.scoring.channel import Channel

_STRETCH_PASSAGES = 512


class Meaning(Modality):
    name, finds = "meaning", "meaning vectors"
    kinds = ("video", "audio", "subtitles")
    made_from = Inputs(uses=("subtitles", "speech"))
    options = (SENTENCE_MODEL,)

    def is_missed(self, facts: Mapping[str, Any]) -> bool:
        return bool(facts.get("words"))

    def cost(self, info: MediaInfo, options: Options, sources: Mapping[str, str]) -> float:
        """A subtitle file's length is not known before it is read."""
        return 1.0 if info.kind == "subtitles" else 0.004 * info.duration

    def models(self, options: Options, device: str) -> list[tuple[str, str, str]]:
        return [("meaning", "sentences", options["sentence_model"])]

    def prepare(self, options: Options, models: LoadedModels) -> None:
        small_talk(sentence_encoder(models, options))

    def analyse(self, work: Work) -> Iterator[Stretch | Bookmark]:
        """A stretch's facts are the place of its transcript."""

        def vector_of(run: Sequence[Word]) -> Array:
            vector = sentence_encoder(work.models, work.options).passage(join_words(word.text for word in run))
            work.alive()
            return vector

        stretches = (
            (at, [transcript.words[run.start : run.stop] for run in some])
            for at, transcript in enumerate(merged_transcripts(work))
            for some in batched(passages(sentences(transcript.words)), _STRETCH_PASSAGES, strict=False)
        )
        for done, (at, runs) in islice(enumerate(stretches, 1), work.bookmark[0] if work.bookmark else 0, None):
            spans = np.array([(run[0].start, max(word.end for word in run)) for run in runs])
            vectors = np.array(list(work.models.map(vector_of, runs)), np.float16)
            yield Stretch(at, {"spans": spans, "vectors": vectors}, compress=False)
            yield Bookmark(done)

    def columns(self, findings: Findings) -> Iterator[NewColumns]:
        return passage_columns(merged_transcripts(findings), findings.read(self.name), findings.timeline)

    def channels(self) -> list[Channel]:
        return [ABOUT]
