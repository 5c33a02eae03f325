"""A picture stream as groups of packets, each from one keyframe to the next. Reading them decodes nothing."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from hybrid.media.container import Media
from hybrid.media.streams import payload_reader

_MOST_BYTES, _MOST_PACKETS = 2**27, 3000  # past these a group is cut short, and the next one has no keyframe
_LEAST_PACKETS = 3  # where every frame is a keyframe. A picture that shows for fewer frames is a glitch, not a shot.


class Group:
    """`start` is None if it does not begin with a keyframe that has a time. `next` is read when it is first wanted."""

    def __init__(self, packets: list[Any], reader: _Reader) -> None:
        self.packets, self._reader = packets, reader
        self.start = reader.time_of(packets[0]) if packets[0].is_keyframe else None
        self.picture: Any = None  # for whoever decodes its keyframe

    @cached_property
    def next(self) -> Group | None:
        return self._reader.read()

    @cached_property
    def key_size(self) -> int:
        return self._reader.size_of(self.packets[0])

    @cached_property
    def changes(self) -> np.ndarray:
        """The time and size of each packet that holds only a change. One that is damaged has the size 0."""
        rows = [
            (self._reader.time_of(packet), 0 if packet.is_corrupt else self._reader.size_of(packet))
            for packet in self.packets
            if not packet.is_keyframe
        ]
        return np.array(rows, np.float64).reshape(-1, 2)

    def onwards(self) -> Iterator[Group]:
        group: Group | None = self
        del self  # or every group that was passed would stay in memory
        while group:
            yield group
            group = group.next


class _Reader:
    def __init__(self, media: Media, stream: Any) -> None:
        self._packets, self._tick, self._origin = media.packets(stream), float(stream.time_base), media.origin
        self._payloads: Callable[[Any], Iterator[Any]] = payload_reader(stream)
        self._coming = next(self._packets)

    def time_of(self, packet: Any) -> float | None:
        return None if packet.pts is None else max(float(packet.pts * self._tick - self._origin), 0.0)

    def size_of(self, packet: Any) -> int:
        """Without the filler that a constant bit rate adds."""
        return sum(memoryview(payload).nbytes for payload in self._payloads(packet))

    def read(self) -> Group | None:
        packets, size = list[Any](), 0
        while self._coming is not None and size < _MOST_BYTES and len(packets) < _MOST_PACKETS:
            if self._coming.is_keyframe and packets and (len(packets) >= _LEAST_PACKETS or not packets[-1].is_keyframe):
                break
            packets.append(self._coming)
            size, self._coming = size + self._coming.size, next(self._packets)
        return Group(packets, self) if packets else None


def first_group(media: Media, stream: Any) -> Group | None:
    return _Reader(media, stream).read()
