"""Makes videos with known transitions by splicing single takes out of real footage."""

import random
from collections.abc import Iterator
from pathlib import Path

import av
import cv2
import numpy as np
lazy from scenedetect import ContentDetector, detect

SIZE = (480, 270)
RATE = 25
KINDS = ["cut"] * 10 + ["dissolve"] * 6 + ["fade"] * 2 + ["wipe"]


def takes(footage: Path) -> list[list[np.ndarray]]:
    """Runs of frames in which an oversensitive independent detector sees no boundary."""
    found = []
    for path in sorted(footage.iterdir()):
        if path.suffix not in (".mp4", ".webm"):
            continue
        scenes = detect(str(path), ContentDetector(threshold=12, min_scene_len=1), start_in_scene=True)
        with av.open(str(path)) as container:
            stream = container.streams.video[0]
            stride = max(round(float(stream.average_rate) / RATE), 1)
            frames = [
                frame.to_ndarray(width=SIZE[0], height=SIZE[1], format="rgb24") for frame in container.decode(stream)
            ]
        for start, end in scenes:
            take = frames[start.frame_num + 3 : end.frame_num - 3 : stride][:150]
            light = [float(frame.std()) for frame in take]
            # Takes that fade, or drift far from their first frame, may hide a gradual transition.
            if len(take) >= 40 and min(light) > max(15, 0.75 * max(light)) and _alike(take[0], take[-1]):
                found.append(take)
    return found


def _alike(first: np.ndarray, last: np.ndarray) -> bool:
    histograms = [cv2.calcHist([frame], [0, 1, 2], None, [6] * 3, [0, 256] * 3) for frame in (first, last)]
    return cv2.compareHist(*histograms, cv2.HISTCMP_BHATTACHARYYA) < 0.3


def _blend(kind: str, old: np.ndarray, new: np.ndarray, share: float) -> np.ndarray:
    if kind == "dissolve":
        return cv2.addWeighted(old, 1 - share, new, share, 0)
    if kind == "fade":
        return cv2.convertScaleAbs(old if share < 0.5 else new, alpha=max(abs(share - 0.5) * 2.2 - 0.1, 0))
    edge = round(share * SIZE[0])
    return np.concatenate([new[:, :edge], old[:, edge:]], axis=1)


def _edit(
    pool: list[list[np.ndarray]], chance: random.Random, truth: list[tuple[int, int, str]]
) -> Iterator[np.ndarray]:
    order = chance.sample(range(len(pool)), len(pool))
    held, written = list(pool[order[0]]), 0
    for number in order[1:]:
        new, kind = list(pool[number]), chance.choice(KINDS)
        overlap = 0 if kind == "cut" else min(chance.randint(6, 40), len(held) - 4, len(new) - 8)
        if overlap < 4:
            kind, overlap = "cut", 0
        if kind == "cut" and len(held) > 30 and chance.random() < 0.25:
            held[-15] = held[-14] = cv2.convertScaleAbs(held[-15], alpha=1.5, beta=90)  # a flash
        if kind == "cut" and chance.random() < 0.15:
            new = new[: chance.randint(4, 10)]  # a very short shot
        yield from held[: len(held) - overlap]
        written += len(held) - overlap
        for step in range(overlap):
            yield _blend(kind, held[step - overlap], new[step], (step + 1) / (overlap + 1))
        truth.append((written, written + overlap, kind))
        held, written = new[overlap:], written + overlap
    yield from held


def splice(pool: list[list[np.ndarray]], target: Path, seed: int) -> None:
    """Write `target`, and beside it a table of its transitions."""
    truth: list[tuple[int, int, str]] = []
    with av.open(str(target), "w") as container:
        stream = container.add_stream("libx264", RATE, options={"crf": "26", "preset": "veryfast"})
        stream.codec_context.width, stream.codec_context.height = SIZE
        for picture in _edit(pool, random.Random(seed), truth):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        container.mux(stream.encode())
    lines = [("first_frame", "last_frame", "kind"), *truth]
    target.with_suffix(".tsv").write_text("".join("\t".join(map(str, line)) + "\n" for line in lines))
