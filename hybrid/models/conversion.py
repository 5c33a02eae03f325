"""A model's folders in the cache: its converted networks, and the weights that a GPU reads."""

import os
import shutil
import signal
import tempfile
from functools import partial
from pathlib import Path

lazy from filelock import FileLock

from hybrid.base.cache import fingerprint, slug
from hybrid.base.errors import ModelError
from hybrid.base.places import cache_folder
from hybrid.base.processes import Helper
from hybrid.base.progress import Progress, Report
from hybrid.models.defaults import REVISIONS
from hybrid.models.hub import WEIGHT_FILES, weights_folder
from hybrid.models.networks import CAUSE
from hybrid.models.preparing import prepared_once, preparing_task
from hybrid.models.processor import weight_bits
from hybrid.models.ready_made import NETWORKS, gather

_CONVERSION_VERSION = 5


def converted_folder(family: str, name: str) -> Path:
    # A folder's files can change under its name; a hub name is pinned, or else fetched once and then kept.
    files = _model_files(Path(name), family) if Path(name).is_dir() else []
    stamps = [(str(file), file.stat().st_mtime_ns) for file in files]
    key = fingerprint(family, name, REVISIONS.get(name), stamps, weight_bits(), _CONVERSION_VERSION)
    return cache_folder() / "models" / f"{slug(name)}-{key}"


def gpu_weights_folder(family: str, name: str) -> Path:
    return Path(name) if Path(name).is_dir() else converted_folder(family, name) / "weights"


def converted(family: str, name: str, report: Report) -> Path:
    def convert(draft: Path, report: Report) -> None:
        weights = weights_folder(name, report)
        # One at a time, however many models are wanted at once, since each takes gigabytes.
        with FileLock(cache_folder() / "models" / "converting.lock"), tempfile.TemporaryFile() as log:
            helper = Helper("hybrid.models.networks.convert", errors=log)
            try:
                helper.send((family, weights.absolute(), draft, weight_bits()))
                for share in helper.messages():
                    report(Progress(preparing_task(name), share, 1.0))
                status = helper.process.wait()
            finally:
                helper.stop()
            if status:
                log.seek(0)
                cause = _cause(status, draft / CAUSE, log.read().decode(errors="replace"))
                raise ModelError(f"{name} could not be prepared as a {family} model: {cause}")

    make = partial(gather, family, name) if family in NETWORKS else convert
    return prepared_once(converted_folder(family, name), make, name, report)


def gpu_weights(family: str, name: str, report: Report) -> Path:
    """Kept in our own cache, so that a copy of it is all that an offline machine needs."""

    def link(draft: Path, report: Report) -> None:
        weights = weights_folder(name, report)
        for file in _model_files(weights, family):
            target = draft / file.relative_to(weights)
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                os.link(file.resolve(), target)
            except OSError:  # another disk
                shutil.copyfile(file, target)

    converted(family, name, report)
    return prepared_once(gpu_weights_folder(family, name), link, name, report)


def _model_files(folder: Path, family: str) -> list[Path]:
    patterns = ("*.onnx", "*.tflite") if family in NETWORKS else WEIGHT_FILES
    # A sentence model keeps its pooling one folder down.
    found = (file for depth in ("", "*/") for pattern in patterns for file in folder.glob(depth + pattern))
    return sorted(file for file in found if file.is_file())


def _cause(status: int, written: Path, log: str) -> str:
    if written.exists() and (cause := written.read_text(encoding="utf-8")):
        return cause
    if status == -9:
        return "the converter was killed, most likely for lack of memory; it needs about 3 GB"
    if status < 0:
        return f"the converter crashed ({signal.strsignal(-status)})"
    return next(reversed(log.strip().splitlines()), f"the converter stopped with status {status}")
