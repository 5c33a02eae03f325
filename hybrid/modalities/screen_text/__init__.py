"""Words on screen: titles, captions, slides and signs."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any

lazy import numpy as np

from hybrid.modalities.language_option import LANGUAGE, named_language
from hybrid.modalities.screen_text.alphabets import ALPHABETS, called_for, plain_choice, reader_file
from hybrid.pipeline.modality import FrameModality, Inputs, Modality, NewColumns, RowsOf, Stretch
from hybrid.pipeline.options import Option, Options
from hybrid.pipeline.timeline import SHOTS
lazy from hybrid.language.tokens import key_of
lazy from hybrid.media.frames import Frame
lazy from hybrid.modalities.screen_text.reader import TextReader
lazy from hybrid.modalities.screen_text.text import TEXT, screen_words
lazy from hybrid.modalities.transcripts import merged_transcripts
lazy from hybrid.models.loaded import LoadedModels
lazy from hybrid.pipeline.findings import Findings
lazy from hybrid.pipeline.work import Work
lazy from hybrid.scoring.channel import Channel
lazy from indexes.postings import seal

ALPHABET = Option(
    "alphabet",
    "NAMES",
    "Alphabets on screen besides Latin, Chinese and Japanese, such as cyrillic,greek. With auto, the language decides.",
    scope="file",
    default="auto",
    check=plain_choice,
)


def _alphabets(findings: Findings) -> list[str]:
    return called_for(findings.options["alphabet"], named_language(findings.options), merged_transcripts(findings))


class ScreenText(FrameModality):
    name, finds = "ocr", "words on screen"
    cost_of_a_frame, comes_last = 0.09, True
    options = (ALPHABET._replace(in_recipe=None), LANGUAGE._replace(in_recipe=None))

    def examine(self, frames: Sequence[Frame], work: Work) -> list[str]:
        return [work.models.get(TextReader, ()).read(frame.picture) for frame in frames]

    def columns(self, findings: Findings) -> Iterator[NewColumns]:
        # Until it is read in its own alphabet, what was read of such a file is look-alikes, and is left out.
        part = OtherAlphabets.name if _alphabets(findings) else self.name
        texts = [text for some, _ in findings.read_by_frame(part) for text in some]
        read = [(frame, form) for frame, text in enumerate(texts) for form in screen_words(text)]
        vocabulary = "".join(f"{form}\n" for form in sorted({form for _, form in read}))
        lengths = np.array([len(text.encode()) for text in texts], np.int64)
        yield {
            "screen.word": np.array([key_of(form) for _, form in read], np.uint64),
            "screen.frame": RowsOf("frame.time", np.array([frame for frame, _ in read], np.int32)),
            "screen.vocabulary": np.frombuffer(vocabulary.encode(), np.uint8),
            "screen.text": np.frombuffer("".join(texts).encode(), np.uint8),
            "frame.letters": RowsOf("screen.text", np.column_stack([lengths.cumsum() - lengths, lengths.cumsum()])),
        }

    def seal(self, columns: Any) -> None:
        seal(columns, "screen.word")

    def channels(self) -> list[Channel]:
        return [TEXT]


class OtherAlphabets(Modality):
    """Reads the frames again, once it is known that the recording is in a language with an alphabet of its own."""

    name, finds = "alphabets", "words on screen in their own alphabet"
    kinds = ScreenText.kinds
    made_from = Inputs(needs=(SHOTS, ScreenText.name), uses=("subtitles", "speech"))
    options = (ALPHABET, LANGUAGE)
    is_skippable = False

    def is_missed(self, facts: Mapping[str, Any]) -> bool:
        return any({*one.languages.split()} & {*facts.get("language", "").split(", ")} for one in ALPHABETS.values())

    def prepare(self, options: Options, models: LoadedModels) -> None:
        for name in called_for(options["alphabet"], named_language(options), ()):
            reader_file(name, models.runtime.report)

    def analyse(self, work: Work) -> Iterator[Stretch]:
        if alphabets := _alphabets(work):
            reader, texts = work.models.get(TextReader, tuple(alphabets)), list[str]()
            with closing(work.kept_frames()) as frames:
                for text in work.models.map(lambda frame: reader.read(frame.picture), frames):
                    texts.append(text)
                    work.advance(len(texts) / len(work.timeline.kept))
            yield Stretch(texts)
