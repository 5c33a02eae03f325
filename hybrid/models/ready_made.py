"""Small models that are published as whole networks, which OpenVINO reads as they are."""

import json
import zipfile
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

lazy import openvino
lazy from openvino.passes import ConstantFolding, Manager

from hybrid.base.errors import ModelError
from hybrid.base.progress import Report
from hybrid.models.causes import root_cause
from hybrid.models.defaults import default_model
from hybrid.models.hub import fetch_one
from hybrid.models.processor import openvino_core


class Piece(NamedTuple):
    """A file of a model: the first that fits one of `patterns`. `pinned` is the name and SHA-256 of the default's."""

    patterns: tuple[str, ...]
    pinned: tuple[str, str] | None = None

    def among(self, names: list[str]) -> str | None:
        return next(
            (name for pattern in self.patterns for name in sorted(names) if fnmatch(name.lower(), pattern)), None
        )


NETWORKS = {
    "faces": Piece(
        ("*sface*int8bq.onnx", "*sface*.onnx"),
        (
            "face_recognition_sface_2021dec_int8bq.onnx",
            "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
        ),
    ),
    "speakers": Piece(("*.onnx",)),
    # That account is not Google's own, so the file is held to be Google's.
    "sounds": Piece(
        ("*classification*.tflite", "*.tflite"),
        (
            "lite-model_yamnet_classification_tflite_1.tflite",
            "10c95ea3eb9a7bb4cb8bddf6feb023250381008177ac162ce169694d05c317de",
        ),
    ),
}
_FINDER, _FINDER_AT = Piece(("*yunet*2023mar_int8bq.onnx", "*yunet*.onnx")), "opencv/face_detection_yunet"


def gather(family: str, name: str, folder: Path, report: Report) -> None:
    """Fill `folder` as a converted model's is filled."""
    piece = NETWORKS[family]
    if (source := _file(name, piece, piece.pinned if name == default_model(family) else None, report)) is None:
        raise ModelError(f"{name} is not a model of {family}: it has no file like {piece.patterns[-1]}")
    sources, facts = {"network": source}, dict[str, object]()
    if family == "faces":
        own = _file(name, _FINDER, None, report) if Path(name).is_dir() else None
        if (finder := own or _file(_FINDER_AT, _FINDER, None, report)) is None:
            raise ModelError(f"{_FINDER_AT} has no file like {_FINDER.patterns[-1]}")
        sources["finder"] = finder
    try:
        for part, path in sources.items():
            openvino.save_model(_read(path, part), folder / f"{part}.xml", compress_to_fp16=False)
        if family == "sounds":
            with zipfile.ZipFile(source) as archive:
                facts["classes"] = archive.read(archive.namelist()[0]).decode().splitlines()
    except (RuntimeError, zipfile.BadZipFile) as error:
        raise ModelError(f"{name} could not be prepared as a model of {family}: {root_cause(error)}") from error
    (folder / "facts.json").write_text(json.dumps(facts | {"float32": list(sources)}))


def _read(path: Path, part: str) -> openvino.Model:
    listed = openvino_core().read_model(path)
    network = openvino.Model(listed.get_results(), listed.get_parameters()[:1])  # an export may list weights as inputs
    if part == "finder":
        network.reshape([1, 3, -1, -1])
    # Weights that are unpacked as the network loads come out wrong where several streams share them.
    steps = Manager()
    steps.register_pass(ConstantFolding())
    steps.run_passes(network)
    return network


def _file(name: str, piece: Piece, pinned: tuple[str, str] | None, report: Report) -> Path | None:
    if not Path(name).is_dir():
        return fetch_one(name, piece.among, pinned, report)
    found = piece.among([path.name for path in Path(name).iterdir()])
    return Path(name, found) if found else None
