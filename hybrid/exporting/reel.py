"""Clips of any size and rate, joined into one file with the sound in step."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import av
import numpy as np
from av.stream import Disposition
from av.video.frame import PictureType
from av.video.reformatter import ColorRange, VideoReformatter

from hybrid.base.errors import HybridError
from hybrid.base.records import Word
from hybrid.exporting.clips import Cut, CutFailed, main_rate
from hybrid.exporting.reading import SOUND_RATE, Reader
from hybrid.formats.textfiles import printable
from hybrid.media.outputs import MARK
from hybrid.media.pictures import assumed_matrix, is_high_definition

# Colour matrices, as H.273 numbers them. Untagged standard definition is BT.601.
_BT709, _BT601, _ALL_BT601 = 1, 6, (2, 5, 6)
_SIDE_TO_SEND, _QUALITY_TO_SEND = 854, 27  # a choice, for a small file
_MILLISECOND = Fraction(1, 1000)
_BLACK = (16, 128, 128)


class _Shape(NamedTuple):
    width: int
    height: int
    matrix: int
    quality: int = 18  # x264's constant rate factor


def _shape(cut: Cut) -> _Shape | None:
    """What a reel of this cut alone would be. Standard definition keeps BT.601, which spares it a conversion."""
    if (frame := Reader(cut).sample()) is None:
        return None
    small = not is_high_definition(frame.width, frame.height)
    matrix = _BT601 if small and frame.colorspace in _ALL_BT601 else _BT709
    return _Shape(max(frame.width // 2 * 2, 2), max(frame.height // 2 * 2, 2), matrix)


def write_reel(
    cuts: list[Cut],
    path: Path,
    advance: Callable[[float], None],
    skip: Callable[[CutFailed], None],
    *,
    to_send: bool = False,
) -> None:
    """The picture is as large as the largest source's, and others are fitted inside it. One `to_send` is small.

    `skip` is told of each cut that fails, except that the failure of the last one left is raised.
    """
    shapes: dict[int, _Shape | None] = {}

    def sift(trial: Callable[[Cut], None], doubted: list[Cut]) -> None:
        for cut in doubted:
            try:
                trial(cut)
            except CutFailed as failure:
                drop(failure)

    def drop(failure: CutFailed) -> None:
        if len(cuts) == 1:
            raise failure
        cuts.remove(failure.cut)
        skip(failure)

    cuts = list(cuts)
    sift(lambda cut: shapes.update({cut.number: _shape(cut)}), list(cuts))
    while True:
        found = filter(None, (shapes[cut.number] for cut in cuts))
        shape = max(found, key=lambda shape: shape.width * shape.height, default=_Shape(640, 360, _BT709))
        if to_send:
            scale = min(_SIDE_TO_SEND / max(shape.width, shape.height), 1)
            width, height = (max(round(side * scale / 2) * 2, 2) for side in shape[:2])
            shape = _Shape(width, height, shape.matrix, _QUALITY_TO_SEND)
        try:
            return _encode(cuts, shape, path, advance)
        except CutFailed as failure:
            # What was encoded cannot be taken back. The rest is tried first, so that starting again happens once.
            drop(failure)
            sift(_read_through, [cut for cut in cuts if cut.number > failure.cut.number])


def _read_through(cut: Cut) -> None:
    reader = Reader(cut)
    deque(reader.pictures(main_rate([cut])), 0)
    deque(reader.sound(round((cut.end - cut.start) * SOUND_RATE)), 0)
    reader.check_reached_end()


def _encode(cuts: list[Cut], shape: _Shape, path: Path, advance: Callable[[float], None]) -> None:
    rate = main_rate(cuts)
    total = sum(cut.frame_count(rate) for cut in cuts)
    try:
        output: Any
        with av.open(f"file:{path}", "w") as output:
            output.metadata["comment"] = MARK
            video = _Picture(output, rate, shape) if path.suffix != ".m4a" else None
            audio = _Sound(output) if any(cut.has_sound for cut in cuts) else None
            captions = _Captions(output, path) if any(cut.captions for cut in cuts) else None
            written, samples_a_frame = 0, float(SOUND_RATE / rate)
            for cut in cuts:
                reader = Reader(cut)
                if captions:
                    captions.write(cut.captions, float(written / rate))
                # Sound is counted from the reel's start, so that rounding never adds up.
                samples = round((written + cut.frame_count(rate)) * samples_a_frame) - round(written * samples_a_frame)
                with closing(reader.pictures(rate)) as pictures, closing(reader.sound(samples)) as sound:
                    for source, repeats in pictures:
                        frame = video and video.fitted(source)
                        for _ in range(repeats):
                            if video:
                                video.write(frame, written)
                            written += 1
                            while audio and audio.written < round(written * samples_a_frame):
                                audio.write(next(sound))
                            advance(written / total)
                reader.check_reached_end()
            for stream in (*output.streams.video, *output.streams.audio):
                output.mux(stream.encode())
    except av.FFmpegError as error:
        raise HybridError(f"The video could not be written: {error.strerror}") from error


class _Picture:
    def __init__(self, output: Any, rate: Fraction, shape: _Shape) -> None:
        self._output, self._tick, self._shape, self._scaler = output, 1 / rate, shape, VideoReformatter()
        self._stream = output.add_stream("libx264", rate, options={"crf": str(shape.quality), "preset": "veryfast"})
        codec = self._stream.codec_context
        codec.width, codec.height, codec.colorspace, _ = shape
        codec.pix_fmt, codec.thread_type, codec.color_range = "yuv420p", "AUTO", ColorRange.MPEG
        codec.color_primaries = codec.color_trc = _BT709

    def write(self, frame: Any, number: int) -> None:
        frame.pts, frame.time_base, frame.pict_type = number, self._tick, PictureType.NONE
        self._output.mux(self._stream.encode(frame))

    def fitted(self, frame: Any) -> Any:
        """The frame in the reel's size and colour, between black bars where its shape differs."""
        width, height, matrix, _ = self._shape
        if frame is None:
            return self._on_black(None)
        scale = min(width / frame.width, height / frame.height)
        size = (max(round(frame.width * scale / 2) * 2, 2), max(round(frame.height * scale / 2) * 2, 2))
        if (frame.width // 2 * 2, frame.height // 2 * 2) == (width, height) != (frame.width, frame.height):
            size = (width, height)  # an odd row or column is dropped, since scaling by so little only blurs
            frame.crop_right, frame.crop_bottom = frame.width - width, frame.height - height
            frame.apply_cropping(unaligned=True)
        own = _BT709 if assumed_matrix(frame) else _BT601 if frame.colorspace in _ALL_BT601 else frame.colorspace
        state = (frame.width, frame.height, frame.format.name, own, frame.color_range == ColorRange.JPEG)
        if state != (*size, "yuv420p", matrix, False):
            frame = self._scaler.reformat(
                frame,
                *size,
                "yuv420p",
                src_colorspace=assumed_matrix(frame),
                dst_colorspace="ITU709" if matrix == _BT709 else "ITU601",
                dst_color_range="MPEG",
                interpolation="BICUBIC",
                threads=1,
            )
        return frame if size == (width, height) else self._on_black(frame)

    def _on_black(self, frame: Any) -> Any:
        whole = av.VideoFrame(self._shape.width, self._shape.height, "yuv420p")
        for plane, black in zip(whole.planes, _BLACK, strict=True):
            _rows(plane)[:] = black
        if frame is not None:
            left, top = (whole.width - frame.width) // 4, (whole.height - frame.height) // 4
            for plane, own, step in zip(whole.planes, frame.planes, (2, 1, 1), strict=True):
                _rows(plane)[top * step :, left * step :][: own.height, : own.width] = _rows(own)
        return whole


def _rows(plane: Any) -> np.ndarray:
    return np.frombuffer(plane, np.uint8).reshape(plane.height, plane.line_size)[:, : plane.width]


class _Sound:
    def __init__(self, output: Any) -> None:
        self._output, self.written = output, 0
        self._stream = output.add_stream("aac", SOUND_RATE, layout="stereo")

    def write(self, samples: np.ndarray) -> None:
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), "fltp", "stereo")
        frame.sample_rate, frame.pts, frame.time_base = SOUND_RATE, self.written, Fraction(1, SOUND_RATE)
        self._output.mux(self._stream.encode(frame))
        self.written += samples.shape[1]


class _Captions:
    """A subtitle track that players show, and can switch off."""

    def __init__(self, output: Any, path: Path) -> None:
        self._output, self._is_matroska = output, path.suffix.lower() == ".mkv"
        self._stream = output.add_mux_stream("subrip" if self._is_matroska else "mov_text", time_base=_MILLISECOND)
        self._stream.disposition = Disposition.default.value

    def write(self, cues: Sequence[Word], offset: float) -> None:
        for cue in cues:
            text = printable(cue.text).encode()
            packet = av.Packet(text if self._is_matroska else len(text).to_bytes(2) + text)
            packet.stream, packet.time_base = self._stream, _MILLISECOND
            packet.pts = packet.dts = round(1000 * (offset + cue.start))
            packet.duration = max(round(1000 * (offset + cue.end)) - packet.pts, 1)
            self._output.mux(packet)
