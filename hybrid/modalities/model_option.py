"""The option by which a library names another model."""

import os

from hybrid.models.defaults import default_model
from hybrid.pipeline.options import Option


def model_option(name: str, family: str, what: str) -> Option:
    return Option(
        name,
        "NAME",
        f"{what}: its name on Hugging Face, or its folder.",
        scope="library",
        default=default_model(family),
        check=_lasting,
    )


def _lasting(name: str) -> str:
    """A folder's path is made absolute, since the library may next be opened from somewhere else."""
    return os.path.abspath(folder) if os.path.isdir(folder := os.path.expanduser(name)) else name
