"""Meaning across languages: a second vector, by a multilingual model, for each passage that is not in English."""

from collections.abc import Iterator, Mapping
from typing import Any

lazy import numpy as np

from hybrid.modalities.language_option import LANGUAGE, named_language
from hybrid.modalities.meaning.encoders import (
    MULTILINGUAL,
    SENTENCE_MODEL,
    multilingual_encoder,
    understands_only_english,
)
from hybrid.modalities.transcripts import merged_transcripts
from hybrid.pipeline.modality import Bookmark, Inputs, Modality, NewColumns, RowsOf, Stretch
from hybrid.pipeline.options import Options
lazy from hybrid.formats.reading import Reading
lazy from hybrid.pipeline.findings import Findings
lazy from hybrid.pipeline.work import Work
lazy from indexes.vectors import encode


class Languages(Modality):
    name, finds = "languages", "meaning vectors for speech that is not English"
    kinds = ("video", "audio", "subtitles")
    made_from = Inputs(needs=("meaning",), uses=("subtitles", "speech"))
    options = (SENTENCE_MODEL, LANGUAGE._replace(in_recipe=None))
    is_skippable = False

    def is_missed(self, facts: Mapping[str, Any]) -> bool:
        return "meaning" in facts.get("parts", ()) and bool({*facts.get("language", "").split(", ")} - {"en", ""})

    def models(self, options: Options, device: str) -> list[tuple[str, str, str]]:
        """Fetched ahead only for someone who names another language."""
        is_needed = named_language(options) not in (None, "", "en") and understands_only_english(options)
        return [("meaning, other languages", "sentences", MULTILINGUAL)] * is_needed

    def analyse(self, work: Work) -> Iterator[Stretch | Bookmark]:
        """A stretch's facts are the place of its first passage among the file's."""

        def vector_of(text: str) -> np.ndarray:
            work.alive()
            return multilingual_encoder(work.models).passage(text)

        transcripts, first = merged_transcripts(work), 0
        stretches = work.read("meaning") if understands_only_english(work.options) else ()
        for done, (at, arrays) in enumerate(stretches, 1):
            if transcripts[at].language != "en" and done > (work.bookmark[0] if work.bookmark else 0):
                reading = Reading(transcripts[at].words)
                texts = (reading.text(reading.between(*span)) for span in arrays["spans"].tolist())
                vectors = np.array(list(work.models.map(vector_of, texts)), np.float16)
                yield Stretch(first, {"vectors": vectors}, compress=False)
                yield Bookmark(done)
            first += len(arrays["spans"])

    def columns(self, findings: Findings) -> Iterator[NewColumns]:
        for first, arrays in findings.read(self.name):
            rows = np.arange(first, first + len(arrays["vectors"]), dtype=np.int32)
            yield {**encode("foreign", arrays["vectors"]), "foreign.passage": RowsOf("passage.steps", rows)}
