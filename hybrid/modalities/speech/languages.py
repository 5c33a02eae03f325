"""Which language a recording is mostly in, and which each phrase is in."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from hybrid.language.codes import alike
from hybrid.media.sound import Sound
from hybrid.modalities.speech.pieces import pieces_of
from hybrid.modalities.speech.recognisers import Recognisers
from hybrid.modalities.speech.voice import voiced_seconds
from hybrid.modalities.speech.whisper import Verdict, Whisper

# The thresholds in this file were chosen from Whisper base's verdicts on read speech, prompts and film music.
_MOST_PROBES, _MOST_QUICK_PROBES = 8, 3
# Whisper's training data for these was noisy, and it names them for music and noise.
_HEARD_IN_MUSIC = ("nn", "jv", "cy", "haw", "la", "km", "mi", "sn")


def clear_language(verdict: Verdict) -> str | None:
    """None for music and noise, and for speech that might be in either of two languages."""
    if verdict.language in _HEARD_IN_MUSIC:
        is_clear = verdict.languages[verdict.language] > 0.97
    else:
        is_clear = verdict.chance(verdict.language) > 0.7
    return verdict.language if is_clear and verdict.speech > 0.5 else None


def other_language(verdict: Verdict, expected: str | None) -> str | None:
    """The language of a phrase that is plainly not in the expected one."""
    return clear_language(verdict) if verdict.chance(expected or "en") < 0.1 else None


def phrase_languages(verdicts: list[Verdict], expected: str | None) -> list[str | None]:
    """A phrase that is not clear by itself gets the likeliest of its neighbours' languages."""
    clear = [other_language(verdict, expected) for verdict in verdicts]
    # One name for languages that sound the same, so that a speaker does not seem to switch between them.
    candidates = [expected, *{alike(language): language for language in clear if language}.values()]
    return [max(candidates, key=lambda language: verdict.chance(language or "en")) for verdict in verdicts]


def main_language(sound: Sound, voice: np.ndarray, recognisers: Recognisers) -> str | None:
    """The language of the stretches that sound most like speech; music would give a random answer."""
    pieces = pieces_of(sound, voice, 5, Whisper.QUICK_SECONDS, 3)
    spoken = [voiced_seconds(piece.of(voice)) for piece in pieces]
    # Among pieces with enough speech, the golden ratio spreads the probes evenly, starting in the middle.
    order = sorted(range(len(pieces)), key=lambda n: (-min(spoken[n], 4), (n - len(pieces) // 2) * 0.618034 % 1))
    votes: dict[str, float] = defaultdict(float)
    probes = [sound.samples(pieces[n]) for n in [n for n in order[:_MOST_PROBES] if spoken[n] > 0.4] or order[:1]]
    for verdict in _verdicts(probes, recognisers):
        if language := clear_language(verdict):
            votes[language] += verdict.speech * verdict.chance(language) ** 2
            # One clear probe settles a short file. A long one may open in another language.
            if votes[language] > (0.6 if len(pieces) < 100 else 1.5):
                break
    return max(votes, key=votes.__getitem__, default=None)


def _verdicts(probes: list[np.ndarray], recognisers: Recognisers) -> Iterator[Verdict]:
    """One for each probe. Those that are settled quickly come first, as they may spare a full hearing of the rest."""
    doubtful = []
    for samples in probes[:_MOST_QUICK_PROBES]:
        verdict = recognisers.whisper.identify_quickly(samples)
        if verdict.speech > 0.6 and verdict.chance(verdict.language) > 0.9:
            yield verdict
        else:
            doubtful.append(samples)
    yield from (recognisers.whisper.identify(samples) for samples in doubtful + probes[_MOST_QUICK_PROBES:])
