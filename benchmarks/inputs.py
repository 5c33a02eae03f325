"""Long recordings for timing, made from the public footage and speech."""

import itertools
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

import av
import cv2
import numpy as np

from benchmarks.bench import Bench

RATE, SOUND_RATE = 25, 16_000
EDITED = (
    "wanna_work_together.mp4",
    "big_buck_bunny.mp4",
    "sintel_trailer.mp4",
    "elephants_dream_opening.mp4",
    "tears_of_steel_battle.webm",
    "w3c_keyboard.mp4",
    "popcorn_trailer.webm",
)


def sound_of(path: Path) -> np.ndarray:
    with av.open(str(path)) as container:
        resampler = av.AudioResampler("fltp", "mono", SOUND_RATE)
        frames = container.decode(audio=0) if container.streams.audio else ()
        return np.concatenate([[], *(part.to_ndarray()[0] for frame in frames for part in resampler.resample(frame))])


def pictures_of(path: Path, size: tuple[int, int], rate: int = RATE) -> Iterator[np.ndarray]:
    with av.open(str(path)) as container:
        shown = 0
        for frame in container.decode(video=0):
            while shown <= frame.time * rate:
                shown += 1
                yield cv2.resize(frame.to_ndarray(format="rgb24"), size, interpolation=cv2.INTER_CUBIC)


def write(
    path: Path, parts: Iterable[tuple[Iterable[np.ndarray], np.ndarray]], size: tuple[int, int] | None, rate: int = RATE
) -> Path:
    """Each part is pictures with their sound. With no size, only sound is written."""
    path.parent.mkdir(exist_ok=True)
    with av.open(str(draft := path.with_name(f"draft{path.suffix}")), "w") as output:
        if size:
            video = output.add_stream("libx264", rate, options={"crf": "23", "preset": "veryfast"})
            video.codec_context.width, video.codec_context.height = size
        audio, written = output.add_stream("aac" if size else "flac", SOUND_RATE, layout="mono"), 0
        for pictures, sound in parts:
            count = 0
            for count, picture in enumerate(pictures, 1):  # noqa: B007
                output.mux(video.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
            length = count * SOUND_RATE // rate or len(sound)
            frame = av.AudioFrame.from_ndarray(np.pad(sound, (0, length))[None, :length].astype("f"), "fltp", "mono")
            frame.sample_rate, frame.pts, written = SOUND_RATE, written, written + length
            output.mux(audio.encode(frame))
        output.mux([*(video.encode() if size else ()), *audio.encode()])
    return draft.replace(path)


def _once(path: Path, parts: Iterable[tuple[Iterable[np.ndarray], np.ndarray]], size: tuple[int, int] | None) -> Path:
    return path if path.exists() else write(path, parts, size)


def utterances(bench: Bench) -> Iterator[np.ndarray]:
    for row in bench.table("speech/en/transcripts.tsv"):
        yield np.pad(sound_of(bench.data / "speech/en" / row["file"]), (0, int(0.3 * SOUND_RATE)))


def joined_speech(bench: Bench) -> Path:
    return _once(bench.work / "inputs/joined.flac", (((), sound) for sound in utterances(bench)), None)


def _joined(bench: Bench, name: str, files: Iterable[str], size: tuple[int, int]) -> Path:
    paths = [bench.data / "footage" / file for file in files]
    return _once(bench.work / "inputs" / name, ((pictures_of(path, size), sound_of(path)) for path in paths), size)


def edited(bench: Bench) -> Path:
    """The edited films of `footage/` end to end, at 360p."""
    return _joined(bench, "edited.mp4", EDITED, (640, 360))


def full_hd(bench: Bench) -> Path:
    return _joined(bench, "1080p.mp4", EDITED[2:4], (1920, 1080))


def talk(bench: Bench) -> Path:
    """One take of a room, with unbroken speech over it."""

    def parts() -> Iterator[tuple[Iterable[np.ndarray], np.ndarray]]:
        room = bench.data / "footage/intel_one-by-one-person-detection.mp4"
        yield itertools.islice(pictures_of(room, (640, 360)), 180 * RATE), np.concatenate(list(utterances(bench)))

    return _once(bench.work / "inputs/talk.mp4", parts(), (640, 360))


def clips(bench: Bench) -> Path:
    """The first 144 seconds of the edited films, as 24 files."""
    if not (folder := bench.work / "inputs/clips").exists():
        sound, pictures = sound_of(edited(bench)), pictures_of(edited(bench), (640, 360))
        for number in range(24):
            part = (itertools.islice(pictures, 6 * RATE), sound[6 * number * SOUND_RATE :])
            write(bench.work / f"inputs/clips.draft/{number:02}.mp4", [part], (640, 360))
        shutil.move(bench.work / "inputs/clips.draft", folder)
    return folder
