"""Whether subtitles are language, and where they lie in their recording.

The shares and counts here were set by judgement, from what each kind of file looks like. None was fitted.
"""

import re
from collections import Counter
from collections.abc import Sequence

from hybrid.base.records import Word
from hybrid.media.labels import words_in
from hybrid.media.subtitles.cues import plain_text
from hybrid.media.subtitles.track import Track, programme_start

_MOST = 0.8  # of the cues; chosen, not fitted
_KINDS = {
    "a list of preview pictures": re.compile(r".*\.(?:jpe?g|png|webp|avif|gif|bmp)(?:[?#]\S*)?$|\S*#xywh=|data:", re.I),
    "data for a program": re.compile(r'[\[{\s]*\{\s*"[^"]*"\s*:|\[[\d\s,.-]+\]$|https?://\S+$'),
    "a list of chapters": re.compile(r"(?:chapter|chapitre|kapitel|cap[ií]tulo|capitolo|scene) ?\d+\b", re.I),
}


def other_than_language(track: Track) -> str | None:
    """What the track holds, if that is not what anyone says."""
    cues = [cue for cue in track.cues[:: len(track.cues) // 500 + 1] if cue.text.strip()]
    if not (texts := [text for cue in cues if (text := plain_text(cue.text))]):
        return None
    for kind, pattern in _KINDS.items():
        if sum(bool(pattern.match(text)) for text in texts) >= _MOST * len(texts):
            return kind
    if _are_readings(texts):
        return "a camera's readings"
    label = words_in(track.label)
    if "chapters" in label:
        return "a list of chapters"
    return "data for a program" if "metadata" in label else None


def _are_readings(texts: list[str]) -> bool:
    """Telemetry is numbers, among labels and units that are the same in every cue."""
    words = [re.findall(r"[^\W\d_]+", text) for text in texts]
    seen = Counter(word for own in words for word in set(own))
    readings = 0
    for text, own in zip(texts, words, strict=True):
        numbers = len(re.findall(r"\d+(?:\.\d+)?", text))
        is_form = len(texts) >= 3 and sum(seen[word] > len(texts) / 2 for word in own) >= _MOST * len(own)
        has_only_units = all(len(word) <= 3 for word in own)
        has_fields = len(re.findall(r"[:=] ?[-+]?\d", text)) >= 2
        is_dense = numbers >= max(6, len(own) / 2) and (has_fields or numbers >= len(own))
        readings += is_dense or (is_form and (numbers >= 3 or has_fields or (numbers > 0 and has_only_units)))
    return readings >= _MOST * len(texts)


def latest_time(duration: float) -> float:
    """Subtitles may outlast their recording: its end gets trimmed, and those for another frame rate drift by 4%."""
    return duration + max(15.0, 0.05 * duration)


def share_inside(words: Sequence[Word], duration: float, origin: float = 0.0) -> float:
    return sum(origin - 1 <= word.start <= origin + latest_time(duration) for word in words) / len(words)


def origin_of(words: Sequence[Word], duration: float, timecode: str, frame_rate: float) -> float:
    """The subtitles' time at the recording's start: zero, its timecode, or the whole hour that programmes begin on."""
    origins = []
    if parts := re.fullmatch(r"(\d+):(\d\d):(\d\d)[:;.](\d+)", timecode):
        hours, minutes, seconds, frames = map(int, parts.groups())
        origins.append(3600 * hours + 60 * minutes + seconds + frames / frame_rate)
    first = min(word.start for word in words)
    origins += [first // 3600 * 3600, programme_start(first)]
    as_written = share_inside(words, duration)
    fitting = (at for at in origins if (share := share_inside(words, duration, at)) >= _MOST and share > as_written)
    return next(fitting, 0.0)
