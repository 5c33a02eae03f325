"""A picture or clip that serves as a query's example."""

import dataclasses

from hybrid.analysis.job import Job
from hybrid.analysis.picture import scan_photo, scan_video
from hybrid.base.errors import MediaError
from hybrid.base.records import Record
from hybrid.kit import Kit
from hybrid.media.probe import probe


def analyse_example(path: str, start: float | None, end: float | None, embedded: bool, kit: Kit) -> Record:
    info = probe(path)
    job = Job(path, kit.settings, frozenset({"shots", "frames", *(["picture"] if embedded else [])}))
    if info.kind == "image":
        return scan_photo(job, kit, info)
    if info.kind != "video":
        raise MediaError("it has no picture")
    frames = scan_video(job, kit, lambda time: None, None if start is None else (start, end or start))
    return frames.record(dataclasses.replace(info, duration=frames.end))
