"""A few keyframes of a film, to make it searchable long before its shots are known."""

import math
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any

from hybrid.media.container import Media
from hybrid.media.frames import Frame, working_picture
from hybrid.media.keyframes import KeyframeDecoder
from hybrid.media.pictures import Viewer
from hybrid.modalities.shots.signals import is_blank
from hybrid.pipeline.work import Work

FIRST_LOOK_SPACING = 7.0  # seconds; a choice between time and recall, which benchmarks/first_look.py measures


def show_some_keyframes(work: Work) -> list[float]:
    """Shows a keyframe every so often, and returns their times. A blank one gives way to the next."""
    kept, due = list[float](), -math.inf
    with Media(work.path, work.alive) as media, closing(KeyframeDecoder(partial(Media, work.path), 1)) as decoder:
        stream = media.picture_stream()
        viewer = Viewer(stream)
        for time, packet in _keyframes(media, stream):
            if time >= due and (key := decoder.submit(packet).result()):
                if is_blank(key.tiny) and (kept or time < FIRST_LOOK_SPACING):
                    due = time + FIRST_LOOK_SPACING / 10
                    continue
                kept.append(time)
                due = time + FIRST_LOOK_SPACING
                work.show(partial(Frame, time, working_picture(viewer, key.frame), key.tiny))
                work.advance(time / (work.info.duration or 1e9))
    return kept


def _keyframes(media: Media, stream: Any) -> Iterator[tuple[float, Any]]:
    tick = float(stream.time_base)
    for packet in media.packets(stream, only_keyframes=True):
        if packet is not None and packet.is_keyframe:
            stamp = (packet.dts or 0) if packet.pts is None else packet.pts
            yield max(stamp * tick - media.origin, 0.0), packet
