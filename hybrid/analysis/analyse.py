"""The analysis of one file."""

import dataclasses
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from hybrid.analysis.job import Job
from hybrid.analysis.picture import scan_photo, scan_video
from hybrid.analysis.words import embed_passages, find_words
from hybrid.base.records import MediaInfo, Passages, Record, Transcript
from hybrid.kit import Kit
from hybrid.media.container import Media
from hybrid.media.probe import probe
from hybrid.modalities.shots.detector import Boundary
from hybrid.modalities.shots.timeline import shots_of


def analyse(job: Job, kit: Kit, advance: Callable[[float], None] = lambda share: None) -> Record:
    """Picture and sound are worked on side by side. `advance` is told the share that is done."""
    info = probe(job.path)
    watches = info.kind == "video" and "shots" in job.parts
    shares = {"words": 0.0} | ({"picture": 0.0} if watches else {})
    problems: list[str] = []

    def tell(side: str, share: float) -> None:
        shares[side] = min(max(share, shares[side]), 1.0)
        advance(sum(shares.values()) / len(shares))

    def listen() -> tuple[Transcript | None, Passages | None]:
        transcript = job.transcript
        if "speech" in job.parts:
            transcript = find_words(job, info, kit, lambda share: tell("words", share), problems)
        passages = None
        if transcript and "meaning" in job.parts:
            passages = embed_passages(transcript, kit, lambda share: tell("words", share))
        tell("words", 1.0)
        return transcript if "speech" in job.parts else None, passages

    with ThreadPoolExecutor(1) as aside:
        listening = aside.submit(listen)
        if watches:
            frames = scan_video(job, kit, lambda time: tell("picture", time / (info.duration or 1e9)))
            problems += map(str, frames.problems)
        transcript, passages = listening.result()
    if info.kind == "image":
        record = scan_photo(job, kit, info) if "shots" in job.parts else Record(info)
    elif watches:
        record = frames.record(dataclasses.replace(info, duration=max(frames.end, _sound_end(job, info, problems))))
    elif "shots" in job.parts:
        spoken = max((word.end for word in transcript.words), default=0.0) if transcript else 0.0
        duration = _sound_end(job, info, problems) if info.has_sound else spoken
        given = job.reference.starts if job.reference and not job.reference.in_frames else ()
        boundaries = [
            Boundary(start, "cut" if at else "start", start, start, name) for at, (name, start) in enumerate(given)
        ]
        record = Record(dataclasses.replace(info, duration=duration), shots_of(boundaries, duration))
    else:
        record = Record(info)
    record.transcript, record.passages = transcript, passages
    # Picture and sound report the same cut at slightly different times.
    record.problems = list({problem.split(" at ")[0]: problem for problem in sorted(problems)}.values())
    return record


def _sound_end(job: Job, info: MediaInfo, problems: list[str]) -> float:
    if not info.has_sound:
        return 0.0
    with Media(job.path) as media:
        stream = media.sound_stream(job.settings.audio_track)
        end = media.last_packet_end(stream)
        problems += map(str, media.problems(stream, end))
        return end
