"""Model weights, from a folder or the Hugging Face hub. This is the only code that goes online."""

import contextlib
import io
import logging
from pathlib import Path
from typing import Any

lazy from huggingface_hub import get_cached_repo_tree, snapshot_download
lazy from huggingface_hub.errors import CachedRepoTreeNotFoundError
lazy from tqdm import tqdm

from hybrid.base.errors import HybridError
from hybrid.base.progress import Progress, Report

_WANTED = ["*.json", "*.safetensors", "*.model", "*.txt"]


def weights_folder(name: str, report: Report) -> Path:
    """Where `name`'s files are. The hub is asked only if some are missing or half fetched."""
    if Path(name).is_dir():
        return Path(name)
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    with contextlib.suppress(OSError, ValueError, CachedRepoTreeNotFoundError):
        get_cached_repo_tree(name)  # without its listing, a part of a model would pass for the whole
        return Path(snapshot_download(name, allow_patterns=_WANTED, local_files_only=True))
    task, sizes = f"Downloading {name}", []

    class Reporter(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*arguments, **options | {"file": io.StringIO(), "disable": False})

        def display(self, *arguments: Any, **options: Any) -> None:
            if self.unit == "B" and self.total and self.n < self.total:
                sizes.append(self.total)
                report(Progress(task, self.n, self.total, "bytes"))

    try:
        folder = snapshot_download(name, allow_patterns=_WANTED, tqdm_class=Reporter)
    except Exception as error:
        cause = str(error).strip().splitlines()[0]
        raise HybridError(
            f"The model {name} could not be fetched: {cause} "
            "(for a machine that is offline, see `hybrid models --help`)"
        ) from error
    if sizes:
        report(Progress(task, sizes[-1], sizes[-1], "bytes"))
    return Path(folder)
