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
from hybrid.base.errors import ModelError
from hybrid.base.places import cache_folder
from hybrid.base.processes import NO_TELEMETRY
from hybrid.models.causes import root_cause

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


def _is_x86() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64")


def _processor_key() -> str:
    """All that decides which instructions OpenVINO uses here."""
    limits = [os.environ.get(f"{prefix}_MAX_CPU_ISA") for prefix in ("ONEDNN", "DNNL")]
    return fingerprint(openvino_core().get_versions("CPU")["CPU"].build_number, processor_name(), limits)


@cache
def weight_bits() -> int:
    """8-bit products overflow on x86 processors without VNNI; Arm keeps its floats."""
    if not _is_x86():
        return 0

    def write(folder: Path) -> None:
        (folder / "bits").write_text("8" if _sums_bytes_exactly() else "7")

    # Kept, since the trial would add 20 ms to every search.
    return int((made_once(cache_folder() / "compiled" / f"processor-{_processor_key()}", write) / "bits").read_text())


def _sums_bytes_exactly() -> bool:
    """Multiplies the largest bytes. Without VNNI each pair of products is added in 16 bits, and is cut short."""
    operations, (low, high), shape = openvino.opset13, np.array([0, 255], np.float32), (1, 64, 1, 16)
    values = operations.parameter(shape, np.float32)
    codes = operations.fake_quantize(values, low, high, low, high, 256)
    weights = operations.convert(operations.constant(np.full((16, 64, 1, 1), 127, np.int8)), np.float32)
    halved = operations.multiply(weights, np.full((16, 1, 1, 1), 0.5, np.float32))
    graph = openvino.Model([operations.convolution(codes, halved, [1, 1], [0, 0], [0, 0], [1, 1])], [values])
    sums = openvino_core().compile_model(graph, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})(np.full(shape, high))[0]
    return bool(np.allclose(sums, 64 * 255 * 127 * 0.5))


def compile_network(source: Path, streams: int, full_precision: bool = False) -> Network:
    """Compile `source` for this processor, through a cache that a killed process cannot spoil."""
    core = openvino_core()
    options: dict[str, Any] = {"ENABLE_CPU_PINNING": False, "PERFORMANCE_HINT": "LATENCY"}
    if streams:
        options |= {"NUM_STREAMS": streams, "INFERENCE_NUM_THREADS": streams}
    if full_precision or not _is_x86():  # on Arm the default is 16-bit floats, which large activations overflow
        options["INFERENCE_PRECISION_HINT"] = "f32"

    def compile_in(folder: Path) -> Any:
        return core.compile_model(source, "CPU", options | {"CACHE_DIR": str(folder)})

    try:
        key = fingerprint(source, source.stat().st_mtime_ns, options, _processor_key())
        compiled = compile_in(made_once(cache_folder() / "compiled" / f"{source.stem}-{key}", compile_in))
    except (OSError, RuntimeError) as error:
        raise ModelError(f"The network {source} could not be loaded: {root_cause(error)}") from error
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
