"""Converts a model for OpenVINO, in a process of its own so that torch's memory is given back."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

lazy import numpy as np
lazy import openvino
lazy import torch

from hybrid.base.processes import Parent
from hybrid.models.causes import root_cause
from hybrid.models.networks import CAUSE
lazy from hybrid.models.networks.blueprint import Part, blueprint
lazy from hybrid.models.networks.quantise import quantise


def graph_of(part: Part) -> openvino.Model:
    inputs, free_sizes = [], torch.export.ShapesCollection()  # type: ignore[no-untyped-call]
    for example, shape in zip(part.example, part.shapes, strict=True):
        # An example may hold several samples, to measure the channels on.
        inputs.append(example[tuple(slice(None if size < 0 else size) for size in shape)].clone())
        free_sizes[inputs[-1]] = {axis: torch.export.Dim.DYNAMIC for axis, size in enumerate(shape) if size < 0}
    program = torch.export.export(part.module, tuple(inputs), dynamic_shapes=free_sizes)
    return openvino.convert_model(program, input=[openvino.PartialShape(list(shape)) for shape in part.shapes])


def convert(family: str, weights: Path, target: Path, bits: int, advance: Callable[[float], None]) -> None:
    plan = blueprint(family, weights)
    for number, (name, part) in enumerate(plan.parts.items(), 1):
        advance(number / (len(plan.parts) + 1))
        with torch.no_grad():
            if bits and part.quantised:
                quantise(part, bits)
            graph = graph_of(part)
        openvino.save_model(graph, target / f"{name}.xml", compress_to_fp16=not part.quantised)
    for name, array in plan.arrays.items():
        np.save(target / f"{name}.npy", array.detach().numpy())
    for name in plan.files:
        shutil.copyfile(weights / name, target / name)
    float32 = [name for name, part in plan.parts.items() if part.float32]
    (target / "facts.json").write_text(json.dumps(plan.facts | {"float32": float32}))


def main() -> None:
    parent = Parent()
    family, weights, target, bits = parent.receive()
    try:
        convert(family, weights, target, bits, parent.send)
    except Exception as error:
        Path(target, CAUSE).write_text(root_cause(error), encoding="utf-8", errors="replace")
        raise


if __name__ == "__main__":
    main()
