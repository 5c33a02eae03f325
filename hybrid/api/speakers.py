"""`Library.speakers`: who speaks in each recording, naming them, and finding the same voice elsewhere."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from hybrid.base.errors import UsageError, suggestion
from hybrid.language.names import checked_name
from hybrid.modalities.speaking import namings_for, speakers_under, voice_of_each
from hybrid.modalities.words import final_transcripts
from hybrid.pipeline.findings import Findings
from hybrid.pipeline.holdings import Holdings
from hybrid.store.files import revise, revisions
from hybrid.store.names import change_names
from hybrid.store.recordings import read_recordings

_SAME_VOICE = 0.65  # a cosine, set by hand; benchmarks/speakers.py measures the outcome


class Speaker(NamedTuple):
    """Someone in one recording, by label or name. `time` is when they first speak."""

    file: int
    speaker: str
    words: int
    time: float
    likeness: float = 1.0


class Speakers:
    def __init__(self, holdings: Holdings) -> None:
        self._holdings = holdings

    def _findings(self, file: int) -> Findings:
        recording = read_recordings(self._holdings.database, file).get(file)
        if not recording or not recording.is_listed:
            raise UsageError(f"There is no file {file} in this library.")
        return self._holdings.findings(recording)

    def of(self, file: int) -> list[Speaker]:
        """In the order in which they first speak."""
        spoken = [word for one in final_transcripts(self._findings(file)) if one.spoken for word in one.words]
        counts = Counter(word.speaker for word in spoken)
        firsts = {word.speaker: word.start for word in sorted(spoken, key=lambda word: -word.start)}
        return sorted(
            (Speaker(file, name, counts[name], firsts[name]) for name in counts if name), key=lambda one: one.time
        )

    def name(self, file: int, speaker: str, name: str) -> None:
        """Give a speaker of one recording a name. "" takes back one that was given."""
        findings, database = self._findings(file), self._holdings.database
        transcripts, earlier = final_transcripts(findings), findings.names("speakers")
        if not (new := namings_for(file, transcripts, speaker, name.strip() and checked_name(name))):
            known = [one.speaker for one in self.of(file)]
            hint = suggestion(speaker, known) if known else " `hybrid index --with speakers` tells its voices apart."
            raise UsageError(f"Nobody in that recording is called {speaker}.{hint}")
        old = [
            one
            for one, under in zip(earlier, speakers_under(transcripts, earlier), strict=True)
            if 2 * under[speaker] > under.total()
        ]
        with database.transaction():
            change_names(database, "speakers", old, new if name.strip() else ())
            revise(database, file)

    def same_voice(self, file: int, speaker: str) -> list[Speaker]:
        """The likeliest first, one for each other recording, leaving out those who have this name already."""
        findings = self._findings(file)
        voices = [voice for voice, name in _speaker_of_each_voice(findings).items() if name == speaker]
        if not voices:
            return []
        own, found = _vectors(findings)[voices], []
        for other in revisions(self._holdings.database).keys() - {file}:
            if len(vectors := _vectors(theirs := self._findings(other))):
                likeness = (vectors @ own.T).max(1)
                if likeness.max() >= _SAME_VOICE:
                    name = _speaker_of_each_voice(theirs).get(int(likeness.argmax()))
                    is_named_alike = name == speaker and not speaker.startswith("Speaker ")
                    proposed = [one for one in self.of(other) if one.speaker == name and not is_named_alike]
                    found += [one._replace(likeness=round(float(likeness.max()), 3)) for one in proposed]
        return sorted(found, key=lambda one: -one.likeness)


def _vectors(findings: Findings) -> np.ndarray:
    return next((arrays["vectors"].astype(np.float32) for _, arrays in findings.read("speakers")), np.empty((0, 0)))


def _speaker_of_each_voice(findings: Findings) -> dict[int, str | None]:
    counts = Counter(
        (voice, word.speaker)
        for one in final_transcripts(findings)
        for word, voice in zip(one.words, voice_of_each(findings, one), strict=True)
        if voice >= 0
    )
    return {voice: speaker for (voice, speaker), _ in reversed(counts.most_common())}
