"""The one path from a model's name to something that can be called on arrays."""

import json
import os
import platform
import queue
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from hybrid.cache import fingerprint, made_once, slug
from hybrid.errors import HybridError
from hybrid.models.hub import weights_folder
from hybrid.processes import NO_TELEMETRY, start_helper
from hybrid.progress import Progress, Report, silent
from hybrid.settings import cache_folder

Network = Callable[..., list[np.ndarray]]
_CONVERSION_VERSION = 3
_import_lock = threading.Lock()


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
        from hybrid.models.networks.accelerated import torch_network

        weights = weights_folder(self.name, self.runtime.report)
        return torch_network(self.family, weights, part, self.runtime.device)

    def _convert(self, draft: Path) -> None:
        report = self.runtime.report
        weights = weights_folder(self.name, report)
        task = f"Preparing {self.name} (once)"
        report(Progress(task))
        with tempfile.TemporaryFile() as log:
            arguments = (self.family, str(weights.absolute()), str(draft), str(_weight_bits()))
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
    key = fingerprint(family, name, stamps, _weight_bits(), _CONVERSION_VERSION)
    return cache_folder() / "models" / f"{slug(name)}-{key}"


def choose_device(wanted: str) -> str:
    """`auto` imports torch only on a machine that may have a GPU for it."""
    apple = sys.platform == "darwin" and platform.machine() == "arm64"
    if wanted == "cpu" or (wanted == "auto" and not apple and not shutil.which("nvidia-smi")):
        return "cpu"
    import torch

    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if wanted == "auto":
        return next((device for device, found in present.items() if found), "cpu")
    if not present.get(wanted, True):
        raise HybridError(f"This build of torch finds no {wanted} device. Use --device cpu.")
    return wanted


@cache
def openvino_core() -> Any:
    os.environ.update(NO_TELEMETRY)
    with _import_lock:
        # The converter is a third of OpenVINO's import time, and OpenVINO does without it if absent.
        converter = "openvino.tools.ovc"
        hidden = sys.modules.setdefault(converter, None) is None  # type: ignore[arg-type]
        import openvino

        if hidden:
            del sys.modules[converter]
        # The bindings set themselves up on meeting their first array, and deadlock if two threads race.
        openvino.Tensor(np.zeros(1, np.float32), shared_memory=True).data.copy()
    return openvino.Core()


def processor_name() -> str:
    return str(openvino_core().get_property("CPU", "FULL_DEVICE_NAME")).strip()


@cache
def _weight_bits() -> int:
    """8-bit products overflow on x86 processors older than VNNI; Arm keeps its floats."""
    if platform.machine().lower() not in ("x86_64", "amd64"):
        return 0
    return 8 if "BF16" in openvino_core().get_property("CPU", "OPTIMIZATION_CAPABILITIES") else 7


def compile_network(source: Path, streams: int, full_precision: bool = False) -> Network:
    """Compile `source` for this processor, through a cache that a killed process cannot spoil."""
    core = openvino_core()
    options: dict[str, Any] = {"ENABLE_CPU_PINNING": False, "PERFORMANCE_HINT": "LATENCY"}
    if streams:
        options |= {"NUM_STREAMS": streams, "INFERENCE_NUM_THREADS": streams}
    if full_precision:
        options["INFERENCE_PRECISION_HINT"] = "f32"

    def compile_in(folder: Path) -> Any:
        return core.compile_model(source, "CPU", options | {"CACHE_DIR": str(folder)})

    build = core.get_versions("CPU")["CPU"].build_number
    key = fingerprint(source, source.stat().st_mtime_ns, options, build, processor_name())
    compiled = compile_in(made_once(cache_folder() / "compiled" / f"{source.stem}-{key}", compile_in))
    idle: queue.Queue[Any] = queue.Queue()
    for _ in range(streams or 1):
        idle.put(compiled.create_infer_request())

    def run(*inputs: np.ndarray) -> list[np.ndarray]:
        request = idle.get()
        try:
            # Unlike infer(), this runs on a free stream rather than beside another call on the first.
            request.start_async(list(inputs), share_inputs=True)
            request.wait()
            return [tensor.data.copy() for tensor in request.output_tensors]
        finally:
            idle.put(request)

    return run
