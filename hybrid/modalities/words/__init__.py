"""Words: all that is said or subtitled, with people's corrections, made ready for `said:`."""

import dataclasses
from collections.abc import Iterator
from typing import Any

from hybrid.base.errors import UsageError
from hybrid.base.records import Transcript
from hybrid.modalities.language_option import named_language
from hybrid.modalities.transcripts import merged_transcripts
from hybrid.pipeline.modality import Inputs, Likeness, Modality, NewColumns, Stretch
from hybrid.pipeline.options import Option, Options
lazy from hybrid.language.tables import word_table
lazy from hybrid.language.tagger import tagged_lemmas
lazy from hybrid.modalities.speaking import with_speakers
lazy from hybrid.modalities.words.columns import word_columns
lazy from hybrid.modalities.words.corrections import corrected
lazy from hybrid.modalities.words.likeness import wording_likeness
lazy from hybrid.modalities.words.said import SAID
lazy from hybrid.modalities.words.speaker import SPEAKER
lazy from hybrid.modalities.words.vocabulary import extend_vocabulary
lazy from hybrid.models.loaded import LoadedModels
lazy from hybrid.pipeline.findings import Findings
lazy from hybrid.pipeline.work import Work
lazy from hybrid.scoring.channel import Channel
lazy from indexes.okapi import count_terms
lazy from indexes.postings import seal


def _share(overlap: float) -> float:
    if not 0 <= overlap <= 0.9:
        raise UsageError("overlap is the share of a window that the next one repeats: 0 to 0.9.")
    return overlap


def final_transcripts(findings: Findings) -> list[Transcript]:
    """With a tagger's lemmas, if there are any, with corrections, and with who speaks."""
    transcripts, corrections = merged_transcripts(findings), findings.corrections
    for lemmas, _ in findings.read("words"):
        transcripts = [dataclasses.replace(one, lemmas=own) for one, own in zip(transcripts, lemmas, strict=True)]
    return with_speakers(findings, [corrected(one, corrections)[0] for one in transcripts])


class Words(Modality):
    name = finds = "words"
    kinds = ("video", "audio", "subtitles")
    made_from = Inputs(uses=("subtitles", "speech"))
    is_skippable, in_first_look = False, True
    options = (
        Option(
            "nlp", "PIPELINE", "An installed spaCy pipeline, to reduce words to their dictionary forms.", scope="file"
        ),
        Option(
            "window",
            "WORDS",
            "How many words said: scores together, as one window (100).",
            int,
            "library",
            100,
            in_recipe=None,
        ),
        Option(
            "overlap",
            "SHARE",
            "How much of a window the next one repeats (0.5).",
            float,
            "library",
            0.5,
            check=_share,
            in_recipe=None,
        ),
    )

    def prepare(self, options: Options, models: LoadedModels) -> None:
        word_table(named_language(options) or "en")

    def analyse(self, work: Work) -> Iterator[Stretch]:
        if tagger := work.options["nlp"]:
            transcripts = merged_transcripts(work)
            yield Stretch(
                [tagged_lemmas([word.text for word in one.words], one.language, tagger) for one in transcripts]
            )

    def columns(self, findings: Findings) -> Iterator[NewColumns]:
        return word_columns(final_transcripts(findings), findings.timeline, findings.options)

    def seal(self, columns: Any) -> None:
        seal(columns, "token.term")
        count_terms(columns)
        extend_vocabulary(columns)

    def facts(self, findings: Findings) -> dict[str, Any]:
        transcripts = merged_transcripts(findings)
        return {
            "words": sum(len(one.words) for one in transcripts),
            "language": ", ".join(dict.fromkeys(one.language for one in transcripts)),
            "transcript": ", ".join(dict.fromkeys(one.source for one in transcripts)),
        }

    def likeness(self, earlier: Findings, later: Findings) -> Likeness | None:
        first, second = (next(iter(merged_transcripts(one)), None) for one in (earlier, later))
        return wording_likeness(first.words, second.words) if first and second else None

    def channels(self) -> list[Channel]:
        return [SAID, SPEAKER]
