"""Camera originals and a screen recording, which are made here since the public footage is small."""

import itertools
import math
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

import av
import cv2
import numpy as np

from benchmarks.bench import HYBRID, PEER, Bench, Result, ratio, timed
from benchmarks.inputs import pictures_of

RATE, UHD = 30, (3840, 2160)
_CAMERA = {"b": "45M", "maxrate": "50M", "bufsize": "50M", "g": "30"}


def encode(path: Path, frames: Iterable[np.ndarray], codec: str, options: dict[str, str], rate: int = RATE) -> Path:
    """`frames` are planar YUV 4:2:0. A file that exists is kept."""
    if path.exists():
        return path
    path.parent.mkdir(exist_ok=True)
    with av.open(str(draft := path.with_name(f"draft-{path.name}")), "w") as output:
        stream = output.add_stream(codec, rate, options=options)
        for number, planes in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(planes, "yuv420p")
            if not number:
                context = stream.codec_context
                context.width, context.height, context.thread_type = frame.width, frame.height, "FRAME"
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
    return draft.replace(path)


def _hand_held(bench: Bench, seconds: int) -> Iterator[np.ndarray]:
    """A room that people walk through, scaled up, with a camera's sway and its sensor's noise."""
    grain = np.random.default_rng(0).integers(0, 7, (UHD[1] + 64, UHD[0] + 64), np.uint8)
    room = pictures_of(bench.data / "footage/intel_one-by-one-person-detection.mp4", (768, 432), RATE)
    chance = random.Random(0)
    for number, picture in enumerate(itertools.islice(room, seconds * RATE)):
        sway = [20 * math.sin(number / 70) + 3 * math.sin(number / 9), 8 * math.sin(number / 47)]
        moved = cv2.warpAffine(picture, np.array([[2.7, 0, sway[0] - 77], [0, 2.7, sway[1] - 43]]), (1920, 1080))
        planes = cv2.cvtColor(cv2.resize(moved, UHD), cv2.COLOR_RGB2YUV_I420)
        top, left = chance.randrange(64), chance.randrange(64)
        planes[: UHD[1]] += grain[top : top + UHD[1], left : left + UHD[0]]
        yield planes


def _screen(bench: Bench, seconds: int) -> Iterator[np.ndarray]:
    """A page of text that gains a line every 7 seconds and is turned every 25, under a moving pointer."""
    lines = [row["question"] for row in bench.table("tutorials/questions.tsv")]
    for number in range(seconds * RATE):
        page, time = divmod(number / RATE, 25)
        picture = np.full((1080, 1920, 3), (250 - 60 * page, 245, 200 + 20 * page), np.uint8)
        for at, line in enumerate(lines[40 * int(page) :][: 6 + int(time / 7)]):
            cv2.putText(picture, line, (90, 120 + 90 * at), cv2.FONT_HERSHEY_SIMPLEX, 1.3, (20, 20, 20), 2, cv2.LINE_AA)
        pointer = (int(960 + 500 * math.sin(number / 50)), int(540 + 300 * math.sin(number / 83)))
        cv2.circle(picture, pointer, 9, (0, 0, 0), -1)
        yield cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420)


def originals(bench: Bench) -> dict[str, Path]:
    folder = bench.work / "inputs"
    return {
        "A minute of a 1080p screen recording": encode(
            folder / "screen.mp4", _screen(bench, 60), "libx264", {"preset": "veryfast", "crf": "20"}
        ),
        "A minute of one take, 4K H.264 at 45 Mbit/s": encode(
            folder / "4k-h264.mp4", _hand_held(bench, 60), "libx264", _CAMERA | {"preset": "superfast"}
        ),
        "Half a minute of it in HEVC": encode(
            folder / "4k-hevc.mp4",
            _hand_held(bench, 30),
            "libx265",
            _CAMERA | {"preset": "ultrafast", "x265-params": "log-level=error"},
        ),
    }


def one_take(bench: Bench) -> Iterator[Result]:
    for name, path in originals(bench).items():
        peer = timed([*PEER, "decode", path])[0]
        ours = timed([*HYBRID, "index", path, "--library", bench.fresh("timed")])[0]
        yield ratio(name, ours, peer, "FFmpeg's bare decoding", 2)
