"""Camera moves: made over photographs, and in real shots."""

import random
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

import hybrid
from benchmarks import inputs
from benchmarks.bench import Bench, Result, at_least
from benchmarks.camera_labels import SHOTS
from hybrid.modalities.camera.moves import MOVES

_SIZE, _FRAMES = (480, 270), 75
_NO_MODELS = "speech,picture,ocr,meaning"


def _filmed(photograph: np.ndarray, move: str, chance: random.Random) -> Iterator[np.ndarray]:
    """At 2% to 12% of the picture's width a second, with a sensor's noise."""
    speed, noise = chance.uniform(0.02, 0.12), np.random.default_rng(chance.randrange(2**32))
    shake = cv2.GaussianBlur(noise.normal(size=(_FRAMES, 2)), (1, 0), 0, sigmaY=2) * chance.uniform(0.02, 0.05)
    kind, _, way = move.partition("-")
    for at in range(_FRAMES):
        gone = speed * (at - _FRAMES / 2) / inputs.RATE * (-1 if way in ("left", "up", "out") else 1)
        shift = np.array([gone * (kind == "pan"), gone * (kind == "tilt")]) + shake[at] * (kind == "shaky")
        scale = 1.7 * max(np.divide(_SIZE, photograph.shape[1::-1])) * np.exp(1.5 * gone * (kind == "zoom"))
        corner = np.divide(_SIZE, 2) - scale * np.divide(photograph.shape[1::-1], 2) - shift * _SIZE[0]
        picture = cv2.warpAffine(photograph, np.column_stack([scale * np.eye(2), corner]), _SIZE, flags=cv2.INTER_CUBIC)
        yield cv2.add(picture, noise.integers(0, 5, picture.shape, np.uint8))


def made(bench: Bench, half: int) -> dict[Path, str]:
    chance, found = random.Random(half), {}
    for number, path in enumerate(chance.sample(sorted((bench.data / "corel5k").rglob("*.jpeg")), 8 * len(MOVES))):
        frames = _filmed(
            cv2.imread(path, cv2.IMREAD_COLOR_RGB),
            move := MOVES[number % len(MOVES)],
            random.Random(1000 * half + number),
        )
        if not (target := bench.work / f"inputs/move-{half}-{number}.mp4").exists():
            inputs.write(target, [(frames, np.zeros(0))], _SIZE)
        found[target] = move
    return found


def moves_found(library: hybrid.Library, path: Path, start: float, end: float) -> dict[str, float]:
    """Each move's seconds in a stretch."""
    hits = {move: library.search(hybrid.term("camera", move) + hybrid.term("file", path.name), None) for move in MOVES}
    seconds = {
        move: sum(max(min(hit.end, end) - max(hit.start, start), 0) for hit in own) for move, own in hits.items()
    }
    return {move: length for move, length in seconds.items() if length > 0.1}


def moves(bench: Bench, half: int = 1) -> Iterator[Result]:
    """Half 0 is for trials."""
    library = bench.library("moves", *(files := made(bench, half)), skip=_NO_MODELS)
    right = [moves_found(library, path, 0, 9).keys() == {move} for path, move in files.items()]
    yield at_least(f"Of {len(right)} moves over photographs, those that are found, and no other", np.mean(right), 0.95)

    library = bench.library(
        "real-moves", bench.data / "footage", *(bench.data / "shots").glob("*.mp4"), skip=_NO_MODELS
    )
    found = [(moves_found(library, Path(name), start, end), move) for name, start, end, move in SHOTS[half]]
    right = [max(seconds, key=seconds.get, default="") in move.split() for seconds, move in found]
    yield at_least(f"Of {len(right)} real shots, those whose longest move is right", np.mean(right), 0.8)
    moving = [is_right for is_right, (_, move) in zip(right, found, strict=True) if move != "static"]
    yield Result(f"… of the {len(moving)} among them in which the camera moves", str(sum(moving)))
