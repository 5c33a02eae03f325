"""Clips of any size and rate, joined into one file with the sound in step."""

from collections.abc import Callable, Iterator
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from hybrid.base.errors import HybridError
from hybrid.exporting.clips import Cut, frame_count, usual_rate
from hybrid.media.audio import stereo_runs
from hybrid.media.container import Media
from hybrid.media.outputs import MARK
from hybrid.media.pictures import pictures_from, read_photo

_SOUND_RATE = 48_000
_LONGEST_SIDE = 4096


def write_reel(cuts: list[Cut], path: Path, advance: Callable[[float], None]) -> None:
    """The picture is as large as the largest source's. Others are fitted inside it."""
    rate = usual_rate(cuts)
    shapes = [next(_pictures(cut, rate, 1)).shape for cut in cuts if cut[1].info.kind != "audio"]
    height, width = (max(side // 2 * 2, 2) for side in max(shapes, key=np.prod, default=(360, 640))[:2])
    counts = [frame_count(clip, rate) for clip, _ in cuts]
    try:
        with av.open(f"file:{path}", "w") as output:
            output.metadata["comment"] = MARK
            video = _video_stream(output, rate, width, height) if path.suffix != ".m4a" else None
            audio: Any = (
                output.add_stream("aac", _SOUND_RATE, layout="stereo")
                if any(file.info.has_sound for _, file in cuts)
                else None
            )
            written, reformatter = 0, VideoReformatter()
            for cut, count in zip(cuts, counts, strict=True):
                # Sound is counted from the reel's start, so that rounding never adds up.
                edges = [round((written + frame) * _SOUND_RATE / rate) for frame in range(count + 1)]
                sound = _sound(cut, edges[-1] - edges[0])
                for number, picture in enumerate(_pictures(cut, rate, count)):
                    if video:
                        frame = _video_frame(_fitted(picture, width, height), reformatter)
                        frame.pts, frame.time_base = written + number, 1 / rate
                        output.mux(video.encode(frame))
                    if audio:
                        samples = sound[:, edges[number] - edges[0] : edges[number + 1] - edges[0]]
                        output.mux(audio.encode(_audio_frame(samples, edges[number])))
                    advance((written + number + 1) / sum(counts))
                written += count
            for stream in filter(None, (video, audio)):
                output.mux(stream.encode())
    except av.FFmpegError as error:
        raise HybridError(f"The video could not be written: {error.strerror}") from error


def _video_stream(output: Any, rate: Fraction, width: int, height: int) -> Any:
    stream = output.add_stream("libx264", rate, options={"crf": "18", "preset": "veryfast"})
    codec = stream.codec_context
    codec.width, codec.height, codec.pix_fmt, codec.thread_type = width, height, "yuv420p", "AUTO"
    codec.colorspace = codec.color_primaries = codec.color_trc = 1  # BT.709
    return stream


def _pictures(cut: Cut, rate: Fraction, count: int) -> Iterator[np.ndarray]:
    """Exactly `count` pictures: for each of the reel's frames, the one that the source shows then."""
    clip, file = cut
    picture, given = read_photo(clip.path, 1920) if file.info.kind == "image" else np.zeros((2, 2, 3), np.uint8), 0
    if file.info.kind == "video":
        # A little way into each frame, so that times which a container has rounded do not pick the one before.
        nudge = 0.2 / max(float(rate), min(float(Fraction(file.info.frame_rate or 0)), 240.0))
        with closing(pictures_from(clip.path, clip.start + nudge, _LONGEST_SIDE)) as source:
            for _, until, picture in source:
                while given < count and clip.start + given / rate + nudge < until:
                    given += 1
                    yield picture
                if given == count:
                    return
    yield from [picture] * (count - given)


def _fitted(picture: np.ndarray, width: int, height: int) -> np.ndarray:
    own_height, own_width = picture.shape[:2]
    if own_width // 2 * 2 != width or own_height // 2 * 2 != height:
        scale = min(width / own_width, height / own_height)
        size = (max(round(own_width * scale), 1), max(round(own_height * scale), 1))
        fitted = cv2.resize(picture, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
        left, top = (width - size[0]) // 2, (height - size[1]) // 2
        picture = cv2.copyMakeBorder(
            fitted, top, height - size[1] - top, left, width - size[0] - left, cv2.BORDER_CONSTANT
        )
    return np.ascontiguousarray(picture[:height, :width])


def _video_frame(picture: np.ndarray, reformatter: VideoReformatter) -> Any:
    frame = av.VideoFrame.from_numpy_buffer(picture, "rgb24")
    return reformatter.reformat(frame, format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG", threads=1)


def _sound(cut: Cut, count: int) -> np.ndarray:
    clip, file = cut
    sound = np.zeros((2, count), np.float32)
    if file.info.has_sound:
        with Media(clip.path) as media:
            for time, run in stereo_runs(media, media.sound_stream(), _SOUND_RATE, clip.start):
                if (at := round((time - clip.start) * _SOUND_RATE)) >= count:
                    break
                part = run[:, max(-at, 0) : count - at]
                sound[:, max(at, 0) : max(at, 0) + part.shape[1]] = part
    return sound


def _audio_frame(samples: np.ndarray, position: int) -> Any:
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), "fltp", "stereo")
    frame.sample_rate, frame.pts, frame.time_base = _SOUND_RATE, position, Fraction(1, _SOUND_RATE)
    return frame
