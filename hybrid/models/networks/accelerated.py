"""The same networks run by torch, for CUDA and Apple GPUs."""

import contextlib
import gc
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from hybrid.base.errors import ModelError
from hybrid.models.causes import root_cause
from hybrid.models.networks.blueprint import Blueprint, Part, blueprint

_blueprints: dict[tuple[str, Path, str], Blueprint] = {}
_placed: dict[tuple[str, Path, str, str], Part] = {}
_loading = threading.Lock()  # transformers imports its parts lazily, and not safely from two threads
_one_at_a_time = threading.RLock()


class DeviceArray:
    """A tensor that stays on its device between calls. It can still be fetched, should the processor take over."""

    def __init__(self, tensor: torch.Tensor) -> None:
        self.tensor = tensor

    def __getitem__(self, index: Any) -> DeviceArray:
        with _using(self.tensor.device.type):
            return DeviceArray(self.tensor[index])

    def __setitem__(self, index: Any, values: np.ndarray | DeviceArray) -> None:
        with _using(self.tensor.device.type):
            self.tensor[index] = _tensor(values, self.tensor.device.type)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        with _using(self.tensor.device.type):
            fetched = self.tensor.cpu()
            return np.asarray((fetched.float() if fetched.is_floating_point() else fetched).numpy(), dtype)


def zeros(shape: tuple[int, ...], device: str) -> DeviceArray:
    with _using(device) as place:
        return DeviceArray(torch.zeros(shape, dtype=_half(place), device=place))


def try_out(device: str) -> None:
    """Raises unless the device can do what the networks are made of."""
    with _using(device) as place, torch.autocast(place, _half(place)):
        ones = torch.ones(1, 8, 8, device=place)
        if float(nn.functional.conv1d(ones @ ones, ones).sum()) != 8**3:
            raise RuntimeError("it gave a wrong sum")


def torch_network(family: str, weights: Path, name: str, device: str) -> Callable[..., list[Any]]:
    part = _placed.get((family, weights, name, device)) or _place(family, weights, name, device)

    def run(*inputs: np.ndarray | DeviceArray) -> list[Any]:
        with _using(device) as place, torch.autocast(place, _half(place)):
            outputs = part.module(*(_tensor(array, place) for array in inputs))
            held = map(DeviceArray, outputs if isinstance(outputs, tuple) else (outputs,))
            results = [out if number in part.resident else np.asarray(out) for number, out in enumerate(held)]
        if not all(np.isfinite(result).all() for result in results if isinstance(result, np.ndarray)):
            raise RuntimeError(f"the {family} model overflowed half precision")
        return results

    return run


def unload(device: str) -> None:
    """Give the device's memory back."""
    with _loading, _using(device) as place:
        _placed.clear()
        _blueprints.clear()
        gc.collect()
        with contextlib.suppress(RuntimeError):  # a device that has failed may fail at this too
            if place != "cpu":
                getattr(torch, place).empty_cache()


def _place(family: str, weights: Path, name: str, device: str) -> Part:
    with _loading:
        if (family, weights, device) not in _blueprints:
            try:
                _blueprints[family, weights, device] = blueprint(family, weights)
            except Exception as error:
                raise ModelError(f"The weights in {weights} could not be loaded: {root_cause(error)}") from error
        part = _blueprints[family, weights, device].parts[name]
        with _using(device) as place, torch.inference_mode(False):
            # Nearly all the weights are in these layers. Norms and the sums between layers keep full precision.
            for layer in part.module.modules():
                if isinstance(layer, nn.Linear | nn.Conv1d | nn.Conv2d):
                    layer.to(_half(place))
            part.module.to(place)
        _placed[family, weights, name, device] = part
        return part


@contextlib.contextmanager
def _using(device: str) -> Iterator[str]:
    """Torch's own name for the device. Only CUDA may be used from several threads at once; MPS then crashes."""
    with contextlib.nullcontext() if device == "cuda" else _one_at_a_time, torch.inference_mode():
        yield device.removeprefix("torch-")


def _half(place: str) -> torch.dtype:
    return torch.bfloat16 if place == "cpu" else torch.float16


def _tensor(array: np.ndarray | DeviceArray, place: str) -> torch.Tensor:
    return array.tensor if isinstance(array, DeviceArray) else torch.tensor(array, device=place)
