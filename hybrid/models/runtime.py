"""The one path from a model's name to something that can be called on arrays."""

import json
import platform
import shutil
import sys
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
lazy import torch

from hybrid.base.cache import fingerprint, made_once, slug
from hybrid.base.errors import HybridError
from hybrid.base.places import cache_folder
from hybrid.base.processes import start_helper
from hybrid.base.progress import Progress, Report, silent
from hybrid.models.hub import weights_folder
from hybrid.models.processor import Network, compile_network, weight_bits
lazy from hybrid.models.networks.accelerated import torch_network

_CONVERSION_VERSION = 4


@dataclass(frozen=True)
class Runtime:
    """Where networks run. `streams` single-core calls go at once; with 0, one call has all cores."""

    device: str = "cpu"
    streams: int = 0
    report: Report = silent


class Model:
    """A converted model: its networks, and the plain files that go with them."""

    def __init__(self, family: str, name: str, runtime: Runtime) -> None:
        self.family, self.name, self.runtime = family, name, runtime
        self.folder = made_once(converted_folder(family, name), self._convert)
        self.facts: dict[str, Any] = json.loads((self.folder / "facts.json").read_text())
        self._networks: dict[str, Network] = {}
        self._lock = threading.Lock()

    def array(self, name: str) -> np.ndarray:
        return np.asarray(np.load(self.folder / f"{name}.npy", mmap_mode="r"))

    def network(self, part: str) -> Network:
        with self._lock:
            if part not in self._networks:
                self._networks[part] = self._load(part)
            return self._networks[part]

    def _load(self, part: str) -> Network:
        if self.runtime.device == "cpu":
            full_precision = part in self.facts["float32"]
            return compile_network(self.folder / f"{part}.xml", self.runtime.streams, full_precision)
        weights = weights_folder(self.name, self.runtime.report)
        return torch_network(self.family, weights, part, self.runtime.device)

    def _convert(self, draft: Path) -> None:
        report = self.runtime.report
        weights = weights_folder(self.name, report)
        task = f"Preparing {self.name} (once)"
        report(Progress(task))
        with tempfile.TemporaryFile() as log:
            arguments = (self.family, str(weights.absolute()), str(draft), str(weight_bits()))
            with start_helper("hybrid.models.networks.convert", *arguments, errors=log) as helper:
                for line in helper.stdout or ():
                    report(Progress(task, float(line), 1.0))
                failed = helper.wait()
            if failed:
                log.seek(0)
                lines = log.read().decode(errors="replace").strip().splitlines()
                cause = lines[-1] if lines else "the converter was killed; it needs about 8 GB of memory"
                raise HybridError(f"{self.name} could not be prepared as a {self.family} model: {cause}")


def converted_folder(family: str, name: str) -> Path:
    # A folder's weights can change under its name; a hub name is fetched once and then kept.
    stamps = sorted((file.name, file.stat().st_mtime_ns) for file in Path(name).glob("*.safetensors"))
    key = fingerprint(family, name, stamps, weight_bits(), _CONVERSION_VERSION)
    return cache_folder() / "models" / f"{slug(name)}-{key}"


def choose_device(wanted: str) -> str:
    """`auto` imports torch only on a machine that may have a GPU for it."""
    apple = sys.platform == "darwin" and platform.machine() == "arm64"
    if wanted == "cpu" or (wanted == "auto" and not apple and not shutil.which("nvidia-smi")):
        return "cpu"
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if wanted == "auto":
        return next((device for device, found in present.items() if found), "cpu")
    if not present.get(wanted, True):
        raise HybridError(f"This build of torch finds no {wanted} device. Use --device cpu.")
    return wanted
