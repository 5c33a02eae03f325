"""Moments as text: a quotation to paste, and a log in Markdown or CSV."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from hybrid.base.records import Clip, Hit
from hybrid.base.times import clock
from hybrid.formats.reading import Reading
from hybrid.formats.tables import csv_text
from hybrid.formats.textfiles import printable

_MARKDOWN_SIGNS = re.compile(r"([\\`*_{}\[\]<>#|~&$!]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]|(?<=:)/|(?<=www)\.|@)")


class Logged(NamedTuple):
    """A moment with the whole sentences that are heard in it. `name` is the file's, without its folder."""

    clip: Clip
    name: str
    speakers: str
    words: str

    @classmethod
    def of(cls, clip: Clip, reading: Reading) -> Logged:
        run = reading.in_whole_sentences(reading.between(clip.start, clip.end))
        return cls(clip, os.path.basename(clip.path), ", ".join(reading.speakers(run)), reading.text(run))

    @property
    def when(self) -> str:
        return _when(self.clip)


def _when(moment: Hit | Clip) -> str:
    return f"{clock(moment.start)}–{clock(moment.end)}" if moment.end else ""


def quotation(moment: Hit | Clip, reading: Reading) -> str:
    run = reading.between(moment.start, moment.end)
    source = ", ".join(filter(None, [*reading.speakers(run), os.path.basename(moment.path), _when(moment)]))
    return printable(f"“{reading.text(run)}” ({source})" if run else source)


def csv_log(entries: Sequence[Logged]) -> str:
    rows = (
        [number, name, round(clip.start, 3), round(clip.end, 3), clock(clip.start), speakers, words, clip.note]
        for number, (clip, name, speakers, words) in enumerate(entries, 1)
    )
    return csv_text(["number", "file", "start", "end", "at", "speaker", "words", "note"], rows)


def markdown_log(entries: Sequence[Logged], title: str) -> str:
    blocks = [f"# {_as_text(title)}"]
    for number, entry in enumerate(entries, 1):
        blocks.append(f"## {number}. {_as_text(entry.name)} {entry.when}".strip())
        speakers = f"**{_as_text(entry.speakers)}:** " if entry.speakers else ""
        blocks += [f"> {speakers}{_as_text(entry.words)}"] * bool(entry.words)
        blocks += [f"Note: {_as_text(entry.clip.note)}"] * bool(entry.clip.note)
    return "\n\n".join(blocks) + "\n"


def _as_text(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(r"\\\1", printable(" ".join(text.split())))
