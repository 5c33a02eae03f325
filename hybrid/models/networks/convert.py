"""Converts a model for OpenVINO, in a process of its own so that torch's memory is given back."""

import json
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from hybrid.processes import claim_stdout, exit_with_parent


def convert(family: str, weights: Path, target: Path, bits: int, advance: Callable[[float], None]) -> None:
    import numpy as np
    import openvino
    import torch

    from hybrid.models.networks.blueprint import blueprint
    from hybrid.models.networks.quantise import quantise

    plan = blueprint(family, weights)
    for number, (name, part) in enumerate(plan.parts.items(), 1):
        advance(number / (len(plan.parts) + 1))
        with torch.no_grad():
            if bits and part.quantised:
                quantise(part, bits)
            shapes = [openvino.PartialShape(list(shape)) for shape in part.shapes]
            graph = openvino.convert_model(part.module, example_input=part.example, input=shapes)
        openvino.save_model(graph, target / f"{name}.xml", compress_to_fp16=not part.quantised)
    for name, array in plan.arrays.items():
        np.save(target / f"{name}.npy", array.detach().numpy())
    for name in plan.files:
        shutil.copyfile(weights / name, target / name)
    float32 = [name for name, part in plan.parts.items() if part.float32]
    (target / "facts.json").write_text(json.dumps(plan.facts | {"float32": float32}))
    advance(1.0)


def main() -> None:
    parent = claim_stdout()
    exit_with_parent()

    def advance(share: float) -> None:
        parent.write(f"{share}\n".encode())
        parent.flush()

    family, weights, target, bits = sys.argv[1:]
    convert(family, Path(weights), Path(target), int(bits), advance)


if __name__ == "__main__":
    main()
