"""Makes the sample recordings, their topics and their judgements. See README.md beside this for the credits.

pip install piper-tts scikit-image && python samples/make_samples.py
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np
import skimage.data
from huggingface_hub import hf_hub_download
from piper import PiperVoice

import hybrid

HERE = Path(__file__).parent
SIZE, RATE, SOUND_RATE = (640, 360), 25, 22_050
TRANSITION_FRAMES = 20
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"


class Scene(NamedTuple):
    """`view` is the middle of what is shown, as shares of the photograph, and the share of its width."""

    photograph: str
    view: tuple[float, float, float]
    narration: str
    topics: str = ""
    begins: str = "cut"
    seconds: int = 5


FILMS = {
    "space": [
        Scene("A Short Trip to Orbit", (0.5, 0.5, 1), "", seconds=2),
        Scene("astronaut", (0.5, 0.3, 1), "Eileen Collins was the first woman to command the space shuttle.", "2"),
        Scene("rocket", (0.5, 0.52, 1), "Let me show you where a journey like that begins.", "1", "dissolve"),
        Scene("rocket", (0.5, 0.62, 0.45), "This rocket carried a weather satellite in twenty fifteen.", "1"),
        Scene("hubble_deep_field", (0.5, 0.5, 0.9), "A telescope in orbit can see thousands of galaxies.", "5", "fade"),
        Scene("astronaut", (0.42, 0.24, 0.5), "She flew four missions before she retired.", "2"),
    ],
    "morning": [
        Scene("coffee", (0.5, 0.5, 1), "Every morning starts with a strong cup of coffee.", "4"),
        Scene("chelsea", (0.5, 0.5, 1), "Chelsea has been waiting for her breakfast since dawn.", "3"),
        Scene("clock", (0.5, 0.5, 0.9), "The cat always knows what time it is.", "", "dissolve"),
        Scene("chelsea", (0.52, 0.45, 0.62), "She stares until somebody gives in.", "3"),
        Scene("coffee", (0.48, 0.36, 0.5), "By then the espresso has gone cold.", "4"),
    ],
    "museum": [
        Scene("camera", (0.5, 0.36, 1), "Our photographer sets up his tripod on the lawn.", "7"),
        Scene("coins", (0.5, 0.5, 1), "These Greek coins were dug up at Pompeii.", "6"),
        Scene("brick", (0.5, 0.5, 1), "They were hidden behind a wall when the volcano erupted.", "", "dissolve"),
        Scene("coins", (0.32, 0.3, 0.5), "Each one could pay for a week of bread.", "6"),
        Scene("retina", (0.5, 0.5, 0.9), "The next room explains how the human eye works.", "", "fade"),
    ],
}
SUBTITLES = {"morning": "srt", "museum": "vtt"}
TOPICS = {
    "1": ("a rocket on the launch pad", "space.mp4@0:13-0:16"),
    "2": ("an astronaut who commanded the shuttle", "space.mp4@0:03-0:06"),
    "3": ("a cat", "morning.mp4@0:06-0:09"),
    "4": ("a cup of coffee", "morning.mp4@0:01-0:04"),
    "5": ("distant galaxies", "space.mp4@0:18-0:21"),
    "6": ("ancient coins", "museum.mp4@0:06-0:09"),
    "7": ("a photographer at work", "museum.mp4@0:01-0:04"),
}


def photograph(name: str) -> np.ndarray:
    if " " not in name:
        pixels = getattr(skimage.data, name)()
        return np.dstack([pixels] * 3) if pixels.ndim == 2 else pixels
    card = np.full((720, 1280, 3), (18, 32, 68), np.uint8)
    (width, _), _ = cv2.getTextSize(name, cv2.FONT_HERSHEY_DUPLEX, 2.6, 4)
    return cv2.putText(card, name, (640 - width // 2, 385), cv2.FONT_HERSHEY_DUPLEX, 2.6, (250, 240, 220), 4)


def frames_of(scene: Scene) -> Iterator[np.ndarray]:
    """A slow zoom, which runs on long enough for a transition out of it."""
    picture, (x, y, share) = photograph(scene.photograph), scene.view
    for number in range(scene.seconds * RATE + TRANSITION_FRAMES):
        scale = SIZE[0] / (share * picture.shape[1]) * (1 + 0.0005 * number)
        shift = [SIZE[0] / 2 - scale * x * picture.shape[1], SIZE[1] / 2 - scale * y * picture.shape[0]]
        matrix = np.column_stack([scale * np.eye(2), shift])
        yield cv2.warpAffine(picture, matrix, SIZE, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)


def edited(scenes: list[Scene]) -> Iterator[np.ndarray]:
    tail: list[np.ndarray] = []
    for scene in scenes:
        frames = list(frames_of(scene))
        for number, old in enumerate(tail if scene.begins != "cut" else ()):
            share = (number + 1) / (TRANSITION_FRAMES + 1)
            weights = (
                (1 - share, share)
                if scene.begins == "dissolve"
                else np.clip([1 - 2.2 * share, 2.2 * share - 1.2], 0, 1)
            )
            frames[number] = cv2.addWeighted(old, weights[0], frames[number], weights[1], 0)
        yield from frames[:-TRANSITION_FRAMES]
        tail = frames[-TRANSITION_FRAMES:]


def write_film(name: str, scenes: list[Scene], voice: PiperVoice, year: int) -> list[str]:
    """Returns the film's lines of the judgements."""
    sound = np.zeros(SOUND_RATE * sum(scene.seconds for scene in scenes), np.float32)
    lines, judgements, start = [], [], 0
    for scene in scenes:
        if scene.narration:
            spoken = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(scene.narration)])
            first = round((start + 0.7) * SOUND_RATE)
            sound[first : first + len(spoken)] = 0.7 * spoken
            lines.append(hybrid.Word(start + 0.7, start + 0.7 + len(spoken) / SOUND_RATE, scene.narration))
        judgements += [
            f"{topic},{name}.mp4,{start + 1},{start + scene.seconds - 1},1" for topic in scene.topics.split()
        ]
        start += scene.seconds
    with av.open(str(HERE / f"{name}.mp4"), "w") as output:
        output.metadata.update(title=f"{name.title()} (sample)", date=f"{year}-06-01")
        video = output.add_stream("libx264", RATE, options={"crf": "27", "preset": "slow"})
        video.codec_context.width, video.codec_context.height = SIZE
        audio = output.add_stream("aac", SOUND_RATE, layout="mono")
        audio.codec_context.bit_rate = 40_000
        for picture in edited(scenes):
            output.mux(video.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        track = av.AudioFrame.from_ndarray(sound[None], "fltp", "mono")
        track.sample_rate, track.pts = SOUND_RATE, 0
        output.mux([*video.encode(), *audio.encode(track), *audio.encode()])
    if kind := SUBTITLES.get(name):
        (HERE / f"{name}.en.{kind}").write_text(hybrid.captions(lines, kind))
    return judgements


def main() -> None:
    model, _ = (hf_hub_download("rhasspy/piper-voices", VOICE + ending) for ending in ("", ".json"))
    voice = PiperVoice.load(model)
    lines = [line for year, film in enumerate(FILMS.items(), 2021) for line in write_film(*film, voice, year)]
    (HERE / "judgements.csv").write_text("\n".join(["topic,file,start,end,relevance", *sorted(lines), ""]))
    rows = ["\t".join([topic, *cells]) for topic, cells in TOPICS.items()]
    (HERE / "topics.tsv").write_text("\n".join(["id\ttext\texamples", *rows, ""]))


if __name__ == "__main__":
    main()
