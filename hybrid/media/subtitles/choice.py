"""Which of a recording's subtitles are worth keeping, and in what order."""

import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from hybrid.base.errors import MediaError
from hybrid.base.records import MediaInfo, Problem, Transcript, Word
from hybrid.base.times import clock
from hybrid.language.codes import language_code
from hybrid.language.scripts import UNSPACED, folded
from hybrid.language.tables import guess_language
from hybrid.media.discover import suffix
from hybrid.media.labels import is_partial, words_in
from hybrid.media.subtitles.checks import latest_time, origin_of, other_than_language, share_inside
from hybrid.media.subtitles.cues import words_of_cues
from hybrid.media.subtitles.files import read_file
from hybrid.media.subtitles.track import Track
lazy from hybrid.media.container import Media
lazy from hybrid.media.subtitles.broadcast import captions_in_picture
lazy from hybrid.media.subtitles.embedded import embedded_tracks

# By judgement: a track with under this share of another's words has only signs or foreign lines.
_SPARSE = 0.1
# By judgement: conversions between formats change fewer words than this, and edits to the text more.
_CHANGED = 0.01


class _Candidate(NamedTuple):
    track: Track
    words: list[Word]
    language: str


def subtitle_transcripts(
    path: str, sidecars: Sequence[str], info: MediaInfo, language: str | None, alive: Callable[[], None]
) -> tuple[list[Transcript], list[Problem]]:
    """Every usable set of subtitles beside or inside a recording, the likeliest main one first.

    `language` is for those that state none. A subtitle file that stands alone and has no text raises MediaError.
    """
    problems: list[Problem] = []
    if info.kind == "image":
        return [], []
    if info.kind == "subtitles":
        read = [(track, words) for track in read_file(path) if (words := _words(track, problems))]
        if not read and not problems:
            raise MediaError("no subtitles with text were found in it")
        return _chosen([_Candidate(*one, _language(*one, language)) for one in read], None), problems
    tracks = _sidecar_tracks(path, sidecars, problems, alive)
    with Media(path, alive) as media:
        sound = media.sound_stream()
        spoken = language or (language_code(sound.language or "") if sound else None)
        tracks += embedded_tracks(media, problems)
    if info.kind == "video":
        with Media(path, alive) as media:
            tracks += captions_in_picture(media)
    real_end = cache(lambda: _real_end(path, alive))
    candidates = []
    for track in tracks:
        alive()
        try:
            words = _words(track, problems)
        except MediaError as error:
            problems.append(Problem("unreadable", str(error), track.name))
            continue
        if words and (words := _placed(words, track.name, info, real_end, problems)):
            candidates.append(_Candidate(track, words, _language(track, words, language)))
    return _chosen(candidates, spoken), list(dict.fromkeys(problems))


def _sidecar_tracks(
    path: str, sidecars: Sequence[str], problems: list[Problem], alive: Callable[[], None]
) -> list[Track]:
    tracks = []
    for sidecar in sidecars:
        alive()
        # Any program may leave JSON beside a recording.
        is_json, name = suffix(sidecar) == ".json", os.path.basename(sidecar)
        try:
            tracks += (own := read_file(sidecar, path))
        except MediaError as error:
            problems.append(Problem("unreadable", str(error), name, is_loss=not is_json))
            continue
        if not own and is_json:
            problems.append(Problem("not language", "not used: it is not a transcript", name, is_loss=False))
        elif not own:
            # A header alone is what programs write when nothing was said.
            has_content = os.path.getsize(sidecar) > 64
            problems.append(Problem("unreadable", "no subtitles were found in it", name, is_loss=has_content))
    return tracks


def _words(track: Track, problems: list[Problem]) -> list[Word]:
    if kind := other_than_language(track):
        problems.append(Problem("not language", f"not used: it holds {kind}", track.name, is_loss=False))
        return []
    return words_of_cues(track.cues)


def _real_end(path: str, alive: Callable[[], None]) -> float:
    with Media(path, alive) as media:
        return media.last_packet_end(media.sound_stream() or media.picture_stream())


def _placed(
    words: list[Word], name: str, info: MediaInfo, real_end: Callable[[], float], problems: list[Problem]
) -> list[Word]:
    """The words that lie inside the recording, on its clock."""
    if words[0].start <= info.duration and share_inside(words, info.duration) == 1:
        return words
    duration = max(info.duration, real_end())  # a header's length may be a guess
    origin = origin_of(words, duration, info.timecode, float(Fraction(info.frame_rate or 25)))
    inside = [
        word._replace(start=round(max(word.start - origin, 0), 3), end=round(max(word.end - origin, 0), 3))
        for word in words
        if -1 <= word.start - origin <= latest_time(duration)
    ]
    if len(inside) < len(words) / 2 or inside[0].start > duration:
        span = f"{clock(words[0].start)} to {clock(words[-1].end)}"
        message = f"not used: it runs from {span}, and the recording ends at {clock(duration)}"
        problems.append(Problem("outside", message, name, is_loss=False))
        return []
    if left_out := len(words) - len(inside):
        message = f"{left_out} of its {len(words)} words lie outside the recording, and are not used"
        problems.append(Problem("outside", message, name, is_loss=False))
    return inside


def _language(track: Track, words: list[Word], given: str | None) -> str:
    """Translators often leave the original's language tag in place, so the text is checked too."""
    if given and not track.language:
        return given
    return guess_language((word.text for word in words), track.language)


def _chosen(candidates: list[_Candidate], spoken: str | None) -> list[Transcript]:
    letters = [sum(len(word.text) for word in candidate.words) for candidate in candidates]
    whole = [
        not is_partial(candidate.track.label) and size >= _SPARSE * max(letters)
        for candidate, size in zip(candidates, letters, strict=True)
    ]

    def rank(at: int) -> tuple[int, ...]:
        track, _, language = candidates[at]
        is_main, is_beside = "commentary" not in words_in(track.label), track.source == "subtitles"
        return whole[at], is_main, language == spoken, is_beside, track.is_default, language == "en", letters[at]

    def rank_among_copies(at: int) -> tuple[int, ...]:
        return whole[at], candidates[at].track.source == "subtitles", *rank(at)

    kept: dict[int, Counter[str]] = {}
    for at in sorted(range(len(candidates)), key=rank_among_copies, reverse=True):
        text = folded(" ".join(word.text for word in candidates[at].words))
        tokens = Counter(re.findall(rf"[{UNSPACED}]|[^\W{UNSPACED}]+", text))
        if all((tokens ^ other).total() > _CHANGED * tokens.total() for other in kept.values()):
            kept[at] = tokens
    return [
        Transcript(candidates[at].words, candidates[at].language, candidates[at].track.source, spoken=whole[at])
        for at in sorted(kept, key=rank, reverse=True)
    ]
