"""Speech: the words that are heard in a recording's sound and that its subtitles lack."""

from collections.abc import Iterator, Mapping
from typing import Any

from hybrid.base.records import MediaInfo, Problem
from hybrid.modalities.language_option import LANGUAGE, named_language
from hybrid.modalities.transcripts import read_transcripts, stretch_of
from hybrid.models.defaults import default_model
from hybrid.pipeline.modality import Bookmark, Inputs, Modality, Stretch
from hybrid.pipeline.options import Option, Options
lazy from hybrid.modalities.speech.listening import SpeechOptions, listen
lazy from hybrid.pipeline.work import Work

_RECOGNISERS = ("auto", "parakeet", "whisper")


class Speech(Modality):
    name, finds = "speech", "recognised speech"
    made_from = Inputs(("sound",), uses=("subtitles",))
    options = (
        Option(
            "asr",
            "|".join(_RECOGNISERS),
            "The speech recogniser. With auto, the language decides.",
            scope="file",
            default="auto",
            choices=_RECOGNISERS,
        ),
        LANGUAGE,
        Option("audio_track", "N", "Listen only to this sound track. The first is 1.", int, "file"),
        Option(
            "parakeet_model", "NAME", "A Parakeet TDT model: its name on Hugging Face, or its folder.", scope="file"
        ),
        Option("whisper_model", "NAME", "A Whisper model: its name on Hugging Face, or its folder.", scope="file"),
    )
    needs_sound = True

    def is_missed(self, facts: Mapping[str, Any]) -> bool:
        return not facts.get("words")

    def cost(self, info: MediaInfo, options: Options, sources: Mapping[str, str]) -> float:
        """Halfway between a film's cost and unbroken talk's. With subtitles, little has to be recognised."""
        return 0.5 + info.duration * (0.02 if sources.get("text") or sources.get("sidecars") else 0.08)

    def models(self, options: Options, device: str) -> list[tuple[str, str, str]]:
        uses = {"parakeet": "speech", "whisper": "language, other speech"}
        return [
            (use, family, options[f"{family}_model"] or default_model(family, device)) for family, use in uses.items()
        ]

    def analyse(self, work: Work) -> Iterator[Stretch | Bookmark | Problem]:
        names = [name for *_, name in self.models(work.options, work.models.runtime.device)]
        options = SpeechOptions(work.options["asr"], named_language(work.options), work.options["audio_track"], *names)
        subtitles, bookmark = read_transcripts(work, "subtitles"), work.bookmark[0] if work.bookmark else None
        titles = {0 if one.is_default else one.number: one.title for one in work.sound_tracks() if one.title}
        for heard in listen(work.sound_tracks(), subtitles, options, work.models, work.advance, bookmark):
            yield from heard.problems
            if heard.transcripts or heard.translations:
                stretch = stretch_of(heard.transcripts, heard.translations)
                yield stretch._replace(facts=stretch.facts | {"titles": titles}) if len(titles) > 1 else stretch
            if heard.bookmark:
                yield Bookmark(heard.bookmark)
