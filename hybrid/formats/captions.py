"""Words gathered into lines, and written as subtitles."""

import html
from collections.abc import Sequence
from itertools import pairwise, starmap

from hybrid.base.records import Word
from hybrid.formats.textfiles import printable
from hybrid.language.scripts import join_words
from hybrid.language.sentences import in_parts, sentences

_CUE_LETTERS, _CUE_PAUSE = 80, 1.0  # two lines of a subtitle, and seconds for which none stays up in silence
_LINGER = 0.3  # seconds for which a clip's caption stays up after its last word


def cues_of(words: Sequence[Word]) -> list[Word]:
    """A line for each sentence, and several for one that is long or has long pauses."""
    cues = []
    for sentence in sentences(words):
        pauses = [at for at in sentence[1:] if words[at].start - words[at - 1].end > _CUE_PAUSE]
        for run in starmap(range, pairwise([sentence.start, *pauses, sentence.stop])):
            letters = sum(len(words[at].text) + 1 for at in run)
            cues += [joined(words, part) for part in in_parts(words, run, max(_CUE_LETTERS * len(run) // letters, 1))]
    return cues


def joined(words: Sequence[Word], run: range) -> Word:
    first, text = words[run.start], join_words(words[at].text for at in run)
    return Word(first.start, max(words[run[-1]].end, first.end), text, first.speaker)


def captions(words: Sequence[Word], kind: str) -> str:
    """The text of an `srt` or `vtt` file."""
    return cue_file(cues_of(words), kind)


def cue_file(cues: Sequence[Word], kind: str) -> str:
    def stamp(seconds: float) -> str:
        rest, thousandths = divmod(round(1000 * seconds), 1000)
        return f"{rest // 3600:02}:{rest // 60 % 60:02}:{rest % 60:02}{'.' if kind == 'vtt' else ','}{thousandths:03}"

    blocks = ["WEBVTT\n"] if kind == "vtt" else []
    for number, cue in enumerate(cues, 1):
        text = (
            html.escape(printable(cue.text), quote=False) if kind == "vtt" else printable(cue.text).replace("-->", "→")
        )
        if cue.speaker and kind == "vtt":
            text = f"<v {html.escape(printable(cue.speaker), quote=False)}>{text}"
        blocks.append(f"{number}\n{stamp(cue.start)} --> {stamp(cue.end)}\n{text}\n")
    return "\n".join(blocks)


def within(words: Sequence[Word], start: float, end: float) -> list[Word]:
    """The cues of a clip, timed from its start. None overlaps the next, which a film's subtitle track cannot show."""
    cues = sorted(cues_of(words), key=lambda cue: cue.start)
    limits = [*(cue.start for cue in cues[1:]), end][: len(cues)]
    timed = (
        cue._replace(start=max(cue.start - start, 0), end=min(cue.end + _LINGER, limit, end) - start)
        for cue, limit in zip(cues, limits, strict=True)
    )
    return [cue for cue in timed if cue.end - cue.start > 0.002]
