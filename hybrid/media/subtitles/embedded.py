"""The subtitle tracks inside a recording."""

import contextlib
from collections.abc import Iterator
from typing import Any

import av
from av.stream import Disposition

from hybrid.base.errors import MediaError
from hybrid.base.records import Problem
from hybrid.language.codes import language_code
from hybrid.media.container import Media
from hybrid.media.subtitles.ass import Event, decoded_event, event_cues, script_events
from hybrid.media.subtitles.broadcast import Pair, caption_tracks, pairs_in
from hybrid.media.subtitles.track import Track

_FLAGS = {"forced": Disposition.forced, "commentary": Disposition.comment, "metadata": Disposition.metadata}


def embedded_tracks(media: Media, problems: list[Problem]) -> list[Track]:
    names, streams = {}, []
    for number, stream in enumerate(media.container.streams.subtitles, 1):
        title = stream.metadata.get("title", "")
        names[stream.index] = name = f"subtitle track {number}" + (f" ({title})" if title else "")
        if not stream.codec_context:
            problems.append(Problem("subtitle format", "its format cannot be read", name, is_loss=False))
        elif not stream.codec_context.codec.text_sub:
            problems.append(Problem("picture subtitles", "it holds pictures, which are not read", name, is_loss=False))
        else:
            streams.append(stream)
    events = {stream.index: _header_events(stream) for stream in streams}
    pairs = {stream.index: list[Pair]() for stream in streams if stream.codec_context.name == "cc_dec"}
    for start, end, packet in _timed_packets(media, streams):
        if (index := packet.stream.index) in pairs:
            pairs[index] += pairs_in(start, bytes(packet))
            continue
        try:
            events[index] += [decoded_event(start, end, line.ass) for line in packet.decode()]
        except av.FFmpegError:
            problems.append(Problem("unreadable", "some of its lines cannot be read", names[index]))
    tracks = []
    for stream in streams:
        index, is_default = stream.index, bool(stream.disposition & Disposition.default)
        language = language_code(stream.language or "")
        track = Track(names[index], event_cues(events[index]), language, "embedded", _label(stream), is_default)
        tracks += caption_tracks(pairs[index], track) if index in pairs else [track]
    return tracks


def _timed_packets(media: Media, streams: list[Any]) -> Iterator[tuple[float, float, Any]]:
    # Subtitles may lie far apart, so sound is read with them to show that the pass is alive. MP4 has an index.
    pacing = [] if media.container.format.name.startswith("mov") else [media.sound_stream() or media.picture_stream()]
    # The cues before any damage to the file still count, and the picture's pass reports it.
    with contextlib.suppress(av.FFmpegError):
        for packet in media.demux([*streams, *filter(None, pacing)]) if streams else ():
            if packet.stream.type == "subtitle" and packet.pts is not None:
                start = float(packet.pts * packet.time_base) - media.origin
                yield max(start, 0), start + float((packet.duration or 0) * packet.time_base), packet


def _header_events(stream: Any) -> list[Event]:
    """Matroska keeps a script's comments, and so its karaoke, in the track's header."""
    with contextlib.suppress(MediaError):
        return list(script_events((stream.codec_context.extradata or b"").decode(errors="replace")))
    return []


def _label(stream: Any) -> str:
    flags = [word for word, flag in _FLAGS.items() if stream.disposition & flag]
    return " ".join([stream.metadata.get("title") or stream.metadata.get("name", ""), *flags])
