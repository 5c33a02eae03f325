"""A file's words: from its subtitles if it has any, else from its sound."""

import dataclasses
from collections.abc import Callable
from contextlib import closing

import numpy as np

from hybrid.analysis.job import Job
from hybrid.base.records import MediaInfo, Passages, Transcript
from hybrid.kit import Kit
from hybrid.language.scripts import join_words
from hybrid.language.tables import guess_language
from hybrid.language.tagger import tagged_lemmas
from hybrid.language.windows import windows
from hybrid.media.audio import mono, stereo_runs
from hybrid.media.container import Media
from hybrid.media.sound import RATE, Sound
from hybrid.media.subtitles import subtitle_transcripts
from hybrid.modalities.speech.recognise import identify_language, recognise

PASSAGE_WORDS = 60


def find_words(
    job: Job, info: MediaInfo, kit: Kit, advance: Callable[[float], None], problems: list[str]
) -> Transcript | None:
    """None where there is sound, but recognition was skipped."""
    settings = job.settings
    tracks = _subtitle_tracks(job, info, lambda: advance(0.0), problems)
    may_listen = info.has_sound and "speech" not in settings.skip
    whole = [track for track in tracks if track.spoken] or ([] if info.has_sound else tracks)
    if whole:
        spoken = settings.language
        if spoken is None and may_listen and len({track.language for track in whole}) > 1:
            with closing(_sound(job, advance, problems)) as sound:
                spoken = identify_language(sound, sound.voice(kit.voice.chances, lambda: advance(0.0)), kit)
        transcript = max(whole, key=lambda track: track.language == spoken)
    elif may_listen:
        with closing(_sound(job, advance, problems)) as sound:
            transcript = recognise(sound, kit, advance)
    elif info.has_sound:
        return None
    else:
        return Transcript([], "", "none")
    texts = [word.text for word in transcript.words]
    language = transcript.language or (guess_language(texts) if texts else "")
    lemmas = tagged_lemmas(texts, language, settings.nlp) if settings.nlp else None
    return dataclasses.replace(transcript, language=language, lemmas=lemmas)


def _subtitle_tracks(job: Job, info: MediaInfo, alive: Callable[[], None], problems: list[str]) -> list[Transcript]:
    if info.kind != "subtitles" and job.settings.subtitles == "ignore":
        return []
    tracks, found = subtitle_transcripts(job.path, job.subtitles, info, job.settings.language, alive)
    problems += [str(problem) for problem in found if problem.is_loss]
    return tracks


def _sound(job: Job, advance: Callable[[float], None], problems: list[str]) -> Sound:
    with Media(job.path) as media:
        stream = media.sound_stream(job.settings.audio_track)

        def samples(time: float, run: np.ndarray) -> tuple[float, np.ndarray]:
            advance(0.0)
            return time, mono(run)

        sound = Sound(samples(*run) for run in stereo_runs(media, stream, RATE))
        problems += map(str, media.problems(stream, sound.length / 100))
        return sound


def embed_passages(transcript: Transcript, kit: Kit, advance: Callable[[float], None]) -> Passages:
    words = transcript.words
    runs = [words[first:last] for first, last in windows(len(words), PASSAGE_WORDS, 0.5)]
    vectors = []
    for vector in kit.map(lambda run: kit.sentences.passage(join_words(word.text for word in run)), runs):
        vectors.append(vector)
        advance(1.0)
    spans = np.array([(run[0].start, max(word.end for word in run)) for run in runs]).reshape(-1, 2)
    return Passages(spans, np.array(vectors, np.float16))
