"""Subtitles: the words that came with a recording, inside it or beside it."""

from collections.abc import Iterator

from hybrid.base.records import MediaInfo, Problem
from hybrid.modalities.language_option import LANGUAGE, named_language
from hybrid.modalities.transcripts import stretch_of
from hybrid.pipeline.modality import Inputs, Modality, Stretch
from hybrid.pipeline.options import Option, Options
lazy from hybrid.media.subtitles import subtitle_transcripts
lazy from hybrid.pipeline.work import Work


class Subtitles(Modality):
    name = finds = "subtitles"
    kinds = ("video", "audio", "subtitles")
    is_skippable, in_first_look = False, True
    options = (
        Option(
            "subtitles",
            "use|ignore",
            "With ignore, speech is recognised even where there are subtitles.",
            scope="file",
            default="use",
            choices=("use", "ignore"),
        ),
        LANGUAGE,
    )

    def inputs(self, info: MediaInfo, options: Options) -> Inputs:
        return Inputs(() if _are_ignored(info, options) else ("text", "sidecars"))

    def analyse(self, work: Work) -> Iterator[Stretch | Problem]:
        if not _are_ignored(work.info, work.options):
            language = named_language(work.options)
            transcripts, problems = subtitle_transcripts(work.path, work.sidecars, work.info, language, work.alive)
            yield from problems
            if transcripts:
                yield stretch_of(transcripts)


def _are_ignored(info: MediaInfo, options: Options) -> bool:
    return options.get("subtitles") == "ignore" and info.kind != "subtitles"
