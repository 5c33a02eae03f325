"""From a recording's sound tracks to its words, a stretch at a time."""

import copy
import dataclasses
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from typing import Any, NamedTuple

from hybrid.base.records import Problem, Transcript, Word
from hybrid.language.codes import alike
from hybrid.media.sound import Piece, Sound
from hybrid.media.tracks import SoundTrack
from hybrid.modalities.speech.duplicates import without_repeats
from hybrid.modalities.speech.languages import main_language
from hybrid.modalities.speech.missed import MissedVoices
from hybrid.modalities.speech.own_sound import Unmixer
from hybrid.modalities.speech.recognise import Missed, Said, TrackListener
from hybrid.modalities.speech.recognisers import Recognisers, SpeechOptions
from hybrid.modalities.speech.subtitle_check import SubtitleCheck, subtitled
from hybrid.modalities.speech.subtitled_track import SubtitledTrack
from hybrid.models.loaded import LoadedModels

__all__ = ["Heard", "SpeechOptions", "listen"]

_STRETCH = 12_000  # hundredths of a second
_SAME_INSTANT = 0.4  # seconds by which two hearings of one word differ, at five of Parakeet's frames


class Heard(NamedTuple):
    """The new words of one stretch, as a transcript for each track, language and recogniser.

    `translations` are the indexes of the subtitles that are not what is said; only the first has them. From
    `bookmark`, which is JSON, a later call goes on. The last has none, and tells of the voices that gave no words.
    """

    transcripts: list[Transcript]
    problems: list[Problem]
    translations: list[int]
    bookmark: Any


class _Plan(NamedTuple):
    """What is to be heard of one track."""

    track: SoundTrack
    listener: TrackListener
    subtitled: SubtitledTrack
    pieces: list[Piece]


class _Task(NamedTuple):
    """They sort by time. `plan` is an index."""

    piece: Piece
    plan: int


def listen(
    tracks: list[SoundTrack],
    subtitles: list[Transcript],
    options: SpeechOptions,
    models: LoadedModels,
    advance: Callable[[float], None],
    bookmark: Any = None,
) -> Iterator[Heard]:
    """The words that `subtitles` lack, in at least one `Heard`. `advance` is told the share that is done."""

    def alive() -> None:
        advance(bookmark["share"] if bookmark else 0.0)

    recognisers, tracks = Recognisers(options, models), _chosen(tracks, options.audio_track)
    check = SubtitleCheck(recognisers, alive)
    spoken = list(range(len(subtitles))) if not tracks else None
    # Subtitles belong to the default track. Only recognition can tell whether another says the same.
    if tracks and subtitles and tracks[0].is_default and not bookmark:
        sounds = [track.excerpts() for track in tracks]
        spoken = check.sufficient(sounds[0], subtitles)
        spoken = spoken if spoken and (len(sounds) == 1 or check.others_are_copies(sounds)) else None
    if spoken is not None:
        yield Heard([], _damage(tracks), [at for at in range(len(subtitles)) if at not in spoken], None)
        return
    with ExitStack() as stack:
        own = _own_sounds(tracks, stack, alive)
        plans = [_plan(track, sound, subtitles, recognisers, alive) for track, sound in own]
        has_speech = any(plan.listener.language and plan.pieces for plan in plans)
        spoken = [at for plan in plans for at in plan.subtitled.spoken]
        translations = [at for at in range(len(subtitles)) if at not in spoken and (has_speech or spoken)]
        stretches = _stretches(plans, models, advance, bookmark)
        first = next(stretches)
        yield (
            first if bookmark else first._replace(problems=_damage(tracks) + first.problems, translations=translations)
        )
        yield from stretches


def _chosen(tracks: list[SoundTrack], number: int | None) -> list[SoundTrack]:
    """The default track comes first."""
    tracks = sorted(tracks, key=lambda track: not track.is_default)
    return tracks if number is None else [track for track in tracks if track.number == number] or tracks[:1]


def _subject(track: SoundTrack) -> str:
    return "" if track.is_default else f"sound track {track.number}"


def _damage(tracks: list[SoundTrack]) -> list[Problem]:
    """A file that is cut off is so on every track, which is said once."""
    problems: dict[str, Problem] = {}
    for track in tracks:
        for problem in track.problems:
            problems.setdefault(problem.kind, problem._replace(subject=_subject(track)))
    return list(problems.values())


