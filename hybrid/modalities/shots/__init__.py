"""Shots: the stretches that every search returns, and the frames that stand for them."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping
from operator import itemgetter
from pathlib import Path
from typing import Any
lazy from fractions import Fraction

lazy import numpy as np

from hybrid.base.errors import MediaError
from hybrid.base.records import MediaInfo, Problem, Shot
from hybrid.pipeline.modality import Bookmark, Inputs, Modality, NewColumns, Stretch
from hybrid.pipeline.options import Option, Options
from hybrid.pipeline.timeline import FIRST_LOOK, SHOTS
lazy from hybrid.base.cache import fingerprint
lazy from hybrid.media.container import Media
lazy from hybrid.media.frames import frames_at
lazy from hybrid.modalities.shots.detector import Boundary
lazy from hybrid.modalities.shots.first_look import show_some_keyframes
lazy from hybrid.modalities.shots.reference import Reference, read_references, video_name
lazy from hybrid.modalities.shots.scan import NoPictureError, Scan
lazy from hybrid.modalities.shots.timeline import shots_of
lazy from hybrid.modalities.transcripts import read_transcripts
lazy from hybrid.pipeline.findings import Findings
lazy from hybrid.pipeline.work import Work

_COST_OF_A_PIXEL = 2e-9  # seconds; benchmarks/first_look.py measures the costs


def _references(place: str) -> Callable[[str], Any]:
    references = read_references(Path(place))

    def listed(path: str) -> list[Any]:
        """Detected shots would get ids that could clash with the reference's, so unlisted files are refused."""
        if (reference := references.get(video_name(path).casefold())) is None:
            raise MediaError("the shot reference has no shots for it")
        return [fingerprint(reference), *dataclasses.astuple(reference)]

    return listed


class Shots(Modality):
    name, finds = SHOTS, "shots"
    is_skippable, in_first_look = False, True
    options = (
        Option(
            "shots",
            "REFERENCE",
            "Take the shots from an official list, or a folder of lists, and do not detect them.",
            scope="file",
            in_recipe=itemgetter(0),
            for_each_file=_references,
        ),
    )

    def inputs(self, info: MediaInfo, options: Options) -> Inputs:
        if info.kind == "subtitles":
            return Inputs(needs=("subtitles",))
        return Inputs(("sound",) if info.kind == "audio" else ("picture",))

    def cost(self, info: MediaInfo, options: Options, sources: Mapping[str, str]) -> float:
        pixels = info.width * info.height
        if info.kind != "video":
            return _COST_OF_A_PIXEL * 5 * pixels + 2e-4 * info.duration
        frames = min(float(Fraction(info.frame_rate or 25)), 240) * info.duration
        return 0.05 + _COST_OF_A_PIXEL * pixels * frames * (0.02 if FIRST_LOOK in options else 1)

    def analyse(self, work: Work) -> Iterator[Stretch | Bookmark | Problem]:
        if work.info.kind == "image":
            [frame] = frames_at(work.path, work.info, [0.0])
            work.show(lambda: frame)
            yield _part([Shot(None, 0.0, 0.0, 0.0, "start", 0.0, 0.0)], [0.0], 0.0)
            return
        if FIRST_LOOK in work.options and work.info.duration and (kept := show_some_keyframes(work)):
            starts = [Boundary(time, "split", time, time) for time in kept[1:]]
            duration = max(work.info.duration, kept[-1] + 0.04)
            yield _part(shots_of(starts, duration, np.array(kept)), kept, duration)
            return
        listed = work.options["shots"]
        reference = Reference(tuple(map(tuple, listed[1])), listed[2]) if listed else None
        if work.info.kind == "video":
            try:
                yield from (scan := Scan(work, reference)).run()
            except NoPictureError as error:
                if work.clip or not work.info.has_sound:
                    raise
                yield Problem("no picture", str(error))
            else:
                sound_end, problems = (0.0, []) if work.clip else _sound_end(work)
                yield from problems
                duration = max(scan.end, sound_end)
                yield _part(shots_of(scan.boundaries, duration, np.array(scan.kept)), scan.kept, duration)
                return
        duration, problems = _sound_end(work)
        yield from problems
        if work.info.kind == "subtitles":
            duration = max((word.end for one in read_transcripts(work, "subtitles") for word in one.words), default=0.0)
        given = reference.starts if reference and not reference.in_frames else ()
        starts = [
            Boundary(start, "cut" if at else "start", start, start, name) for at, (name, start) in enumerate(given)
        ]
        yield _part(shots_of(starts, duration), [], duration)

    def columns(self, findings: Findings) -> Iterator[NewColumns]:
        if FIRST_LOOK in findings.options:
            yield {"shot.provisional": np.ones(len(findings.timeline.shots), bool)}

    def facts(self, findings: Findings) -> dict[str, Any]:
        facts = {"shots": len(findings.timeline.shots), "duration": findings.timeline.duration}
        return facts | ({"provisional": True} if FIRST_LOOK in findings.options else {})


def _part(shots: list[Shot], kept: list[float], duration: float) -> Stretch:
    return Stretch({"shots": shots, "kept": kept, "duration": duration})


def _sound_end(work: Work) -> tuple[float, list[Problem]]:
    if not work.info.has_sound:
        return 0.0, []
    with Media(work.path, work.alive) as media:
        end = media.last_packet_end(stream := media.sound_stream())
        return end, media.problems(stream, end)
