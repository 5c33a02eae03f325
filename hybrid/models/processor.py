"""Running a network on this machine's processor, by OpenVINO."""

import os
import platform
import queue
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
lazy import openvino

from hybrid.base.cache import fingerprint, made_once
from hybrid.base.places import cache_folder
from hybrid.base.processes import NO_TELEMETRY

Network = Callable[..., list[np.ndarray]]
_import_lock = threading.Lock()


@cache
def openvino_core() -> Any:
    os.environ.update(NO_TELEMETRY)
    with _import_lock:
        # The converter is a third of OpenVINO's import time, and OpenVINO does without it if absent.
        converter = "openvino.tools.ovc"
        hidden = sys.modules.setdefault(converter, None) is None  # type: ignore[arg-type]
        core = openvino.Core()
        if hidden:
            del sys.modules[converter]
        # The bindings set themselves up on meeting their first array, and deadlock if two threads race.
        openvino.Tensor(np.zeros(1, np.float32), shared_memory=True).data.copy()
    return core


def processor_name() -> str:
    return str(openvino_core().get_property("CPU", "FULL_DEVICE_NAME")).strip()


@cache
def weight_bits() -> int:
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
