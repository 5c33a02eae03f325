"""Fetching one file. This and `hub.py` are the only code that goes online."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

lazy import httpx2
lazy from filelock import FileLock
lazy from huggingface_hub import constants, get_session

from hybrid.base.errors import ModelError

_FRUITLESS_TRIES = 3


@dataclass(frozen=True)
class RemoteFile:
    url: str
    sha256: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)


def download(remote: RemoteFile, target: Path, workshop: Path, advance: Callable[[int, int | None], None]) -> None:
    """Make `target`, whole or not at all. What a killed process left in `workshop` is taken up, not fetched again.

    `advance` is told the bytes that are here, and how many there will be.
    """
    workshop.mkdir(parents=True, exist_ok=True)
    part = workshop / f"{remote.sha256 or hashlib.sha256(remote.url.encode()).hexdigest()}.hybrid-part"
    with FileLock(part.with_suffix(".hybrid-lock")):
        if target.exists():
            return
        # What was left may be spoilt, as by a power cut, so it earns one more try from the start.
        for _ in range(1 + part.exists()):
            _complete(remote, part, advance)
            if _is_sound(part, remote):
                target.parent.mkdir(parents=True, exist_ok=True)
                part.replace(target)
                return
            part.unlink()
    raise ModelError(f"{target.name} is not the file that was expected: its SHA-256 differs")


def _is_sound(part: Path, remote: RemoteFile) -> bool:
    with part.open("rb") as file:
        return remote.sha256 in (None, hashlib.file_digest(file, "sha256").hexdigest())


def _complete(remote: RemoteFile, part: Path, advance: Callable[[int, int | None], None]) -> None:
    """A broken connection is made again for as long as that brings the end nearer."""
    part.touch()
    fruitless, most = 0, part.stat().st_size
    while True:
        try:
            return _append(remote, part, advance)
        except httpx2.TransportError:
            fruitless = 0 if part.stat().st_size > most else fruitless + 1
            most = max(most, part.stat().st_size)
            if fruitless == _FRUITLESS_TRIES:
                raise


def _append(remote: RemoteFile, part: Path, advance: Callable[[int, int | None], None]) -> None:
    here = part.stat().st_size
    headers = {**remote.headers, "Accept-Encoding": "identity"} | ({"Range": f"bytes={here}-"} if here else {})
    with get_session().stream(
        "GET", remote.url, headers=headers, follow_redirects=True, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT
    ) as response:
        if response.status_code == httpx2.codes.RANGE_NOT_SATISFIABLE:
            return  # all of it is here
        response.raise_for_status()
        with part.open("ab" if response.status_code == httpx2.codes.PARTIAL_CONTENT else "wb") as file:
            length = response.headers.get("Content-Length")
            total, told = file.tell() + int(length) if length else None, 0
            for chunk in response.iter_bytes():
                file.write(chunk)
                if file.tell() - told >= 2**22:
                    advance(told := file.tell(), total)


def not_fetched(name: str, error: Exception) -> ModelError:
    cause = next(iter(str(error).strip().splitlines()), type(error).__name__).rstrip(".")
    return ModelError(
        f"The model {name} could not be fetched: {cause} (for a machine that is offline, see `hybrid models --help`)"
    )
