"""Subtitle files, told apart by what they hold, since many have the wrong extension."""

import json
import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from hybrid.base.errors import MediaError, UsageError
from hybrid.base.limits import SUBTITLE_BYTES
from hybrid.base.times import parse_time
from hybrid.formats.textfiles import read_text
from hybrid.language.codes import language_code
from hybrid.media.discover import suffix
from hybrid.media.labels import language_named, split_label
from hybrid.media.subtitles.ass import event_cues, script_events
from hybrid.media.subtitles.cues import STAMP
from hybrid.media.subtitles.track import Cue, Track
lazy from hybrid.media.subtitles.broadcast import caption_tracks, scc_pairs
lazy from hybrid.media.subtitles.ttml import ttml_cues

_TIMING = re.compile(rf"^[^\S\n]*({STAMP})[^\S\n]*-{{1,2}}>[^\S\n]*({STAMP}).*$", re.MULTILINE)
_SBV_TIMING = re.compile(r"^(\d+:\d\d:\d\d\.\d+),(\d+:\d\d:\d\d\.\d+)[^\S\n]*$", re.MULTILINE)
_HEADER = re.compile(r"^(lang|kind)(?:uage)?: *(\S+)", re.IGNORECASE | re.MULTILINE)


def read_file(path: str, recording: str = "") -> list[Track]:
    """Its one track, or none if it has no cues. Only broadcast captions may have several."""
    try:
        text = unicodedata.normalize("NFC", read_text(Path(path), SUBTITLE_BYTES))
    except UsageError as error:
        raise MediaError(str(error).removeprefix(f"{path}: ")) from None
    label, stated = _label(path, recording), ""
    language = next(filter(None, map(language_named, label)), None)
    name = os.path.basename(path)
    if text.lstrip().startswith("Scenarist_SCC"):
        return caption_tracks(scc_pairs(text), Track(name, [], language, "subtitles", " ".join(label)))
    if suffix(path) == ".json":
        cues, stated = _json_cues(text)
    elif re.match(r"\s*<", text) and re.search(r"<(?:\w+:)?tt[\s>]", text):
        cues, stated = ttml_cues(text)
    elif "[events]" in text.lower() and "-->" not in text[:999]:
        cues = event_cues(list(script_events(text)))
    else:
        cues = list(_timed_cues(text))
        header = {key.lower(): value for key, value in _HEADER.findall(text[:300].split("-->")[0])}
        stated = header.get("lang", "")
        label += header.get("kind", "").split()
    language = language_code(stated) or language
    return [Track(name, cues, language, "subtitles", " ".join(label))] if cues else []


def _label(path: str, recording: str) -> list[str]:
    """What its name adds to the recording's, so that a film called Signs is not taken for a track of them."""
    stem, title = Path(path).stem, Path(recording).stem
    if not recording:
        return stem.split(".")[1:][-2:] or split_label(stem)[1][-1:]
    folder = split_label(Path(path).parent.name)[1] if Path(path).parent != Path(recording).parent else []
    if stem.casefold().startswith(title.casefold()):
        added = stem[len(title) :].removeprefix(Path(recording).suffix)
        return re.findall(r"[^\W_]+(?:[-_][A-Z]{2}\b)?", added) + folder
    return split_label(stem)[1] + folder


def _timed_cues(text: str) -> Iterator[Cue]:
    """SRT, WebVTT and SBV. Read here because libraries drop word times, or keep notes and cue names."""
    _, *fields = (_TIMING if _TIMING.search(text) else _SBV_TIMING).split(text)
    webvtt = text.lstrip().startswith("WEBVTT")
    for at in range(0, len(fields), 3):
        start, end, body = fields[at : at + 3]
        if at + 3 < len(fields):
            body = re.sub(r"\n[^\S\n]*\d+\s*\Z" if not webvtt else r"\n[^\S\n]*\n.+\n\Z", "", body)
        body = re.split(r"\n\s*\n(?:NOTE|STYLE|REGION)\b", body)[0]
        yield Cue(parse_time(start) or 0.0, parse_time(end) or 0.0, body)


def _json_cues(text: str) -> tuple[list[Cue], str]:
    try:
        transcript = json.loads(text)
        cues = []
        for segment in transcript["segments"]:
            words = segment.get("words") or []
            for part in words if words and all("start" in word for word in words) else [segment]:
                said = part["word" if "word" in part else "text"] or ""
                cues.append(Cue(float(part["start"]), float(part["end"]), str(said)))
        return cues, str(transcript.get("language") or "")
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        if all(f'"{key}"' in text for key in ("segments", "start", "text")):  # any other JSON may lie beside a film
            cause = f"a segment has no {error}" if isinstance(error, KeyError) else str(error)
            raise MediaError(f"its transcript is malformed: {cause}") from None
        return [], ""
