"""The same networks run by torch, for CUDA and Apple GPUs."""

import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import torch

from hybrid.models.networks.blueprint import blueprint

_blueprint = cache(blueprint)
_loading = threading.Lock()  # transformers imports its parts lazily, and not safely from two threads


def torch_network(family: str, weights: Path, part: str, device: str) -> Callable[..., list[np.ndarray]]:
    device = device.removeprefix("torch-")
    with _loading:
        module = _blueprint(family, weights).parts[part].module.to(device)
    half = torch.bfloat16 if device == "cpu" else torch.float16

    def run(*inputs: np.ndarray) -> list[np.ndarray]:
        with torch.inference_mode(), torch.autocast(device, half):
            outputs = module(*(torch.tensor(array, device=device) for array in inputs))
        outputs = outputs if isinstance(outputs, tuple) else (outputs,)
        return [(out.float() if out.is_floating_point() else out).cpu().numpy() for out in outputs]

    return run
