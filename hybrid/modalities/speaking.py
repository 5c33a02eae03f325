"""Who says each word: as someone named them, as the file says, by the microphone, or by the voice."""

import dataclasses
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

lazy import numpy as np

from hybrid.base.records import Array, Transcript, Word
from hybrid.modalities.transcripts import microphones
lazy from hybrid.pipeline.findings import Findings
lazy from hybrid.store.names import Naming


def with_speakers(findings: Findings, transcripts: list[Transcript]) -> list[Transcript]:
    by_track, namings = _microphone_names(findings, transcripts), findings.names("speakers")
    if not (by_track or namings or findings.has("speakers")):
        return transcripts
    voices = [voice_of_each(findings, one) for one in transcripts]
    # A voice that the file names in some places has that name in the others too.
    named = Counter(
        (voice, word.speaker)
        for one, own in zip(transcripts, voices, strict=True)
        for word, voice in zip(one.words, own, strict=True)
        if voice >= 0
    )
    usual = {voice: speaker for (voice, speaker), _ in reversed(named.most_common())}

    def label(word: Word, voice: int, track: int | None) -> str | None:
        return (
            word.speaker or by_track.get(track) or usual.get(voice) or (f"Speaker {voice + 1}" if voice >= 0 else None)
        )

    labelled = [
        _spoken_by(one, [label(word, voice, one.track) for word, voice in zip(one.words, own, strict=True)])
        for one, own in zip(transcripts, voices, strict=True)
    ]
    names = _given_names(labelled, namings)
    return (
        [_spoken_by(one, [names.get(word.speaker, word.speaker) for word in one.words]) for one in labelled]
        if names
        else labelled
    )


def _spoken_by(transcript: Transcript, speakers: Sequence[str | None]) -> Transcript:
    words = [Word(*word[:3], speaker) for word, speaker in zip(transcript.words, speakers, strict=True)]
    return dataclasses.replace(transcript, words=words)


def _microphone_names(findings: Findings, transcripts: list[Transcript]) -> dict[int | None, str]:
    if not (tracks := microphones(transcripts)):
        return {}
    titles = {
        int(number): title for facts, _ in findings.read("speech") for number, title in facts.get("titles", {}).items()
    }
    default = min({*range(1, len(tracks) + 1)} - tracks)
    distinct = len({titles.get(track or 0) for track in tracks} - {None}) == len(tracks)
    return {track: titles[track or 0] if distinct else f"Track {track or default}" for track in tracks}


def voice_of_each(findings: Findings, transcript: Transcript) -> list[int]:
    """For each word, its voice's number in the speakers' part, or -1."""
    for _, arrays in findings.read("speakers"):
        if len(phrases := arrays["phrases"][arrays["phrases"][:, 0] == (transcript.track or 0)]):
            phrases = phrases[phrases[:, 1].argsort(kind="stable")]
            at = phrases[:, 1].searchsorted(_middles(transcript.words), "right") - 1
            voices: list[int] = phrases[at.clip(0), 3].astype(int).tolist()
            return voices
    return [-1] * len(transcript.words)


def _middles(words: Sequence[Word]) -> Array:
    return np.array([(word.start + word.end) / 2 for word in words])


def speakers_under(transcripts: Sequence[Transcript], namings: Sequence[Naming]) -> Iterator[Counter[str | None]]:
    """For each naming, how many of its words each speaker has."""
    timed = [(one, _middles(one.words)) for one in transcripts] if namings else []
    for naming in namings:
        yield Counter(
            one.words[at].speaker
            for one, middles in timed
            if str(one.track or "") == naming.where
            for at in np.flatnonzero((naming.start <= middles) & (middles <= naming.end)).tolist()
        )


def _given_names(transcripts: Sequence[Transcript], namings: Sequence[Naming]) -> dict[str | None, str]:
    """A name goes to whoever says most of the words that it was tied to, so it outlives new labels."""
    votes: Counter[tuple[str | None, str]] = Counter()
    for naming, counts in zip(namings, speakers_under(transcripts, namings), strict=True):
        votes.update({(speaker, naming.name): count for speaker, count in counts.most_common(1) if speaker})
    return {speaker: name for (speaker, name), _ in reversed(votes.most_common())}


def namings_for(file: int, transcripts: Sequence[Transcript], speaker: str, name: str) -> list[Naming]:
    """One for each of a speaker's turns."""
    turns = (
        (one.track, list(words))
        for one in transcripts
        for said_by, words in groupby(one.words, lambda word: word.speaker)
        if said_by == speaker
    )
    return [Naming(file, words[0].start, words[-1].end, str(track or ""), name) for track, words in turns]
