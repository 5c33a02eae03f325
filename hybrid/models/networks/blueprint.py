"""What each family of models hands to the converter."""

import importlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch import nn

# A library names its models, and may be a stranger's.
WEIGHTS_ONLY: dict[str, Any] = {"dtype": torch.float32, "use_safetensors": True, "trust_remote_code": False}


@dataclass
class Part:
    """One network. In `shapes`, -1 marks a size that varies from call to call."""

    module: nn.Module
    example: tuple[torch.Tensor, ...]
    shapes: Sequence[Sequence[int]]
    quantised: Sequence[nn.Module] = ()
    float32: bool = False
    resident: Sequence[int] = ()  # the outputs that only go back into the model, and so stay on a GPU


@dataclass
class Blueprint:
    parts: dict[str, Part]
    facts: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, torch.Tensor] = field(default_factory=dict)
    files: Sequence[str] = ()


def blueprint(family: str, weights: Path) -> Blueprint:
    torch.manual_seed(0)
    with torch.no_grad():
        built: Blueprint = importlib.import_module(f"hybrid.models.networks.{family}").build(weights)
    for part in built.parts.values():
        part.module.eval().requires_grad_(False)
    return built
