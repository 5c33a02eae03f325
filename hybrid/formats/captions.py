"""Words gathered into lines, and written as subtitles."""

import html
from collections.abc import Sequence

from hybrid.base.records import Word
from hybrid.formats.textfiles import printable
from hybrid.language.scripts import join_words


def cues_of(words: Sequence[Word]) -> list[Word]:
    """Lines that end at a pause, at the end of a sentence, or when they are long."""
    runs: list[list[Word]] = []
    for word in words:
        run = runs[-1] if runs else []
        length = sum(len(earlier.text) + 1 for earlier in run)
        closed = length > 20 and run[-1].text.endswith(tuple(".?!。？！"))
        if not run or closed or length > 70 or not -0.5 < word.start - run[-1].end < 1:
            runs.append(run := [])
        run.append(word)
    return [Word(run[0].start, run[-1].end, join_words(word.text for word in run)) for run in runs]


def captions(words: Sequence[Word], kind: str) -> str:
    """The text of an `srt` or `vtt` file."""

    def stamp(seconds: float) -> str:
        rest, thousandths = divmod(round(1000 * seconds), 1000)
        return f"{rest // 3600:02}:{rest // 60 % 60:02}:{rest % 60:02}{'.' if kind == 'vtt' else ','}{thousandths:03}"

    blocks = ["WEBVTT\n"] if kind == "vtt" else []
    for number, cue in enumerate(cues_of(words), 1):
        text = (
            html.escape(printable(cue.text), quote=False) if kind == "vtt" else printable(cue.text).replace("-->", "→")
        )
        blocks.append(f"{number}\n{stamp(cue.start)} --> {stamp(cue.end)}\n{text}\n")
    return "\n".join(blocks)
