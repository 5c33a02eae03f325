"""A file's words: from its subtitles if it has any, else from its sound."""

import dataclasses
from collections.abc import Callable

import numpy as np

from hybrid.analysis.job import Job
from hybrid.base.records import MediaInfo, Passages, Transcript
from hybrid.kit import Kit
from hybrid.language.scripts import join_words
from hybrid.language.tables import guess_language
from hybrid.language.tagger import tagged_lemmas
from hybrid.language.windows import windows
from hybrid.media.subtitles import subtitle_transcripts
from hybrid.media.tracks import sound_tracks
from hybrid.modalities.speech.listening import SpeechOptions, listen

PASSAGE_WORDS = 60


def find_words(
    job: Job, info: MediaInfo, kit: Kit, advance: Callable[[float], None], problems: list[str]
) -> Transcript | None:
    """None where there is sound, but recognition was skipped."""
    settings = job.settings
    tracks = _subtitle_tracks(job, info, lambda: advance(0.0), problems)
    may_listen = info.has_sound and "speech" not in settings.skip
    whole = [track for track in tracks if track.spoken] or ([] if info.has_sound else tracks)
    if may_listen:
        transcript = _fullest(job, tracks, kit, advance, problems)
    elif whole:
        transcript = whole[0]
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


def _fullest(
    job: Job, subtitles: list[Transcript], kit: Kit, advance: Callable[[float], None], problems: list[str]
) -> Transcript:
    """All that is said, under the language and source of its largest part."""
    settings, tracks = job.settings, sound_tracks(job.path, lambda: advance(0.0))
    names = kit.names["parakeet"], kit.names["whisper"]
    options = SpeechOptions(settings.asr or "auto", settings.language, settings.audio_track, *names)
    try:
        heard = list(listen(tracks, subtitles, options, kit, advance))
    finally:
        for track in tracks:
            track.close()
    problems += [str(problem) for one in heard for problem in one.problems if problem.is_loss]
    parts = [one for at, one in enumerate(subtitles) if at not in heard[0].translations][:1]
    parts += [transcript for one in heard for transcript in one.transcripts]
    nothing = Transcript([], "", "whisper" if settings.asr == "whisper" else "parakeet")
    words = sorted((word for part in parts for word in part.words), key=lambda word: word.start)
    return dataclasses.replace(max(parts, key=lambda part: len(part.words), default=nothing), words=words, track=None)


def embed_passages(transcript: Transcript, kit: Kit, advance: Callable[[float], None]) -> Passages:
    words = transcript.words
    runs = [words[first:last] for first, last in windows(len(words), PASSAGE_WORDS, 0.5)]
    vectors = []
    for vector in kit.map(lambda run: kit.sentences.passage(join_words(word.text for word in run)), runs):
        vectors.append(vector)
        advance(1.0)
    spans = np.array([(run[0].start, max(word.end for word in run)) for run in runs]).reshape(-1, 2)
    return Passages(spans, np.array(vectors, np.float16))