def _own_sounds(
    tracks: list[SoundTrack], stack: ExitStack, alive: Callable[[], None]
) -> list[tuple[SoundTrack, Sound]]:
    """Each track, less what it shares with the others. Words that several have go to the earliest."""
    if len(tracks) == 1:
        return [(tracks[0], tracks[0].sound())]
    unmixer = Unmixer([track.sound() for track in tracks], alive)
    sounds = [stack.enter_context(closing(sound)) for sound in unmixer.own_sounds()]
    return [(tracks[at], sounds[at]) for at in unmixer.order]


def _plan(
    track: SoundTrack, sound: Sound, subtitles: list[Transcript], recognisers: Recognisers, alive: Callable[[], None]
) -> _Plan:
    voice = recognisers.detector.voice(sound, alive)
    language = recognisers.options.language or main_language(sound, voice, recognisers)
    listener = TrackListener(sound, voice, language, recognisers)
    subtitled_track = SubtitledTrack(listener, subtitles, alive)
    spoken = [dataclasses.replace(subtitles[at], language=said) for at, said in subtitled_track.spoken.items()]
    # Where subtitles translate some of the speech, only hearing all of it tells which.
    if spoken and SubtitleCheck(recognisers, alive).in_their_language(sound, spoken):
        voice = voice * ~subtitled(spoken, sound.length)
    return _Plan(track, listener, subtitled_track, listener.pieces(voice))


def _stretches(
    plans: list[_Plan], models: LoadedModels, advance: Callable[[float], None], bookmark: Any
) -> Iterator[Heard]:
    """All tracks are recognised together, so that words which two of them share can be dropped from one."""
    tasks = sorted(_Task(piece, at) for at, plan in enumerate(plans) for piece in plan.pieces)
    collector = _Collector(plans, bookmark)
    done = sum(task < _Task(Piece(*bookmark["next"][0]), bookmark["next"][1]) for task in tasks) if bookmark else 0
    results = models.map(lambda task: plans[task.plan].listener.hear(task.piece), tasks[done:])
    stretch: list[tuple[_Task, list[Said], list[Missed]]] = []
    for task, (said, missed) in zip(tasks[done:], results, strict=True):
        stretch.append((task, said, missed))
        done += 1
        advance(done / len(tasks))
        if done < len(tasks) and tasks[done].piece.last - stretch[0][0].piece.first > _STRETCH:
            transcripts = collector.transcripts(stretch)
            yield Heard(transcripts, [], [], collector.bookmark(tasks[done], done / len(tasks)))
            stretch = []
    transcripts = collector.transcripts(stretch)
    yield Heard(transcripts, [missed.problem() for missed in collector.missed.values()], [], None)


class _Collector:
    """Makes transcripts of what was heard, and holds the little that one stretch must know of those before it."""

    def __init__(self, plans: list[_Plan], bookmark: Any) -> None:
        self._plans = plans
        state = bookmark or {"recent": [], "missed": []}
        self._recent = [(plan, language, Word(*word)) for plan, language, word in state["recent"]]
        voices = (MissedVoices(**copy.deepcopy(fields)) for fields in state["missed"])
        self.missed = {(one.subject, one.is_speech): one for one in voices}

    def transcripts(self, stretch: list[tuple[_Task, list[Said], list[Missed]]]) -> list[Transcript]:
        found: dict[tuple[int, str, str], list[Word]] = {}
        for task, all_said, all_missed in sorted(stretch, key=lambda result: result[0].plan):
            plan = self._plans[task.plan]
            for said in all_said:
                others = (
                    word for at, language, word in self._recent if at != task.plan and language in alike(said.language)
                )
                if words := without_repeats(plan.subtitled.lacking(said), others, 1, _SAME_INSTANT):
                    found.setdefault((task.plan, said.language, said.source), []).extend(words)
                    self._recent += [(task.plan, said.language, word) for word in words if len(self._plans) > 1]
            for piece, is_speech in all_missed:
                if not plan.subtitled.covers(piece):
                    key = (_subject(plan.track), is_speech)
                    self.missed.setdefault(key, MissedVoices(*key)).add(*piece)
        numbers = [None if plan.track.is_default else plan.track.number for plan in self._plans]
        return [
            Transcript(sorted(words, key=lambda word: word.start), language, source, track=numbers[at])
            for (at, language, source), words in found.items()
        ]

    def bookmark(self, following: _Task, share: float) -> Any:
        self._recent = [entry for entry in self._recent if entry[2].start >= following.piece.start - _SAME_INSTANT]
        return {
            "next": [list(following.piece), following.plan],
            "share": share,
            "recent": [[plan, language, list(word)] for plan, language, word in self._recent],
            "missed": [dataclasses.asdict(one) for one in self.missed.values()],
        }
