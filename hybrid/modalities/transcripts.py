"""How transcripts are kept in parts, and what a recording's subtitles and recognised speech come to together."""

import dataclasses
from collections.abc import Iterable, Sequence
from itertools import repeat

lazy import numpy as np

from hybrid.base.records import Transcript, Word
from hybrid.pipeline.modality import Stretch
lazy from hybrid.language.tables import guess_language
lazy from hybrid.pipeline.findings import Findings

_MOST_AT_ONCE = 0.35  # of the other tracks' speech; a choice


def stretch_of(transcripts: Iterable[Transcript], translations: Sequence[int] = ()) -> Stretch:
    """`translations` are the places of the subtitles that proved not to be what is said."""
    facts, times = list[dict[str, object]](), []
    for one in (one for one in transcripts if one.words):
        texts = [word.text for word in one.words]
        language = one.language or guess_language(texts)
        facts.append(
            {"texts": texts, "language": language, "source": one.source, "track": one.track, "spoken": one.spoken}
        )
        if any(word.speaker for word in one.words):
            facts[-1]["speakers"] = [word.speaker for word in one.words]
        times += [word[:2] for word in one.words]
    return Stretch({"transcripts": facts, "translations": list(translations)}, {"times": np.array(times, np.float64)})


def read_transcripts(findings: Findings, part: str) -> list[Transcript]:
    transcripts = []
    for facts, arrays in findings.read(part):
        times = iter(arrays["times"].tolist())
        for one in facts["transcripts"]:
            said = zip(one["texts"], times, one.get("speakers", repeat(None)), strict=False)
            words = [Word(start, end, text, speaker) for text, (start, end), speaker in said]
            transcripts.append(Transcript(words, one["language"], one["source"], None, one["track"], one["spoken"]))
    return transcripts


def merged_transcripts(findings: Findings) -> list[Transcript]:
    """One for each track and language, and one for each translation. The main one comes first."""
    translations = {at for facts, _ in findings.read("speech") for at in facts.get("translations", ())}
    written = [
        dataclasses.replace(one, spoken=False) if at in translations else one
        for at, one in enumerate(read_transcripts(findings, "subtitles"))
    ]
    groups = [[one] for one in written]
    for heard in read_transcripts(findings, "speech"):
        fitting = (group for group in groups if _voice(group[0]) == _voice(heard))
        if (group := next(fitting, None)) is None:
            groups.append(group := [])
        group.append(heard)
    merged = [_joined(group) for group in groups]
    # Subtitles are in the order of their merit already.
    return sorted(merged, key=lambda one: (not one.spoken, one.track or 0, -len(one.words) * findings.info.has_sound))


def _voice(transcript: Transcript) -> tuple[int | None, str, bool]:
    return transcript.track, transcript.language, transcript.spoken


def _joined(group: list[Transcript]) -> Transcript:
    if len(group) == 1:
        return group[0]
    words = sorted((word for one in group for word in one.words), key=lambda word: word.start)
    source = max(dict.fromkeys(one.source for one in group), key=lambda name: _count(group, name))
    return dataclasses.replace(group[0], words=words, source=source)


def _count(group: list[Transcript], source: str) -> int:
    return sum(len(one.words) for one in group if one.source == source)


def main_words(transcripts: Sequence[Transcript]) -> list[Word]:
    """What is said on the main transcript's track, in whatever language, in the order of time."""
    if not transcripts:
        return []
    main = transcripts[0]
    tracks = {main.track, *microphones(transcripts)}
    others = [one for one in transcripts[1:] if one.spoken and one.track in tracks and _is_apart(one, main)]
    words = [word for one in (main, *others) for word in one.words]
    return sorted(words, key=lambda word: word.start) if others else words


def microphones(transcripts: Sequence[Transcript]) -> set[int | None]:
    """The tracks of a conversation with one for each speaker. Unlike a dub or a commentary, they take turns."""
    spoken = [one for one in transcripts if one.spoken and one.language == transcripts[0].language]
    seconds: dict[int | None, set[int]] = {one.track: set() for one in spoken}
    for one in spoken if len(seconds) > 1 else ():
        seconds[one.track] |= {int(word.start + word.end) for word in one.words}
    apart, every = len(set().union(*seconds.values())), sum(map(len, seconds.values()))
    least = min(map(len, seconds.values()), default=0)
    return (
        set(seconds) if least and every - apart < _MOST_AT_ONCE * (every - max(map(len, seconds.values()))) else set()
    )


def _is_apart(one: Transcript, main: Transcript) -> bool:
    """Two sets of subtitles cover the same seconds, but what is recognised is only what the rest lacked."""
    return not {one.source, main.source} <= {"subtitles", "embedded"}
