"""The stacks that one could put together instead, each set up as its own docs advise.

Each function is a whole process: python -m benchmarks.peers NAME ARGUMENT...
"""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from itertools import pairwise
from math import inf
from pathlib import Path
from types import SimpleNamespace
from typing import Any

lazy import av
lazy import cv2
lazy import numpy as np
lazy import torch
lazy from ctranslate2.converters import TransformersConverter
lazy from faster_whisper import WhisperModel
lazy from huggingface_hub import snapshot_download
lazy from scenedetect import AdaptiveDetector, SceneManager, ThresholdDetector, detect, open_video
lazy from transformers import AutoImageProcessor, AutoModel, AutoModelForTDT, AutoProcessor, AutoTokenizer

from hybrid.models.defaults import REVISIONS, default_model
lazy from hybrid.models.networks.whisper import load_whisper
lazy from hybrid.models.processor import compile_network

SIGLIP, WHISPER = "google/siglip2-base-patch16-224", "openai/whisper-base"


def _files(path: str) -> list[str]:
    return (
        sorted(str(file) for file in Path(path).iterdir() if file.suffix != ".vtt") if os.path.isdir(path) else [path]
    )


def _has_sound(path: str) -> bool:
    with av.open(path) as container:
        return bool(container.streams.audio)


def _sound(path: str) -> Any:
    """faster-whisper's own reader does not run on this PyAV, and openai-whisper's needs an ffmpeg program."""
    with av.open(path) as container:
        resampler = av.AudioResampler("fltp", "mono", 16_000)
        return np.concatenate(
            [part.to_ndarray()[0] for one in container.decode(audio=0) for part in resampler.resample(one)]
        )


def _siglip() -> Any:
    model, processor = (
        AutoModel.from_pretrained(SIGLIP, revision=REVISIONS[SIGLIP]).eval(),
        AutoImageProcessor.from_pretrained(SIGLIP, revision=REVISIONS[SIGLIP]),
    )

    def embed(pictures: Iterable[Any]) -> None:
        pictures = iter(pictures)
        while batch := [picture for _, picture in zip(range(16), pictures, strict=False)]:
            with torch.inference_mode():
                model.get_image_features(**processor(images=batch, return_tensors="pt"))

    return embed


def _stock_whisper() -> Any:
    model = load_whisper(
        Path(snapshot_download(WHISPER, revision=REVISIONS[WHISPER], local_files_only=True, allow_patterns=["*.json"]))
    )

    return lambda path: model.transcribe(_sound(path), word_timestamps=True, fp16=False)["text"]


class _VoiceSession:
    """onnxruntime has no build for Python 3.15, so OpenVINO runs faster-whisper's voice detector in its place."""

    def __init__(self, path: str, **options: object) -> None:
        self._network = compile_network(Path(path), 1, full_precision=True)

    def run(self, outputs: None, inputs: dict[str, Any]) -> list[Any]:
        return self._network(*inputs.values())


def _faster_whisper(converted: str) -> Any:
    stand_in = sys.modules["onnxruntime"] = module_from_spec(ModuleSpec("onnxruntime", None))
    vars(stand_in).update(SessionOptions=SimpleNamespace, InferenceSession=_VoiceSession)
    model = WhisperModel(converted, device="cpu", compute_type="int8", cpu_threads=os.cpu_count() or 1)
    return lambda path: "".join(
        part.text for part in model.transcribe(_sound(path), beam_size=1, vad_filter=True, word_timestamps=True)[0]
    )


def convert_whisper(target: str) -> None:
    TransformersConverter(WHISPER, copy_files=["tokenizer.json"]).convert(target, quantization="float16")


def decode(path: str) -> int:
    """Every frame, on all cores, with nothing done to it."""
    with av.open(path) as container:
        container.streams.video[0].codec_context.thread_type = "AUTO"
        return sum(1 for _ in container.decode(video=0))


def shots(path: str) -> list[int]:
    """The first frame of each shot after the first."""
    return [start.frame_num for start, _ in detect(path, AdaptiveDetector())[1:]]


