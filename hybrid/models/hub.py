"""Model weights, from a folder or the Hugging Face hub."""

import contextlib
import io
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

lazy from huggingface_hub import HfApi, RepoFile, constants, get_cached_repo_tree, hf_hub_url, snapshot_download
lazy from huggingface_hub.errors import CachedRepoTreeNotFoundError
lazy from huggingface_hub.file_download import repo_folder_name
lazy from huggingface_hub.utils import build_hf_headers, filter_repo_objects  # type: ignore[attr-defined]
lazy from tqdm import tqdm

from hybrid.base.cache import slug
from hybrid.base.errors import ModelError
from hybrid.base.places import cache_folder
from hybrid.base.progress import Progress, Report
from hybrid.models.defaults import REVISIONS
lazy from hybrid.models.download import RemoteFile, download, not_fetched

WEIGHT_FILES = ["*.json", "*.safetensors", "*.model", "*.txt"]
MODEL_CARD = "README.md"  # where some sentence models name their prefixes


def weights_folder(name: str, report: Report) -> Path:
    """Where `name`'s files are. The hub is asked only if some are missing or half fetched."""
    if Path(name).is_dir():
        return Path(name)
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    revision = REVISIONS.get(name)
    with contextlib.suppress(OSError, ValueError, CachedRepoTreeNotFoundError):
        # Without its listing, a part of a model would pass for the whole.
        get_cached_repo_tree(name, revision=revision)
        return Path(snapshot_download(name, revision=revision, allow_patterns=WEIGHT_FILES, local_files_only=True))
    try:
        return _fetch(name, revision, report)
    except Exception as error:
        raise not_fetched(name, error) from error


def fetch_one(
    name: str, choose: Callable[[list[str]], str | None], pinned: tuple[str, str] | None, report: Report
) -> Path | None:
    """One file of a model: the `pinned` one, with that SHA-256, or else what `choose` takes from its list."""
    task = f"Downloading {name}"
    try:
        listed = () if pinned else HfApi().list_repo_tree(name)
        sums = {file.path: file.lfs.sha256 if file.lfs else None for file in listed if isinstance(file, RepoFile)}
        if (file := pinned[0] if pinned else choose(list(sums))) is None:
            return None
        remote = RemoteFile(hf_hub_url(name, file), pinned[1] if pinned else sums[file], build_hf_headers())
        target = cache_folder() / "downloads" / f"{slug(name)}-{slug(file)}"
        download(remote, target, target.parent, lambda done, total: report(Progress(task, done, total or 0, "bytes")))
    except Exception as error:
        raise not_fetched(name, error) from error
    return target


def _fetch(name: str, revision: str | None, report: Report) -> Path:
    """The hub's library cannot go on with a killed download, so the files are put in its cache for it to find."""
    hub, wanted = HfApi(), [*WEIGHT_FILES, MODEL_CARD]
    commit = revision or str(hub.repo_info(name).sha)
    listed = (file for file in hub.list_repo_tree(name, revision=commit, recursive=True) if isinstance(file, RepoFile))
    files = list(filter_repo_objects(listed, allow_patterns=wanted, key=lambda file: file.path))
    if not any(file.path.endswith(".safetensors") for file in files):
        raise ModelError("it has no safetensors weights, and other kinds can run code")
    store = Path(constants.HF_HUB_CACHE, repo_folder_name(repo_id=name, repo_type="model"))
    task, total = f"Downloading {name}", sum(file.size for file in files)

    def advance(before: int, here: int, _: int | None) -> None:
        report(Progress(task, min(before + here, total - 1), total, "bytes"))

    done = 0
    for file in files:
        place = Path("snapshots", commit, file.path)
        if ".." in place.parts or place.is_absolute():
            raise ModelError(f"it lists a file outside itself, {file.path!r}")
        url = hf_hub_url(name, file.path, revision=commit)
        remote = RemoteFile(url, file.lfs.sha256 if file.lfs else None, build_hf_headers())
        download(remote, store / place, store / "blobs", partial(advance, done))
        done += file.size
    report(Progress(task, total, total, "bytes"))

    class NoBar(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*arguments, **options | {"file": io.StringIO()})

    return Path(snapshot_download(name, revision=revision, allow_patterns=wanted, tqdm_class=NoBar))
