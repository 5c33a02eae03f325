"""Timed words from subtitle files, embedded tracks and Whisper's JSON."""

import html
import json
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

lazy import av
lazy import pysubs2
lazy from av.stream import Disposition

from hybrid.base.errors import MediaError, UsageError
from hybrid.base.limits import RECORDING_SECONDS, SUBTITLE_BYTES
from hybrid.base.records import Word
from hybrid.base.times import parse_time
from hybrid.formats.textfiles import read_text
from hybrid.language.codes import language_code
from hybrid.language.scripts import UNSPACED
from hybrid.media.discover import suffix
lazy from hybrid.media.container import Media

_STAMP = r"\d{1,4}(?::\d{1,3}){1,2}(?:[.,]\d{1,9})?"
_TIMING = re.compile(rf"^[^\S\n]*({_STAMP})[^\S\n]*-{{1,2}}>[^\S\n]*({_STAMP}).*$", re.MULTILINE)
_INLINE_TIME = re.compile(rf"<({_STAMP})>")
_TAGS = "b|i|u|s|c|v|lang|ruby|font|span|em|strong|p"
_MARKUP = re.compile(rf"<r[tp]\b[^<>]*>[^<]*|</?(?:{_TAGS}|r[tp])(?:[. ][^<>]*)?>|\{{\\[^{{}}]*\}}", re.IGNORECASE)
_WORD = re.compile(rf"[{UNSPACED}]{{1,6}}[^\w\s]*|[^\s{UNSPACED}]+")
_HEADER_LANGUAGE = re.compile(r"^lang(?:uage)?: *(\S+)", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Track:
    """One set of subtitles. A `forced` track covers only the foreign lines of a film."""

    words: list[Word]
    language: str | None
    source: str
    forced: bool = False


def read_subtitles(path: str) -> Track:
    """A subtitle file. JSON that is not a transcript reads as an empty track."""
    try:
        text = unicodedata.normalize("NFC", read_text(Path(path), SUBTITLE_BYTES))
    except UsageError as error:
        raise MediaError(str(error).removeprefix(f"{path}: ")) from None
    tags = os.path.basename(path).lower().split(".")[1:-1][-2:]
    if suffix(path) == ".json":
        cues, stated = _json_cues(text)
    else:
        cues = list(_ass_cues(text) if "[events]" in text.lower() and "-->" not in text[:999] else _timed_cues(text))
        header = _HEADER_LANGUAGE.search(text[:300].split("-->")[0])
        stated = header[1] if header else ""
    language = next(filter(None, map(language_code, [stated, *tags])), None)
    return Track(words_of_cues(cues), language, "subtitles", "forced" in tags)


def embedded_tracks(path: str) -> list[Track]:
    """The text tracks inside a recording, the default one first."""
    with Media(path) as media:
        streams = [s for s in media.container.streams.subtitles if s.codec_context and s.codec_context.codec.text_sub]
        cues: dict[int, list[Word]] = {stream.index: [] for stream in streams}
        try:
            for packet in media.container.demux(streams) if streams else ():
                if packet.pts is not None:
                    start = float(packet.pts * packet.time_base) - media.origin
                    end = start + float((packet.duration or 0) * packet.time_base)
                    lines = (line.ass.decode(errors="replace").split(",", 8)[-1] for line in packet.decode())
                    cues[packet.stream.index] += [Word(max(start, 0), end, _ass_text(line)) for line in lines]
        except av.FFmpegError:
            pass  # the cues before the damage still count, and the picture pass reports it
        return [
            Track(
                words_of_cues(cues[stream.index]),
                language_code(stream.language or ""),
                "embedded",
                bool(stream.disposition & Disposition.forced) or "forced" in stream.metadata.get("title", "").lower(),
            )
            for stream in sorted(streams, key=lambda stream: not stream.disposition & Disposition.default)
        ]


def _timed_cues(text: str) -> Iterator[Word]:
    """SRT and WebVTT. Read here because pysubs2 drops word times, and keeps notes and cue names."""
    _, *fields = _TIMING.split(text)
    webvtt = text.lstrip().startswith("WEBVTT")
    for at in range(0, len(fields), 3):
        start, end, body = fields[at : at + 3]
        if at + 3 < len(fields):
            body = re.sub(r"\n[^\S\n]*\d+\s*\Z" if not webvtt else r"\n[^\S\n]*\n.+\n\Z", "", body)
        body = re.split(r"\n\s*\n(?:NOTE|STYLE|REGION)\b", body)[0]
        yield Word(parse_time(start) or 0.0, parse_time(end) or 0.0, body)


def _ass_cues(text: str) -> Iterator[Word]:
    # pysubs2 assumes the usual ten columns, so each line is put into them first.
    usual = ("layer", "start", "end", "style", "name", "marginl", "marginr", "marginv", "effect", "text")
    columns, lines = list(usual), ["[Events]"]
    for line in text[text.lower().index("[events]") :].split("\n"):
        kind, _, rest = line.strip().partition(":")
        if kind.lower() == "format":
            columns = [column.strip().lower() for column in rest.split(",")]
        elif kind.lower() == "dialogue":
            cells = dict(zip(columns, rest.strip().split(",", len(columns) - 1), strict=False))
            kept = (cells.get(name, "0") if name in ("start", "end", "text") else "0" for name in usual)
            lines.append("Dialogue: " + ",".join(kept))
    try:
        events = pysubs2.SSAFile.from_string("\n".join(lines), format_="ass")
    except ValueError as error:
        raise MediaError(f"a subtitle line is malformed: {error}") from None
    return (Word(event.start / 1000, event.end / 1000, _ass_text(event.text)) for event in events)


def _ass_text(text: str) -> str:
    event = pysubs2.SSAEvent(text=text)
    return "" if event.is_drawing else event.plaintext


def _json_cues(text: str) -> tuple[list[Word], str]:
    try:
        transcript = json.loads(text)
        cues = []
        for segment in transcript["segments"]:
            words = segment.get("words") or []
            for part in words if words and all("start" in word for word in words) else [segment]:
                cues.append(Word(float(part["start"]), float(part["end"]), str(part.get("word") or part["text"])))
        return cues, str(transcript.get("language") or "")
    except ValueError, KeyError, TypeError, AttributeError, RecursionError:
        return [], ""


def words_of_cues(cues: Iterable[Word]) -> list[Word]:
    """Words in reading order. Lines that rolling captions carry over from the last cue count once."""
    words: list[Word] = []
    before, before_lines = Word(0, 0, ""), list[str]()
    for cue in sorted(cues, key=lambda cue: cue.start):
        if not 0 <= cue.start <= cue.end <= RECORDING_SECONDS:
            if not 0 <= cue.start <= RECORDING_SECONDS:
                raise MediaError(f"a subtitle's time is past the limit of {RECORDING_SECONDS // 3600} hours")
            cue = cue._replace(end=cue.start + 2)
        marked = [line for line in _MARKUP.sub("", re.sub(r"<br ?/?>", "\n", cue.text)).split("\n") if line.strip()]
        lines = [" ".join(_INLINE_TIME.sub("", line).split()) for line in marked]
        carried = 0
        if cue.start <= before.end + 0.05:
            sizes = range(min(len(lines), len(before_lines), 4), 0, -1)
            carried = next((size for size in sizes if lines[:size] == before_lines[-size:]), 0)
            # One line said twice over is speech, unless its second showing is a flicker or a copy.
            if carried == len(lines) == len(before_lines) and min(cue.end - cue.start, cue.start - before.start) > 0.1:
                carried = 0
        words += _spread(cue.start, cue.end, " ".join(marked[carried:]))
        before, before_lines = cue, lines
    return words


def _spread(start: float, end: float, text: str) -> Iterator[Word]:
    """Share a cue's time among its words by their length, keeping any times written in it."""
    parts = _INLINE_TIME.split(text)
    edges = [start, *(min(max(parse_time(stamp) or 0, start), end) for stamp in parts[1::2]), end]
    for part, first, last in zip(parts[::2], edges, edges[1:], strict=False):
        words = [word for word in _WORD.findall(html.unescape(part)) if word.strip(">-♪")]
        pace, at = max(last - first, 0) / max(sum(len(word) + 1 for word in words), 1), first
        for word in words:
            yield Word(round(at, 3), round(at := at + pace * (len(word) + 1), 3), word)
