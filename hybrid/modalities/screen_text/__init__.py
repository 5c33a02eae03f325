"""Words on screen: titles, captions, slides and signs."""

from collections.abc import Iterator, Sequence
from typing import Any

lazy import numpy as np

from hybrid.pipeline.modality import FrameModality, NewColumns, RowsOf
lazy from hybrid.language.tokens import key_of
lazy from hybrid.media.frames import Frame
lazy from hybrid.modalities.screen_text.reader import TextReader
lazy from hybrid.modalities.screen_text.text import TEXT, screen_words
lazy from hybrid.pipeline.findings import Findings
lazy from hybrid.pipeline.work import Work
lazy from hybrid.scoring.channel import Channel
lazy from indexes.postings import seal


class ScreenText(FrameModality):
    name, finds = "ocr", "words on screen"

    def examine(self, frames: Sequence[Frame], work: Work) -> list[str]:
        return [work.models.get(TextReader).read(frame.picture) for frame in frames]

    def columns(self, findings: Findings) -> Iterator[NewColumns]:
        texts = [text for some, _ in findings.read_by_frame(self.name) for text in some]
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
