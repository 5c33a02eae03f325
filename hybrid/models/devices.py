"""Which device runs the networks, and giving one up for the processor."""

import platform
import shutil
import sys
import threading

lazy import torch

from hybrid.base.errors import HybridError
from hybrid.base.progress import Progress, Report, silent
from hybrid.models.causes import root_cause
lazy from hybrid.models.networks import accelerated

_given_up: set[str] = set()
_lock = threading.Lock()


def choose_device(wanted: str, report: Report = silent) -> str:
    """A device that has been seen to compute. `auto` imports torch only on a machine that may have a GPU for it."""
    apple = sys.platform == "darwin" and platform.machine() == "arm64"
    if wanted == "cpu" or (wanted == "auto" and not apple and not shutil.which("nvidia-smi")):
        return "cpu"
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if wanted == "auto":
        wanted = next((device for device, found in present.items() if found), "cpu")
    elif not present.get(wanted, True):
        raise HybridError(f"This build of torch finds no {wanted} device. Use --device cpu.")
    if is_in_use(wanted):
        try:
            accelerated.try_out(wanted)
        except Exception as error:  # a card is "available" even where torch has no kernels for it
            give_up(wanted, error, report)
    return wanted if is_in_use(wanted) else "cpu"


def is_in_use(device: str) -> bool:
    """Whether networks go to `device` through torch."""
    return device != "cpu" and device not in _given_up


def give_up(device: str, error: Exception, report: Report) -> None:
    """Leave the rest of the run to the processor, and say so once."""
    with _lock:
        if device in _given_up:
            return
        _given_up.add(device)
    accelerated.unload(device)
    problem = f"The {device} device failed, so the processor is used: {root_cause(error)}"
    report(Progress(f"Using {device}", 1.0, 1.0, problem=problem))


def forget_failed_devices() -> None:
    _given_up.clear()
