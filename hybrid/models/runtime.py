"""The one path from a model's name to something that can be called on arrays."""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from hybrid.base.progress import Report, silent
from hybrid.models.conversion import converted, converted_folder, gpu_weights, gpu_weights_folder
from hybrid.models.devices import choose_device, forget_failed_devices, give_up, is_in_use
from hybrid.models.preparing import forget_failed_preparations
from hybrid.models.processor import Network, compile_network
from hybrid.models.ready_made import NETWORKS
lazy from hybrid.models.networks import accelerated

__all__ = ["Model", "Runtime", "choose_device", "converted_folder", "forget_failures", "is_ready", "make_ready"]


@dataclass(frozen=True)
class Runtime:
    """Where networks run. `streams` single-core calls go at once; with 0, one call has all cores.

    `may_accelerate` allows video to be decoded on a graphics chip.
    """

    device: str = "cpu"
    streams: int = 0
    report: Report = silent
    may_accelerate: bool = False


def forget_failures() -> None:
    """Begin a run: a model that could not be had, and a device that was given up, may be tried again."""
    forget_failed_preparations()
    forget_failed_devices()


def is_ready(family: str, name: str, device: str = "cpu") -> bool:
    """Whether the model runs on `device` with nothing more to fetch or convert."""
    is_on_cpu = device == "cpu" or family in NETWORKS
    return converted_folder(family, name).exists() and (is_on_cpu or gpu_weights_folder(family, name).exists())


def make_ready(family: str, name: str, device: str = "cpu", report: Report = silent) -> None:
    """Fetch and convert what `is_ready` asks for. The device need not be on this machine."""
    (converted if device == "cpu" or family in NETWORKS else gpu_weights)(family, name, report)


class Model:
    """A converted model: its networks, and the plain files that go with them."""

    def __init__(self, family: str, name: str, runtime: Runtime) -> None:
        self.family, self.name, self.runtime = family, name, runtime
        self.folder = converted(family, name, runtime.report)
        self.facts: dict[str, Any] = json.loads((self.folder / "facts.json").read_text())
        self._compiled: dict[str, Network] = {}
        self._weights: Path | None = None
        self._lock = threading.Lock()

    def array(self, name: str) -> np.ndarray:
        return np.asarray(np.load(self.folder / f"{name}.npy", mmap_mode="r"))

    def network(self, part: str) -> Network:
        """A function from arrays to arrays. Outputs that only go back into the model stay on the device."""
        return lambda *inputs: self._run(
            lambda: self._on_device(part)(*inputs), lambda: self._on_processor(part)(*map(np.asarray, inputs))
        )

    def run_batch(self, part: str, batch: np.ndarray) -> np.ndarray:
        """The output for each row. A GPU takes them all at once, and the processor one at a time."""
        return self._run(
            lambda: self._on_device(part)(batch)[0],
            lambda: np.concatenate([self._on_processor(part)(row[None])[0] for row in batch]),
        )

    def scratch(self, shape: tuple[int, ...]) -> Any:
        """Zeros where the networks run, to be sliced and written to as an array is."""
        return self._run(lambda: accelerated.zeros(shape, self.runtime.device), lambda: np.zeros(shape, np.float32))

    def _run[T](self, on_device: Callable[[], T], on_processor: Callable[[], T]) -> T:
        if is_in_use(self.runtime.device) and self.family not in NETWORKS:
            try:
                return on_device()
            except RuntimeError as error:  # what torch raises for a lack of memory or of a kernel
                give_up(self.runtime.device, error, self.runtime.report)
        return on_processor()

    def _on_device(self, part: str) -> Network:
        self._weights = self._weights or gpu_weights(self.family, self.name, self.runtime.report)
        return accelerated.torch_network(self.family, self._weights, part, self.runtime.device)

    def _on_processor(self, part: str) -> Network:
        with self._lock:
            if part not in self._compiled:
                full_precision = part in self.facts["float32"]
                source = self.folder / f"{part}.xml"
                self._compiled[part] = compile_network(source, self.runtime.streams, full_precision)
            return self._compiled[part]