def shots_and_fades(path: str, shortest: str) -> list[int]:
    """The same with the fade detector too, and with shots as short as `shortest` frames."""
    manager = SceneManager()
    for detector in (AdaptiveDetector, ThresholdDetector):
        manager.add_detector(detector(min_scene_len=int(shortest)))
    manager.detect_scenes(open_video(path))
    starts = [start.frame_num for start, _ in manager.get_scene_list()[1:]]
    # Both detectors may report one change.
    return [start for before, start in pairwise([-inf, *starts]) if start - before >= int(shortest)]


def fast(path: str, converted: str) -> list[str]:
    """PySceneDetect, faster-whisper, and SigLIP 2 by transformers on the middle frame of each shot."""

    def middles(file: str) -> Iterator[Any]:
        capture = cv2.VideoCapture(file)
        edges = [0, *shots(file), int(capture.get(cv2.CAP_PROP_FRAME_COUNT))]
        for first, last in zip(edges, edges[1:], strict=False):  # noqa: RUF007
            capture.set(cv2.CAP_PROP_POS_FRAMES, (first + last) // 2)
            if (frame := capture.read()[1]) is not None:
                yield cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)

    transcribe = _faster_whisper(converted)
    _siglip()(picture for file in _files(path) for picture in middles(file))
    return [transcribe(file) for file in _files(path) if _has_sound(file)]


def usual(path: str) -> list[str]:
    """openai-whisper with word times, and SigLIP 2 by transformers on one frame a second."""

    def each_second(file: str) -> Iterator[Any]:
        with av.open(file) as container:
            container.streams.video[0].codec_context.thread_type, due = "AUTO", 0
            for frame in container.decode(video=0):
                if frame.time >= due:
                    due += 1
                    yield frame.to_ndarray(format="rgb24")

    transcribe = _stock_whisper()
    _siglip()(picture for file in _files(path) for picture in each_second(file))
    return [transcribe(file) for file in _files(path) if _has_sound(file)]


def stock_whisper(path: str) -> list[str]:
    return list(map(_stock_whisper(), _files(path)))


def _cut_at_pauses(sound: Any) -> Iterator[Any]:
    """Pieces of 20 to 30 seconds, each ending at its quietest fifth of a second."""
    fifth = 16_000 // 5
    while len(sound) > 150 * fifth:
        loudness = np.abs(sound[100 * fifth : 150 * fifth]).reshape(-1, fifth).mean(1)
        piece, sound = np.split(sound, [(100 + int(loudness.argmin())) * fifth + fifth // 2])
        yield piece
    yield sound


def parakeet(path: str) -> list[str]:
    """Our own recogniser as its model card runs it, by transformers. It gives no word times and finds no language."""
    source = {"pretrained_model_name_or_path": (name := default_model("parakeet")), "revision": REVISIONS[name]}
    model, processor = AutoModelForTDT.from_pretrained(**source).eval(), AutoProcessor.from_pretrained(**source)
    texts = []
    for piece in _cut_at_pauses(_sound(path)):
        with torch.inference_mode():
            heard = model.generate(**processor(piece, sampling_rate=16_000, return_tensors="pt"), max_new_tokens=2000)
        texts += processor.batch_decode(heard.sequences, skip_special_tokens=True)
    return [" ".join(texts)]


def faster_whisper(path: str, converted: str) -> list[str]:
    return list(map(_faster_whisper(converted), _files(path)))


def embed_text(text: str) -> int:
    tokens = AutoTokenizer.from_pretrained(SIGLIP, revision=REVISIONS[SIGLIP])(
        [text], padding="max_length", max_length=64, return_tensors="pt"
    )
    with torch.inference_mode():
        return len(AutoModel.from_pretrained(SIGLIP, revision=REVISIONS[SIGLIP]).get_text_features(**tokens))


if __name__ == "__main__":
    os.environ["HF_HUB_OFFLINE"] = "0" if sys.argv[1] == "convert_whisper" else "1"
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
