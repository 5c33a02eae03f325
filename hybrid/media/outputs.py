"""The one guard on every file that hybrid writes for the user."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

lazy from PIL import Image

from hybrid.base.errors import HybridError, MediaError, UsageError
from hybrid.base.places import given_path, is_in_a_library, is_library_file
lazy from hybrid.media.container import Media
lazy from hybrid.media.photos import open_photo

# Written into our pictures and films, which is how one of ours is told from a recording.
MARK = "Exported by hybrid"
_EXIF_SOFTWARE = 0x0131

type Spared = Iterable[str | os.PathLike[str]]


def picture_mark() -> Image.Exif:
    exif = Image.Exif()
    exif[_EXIF_SOFTWARE] = MARK
    return exif


def check_output(path: Path, *, force: bool, spare: Spared = ()) -> None:
    """Raises unless `path` may be written. Not even `force` replaces a recording, a library or one of `spare`."""
    if is_in_a_library(path):
        raise UsageError(f"{path} is part of a library, and is never written to. Give another name.")
    if not os.path.lexists(path):
        return
    if not path.is_file() or path.is_symlink():
        raise UsageError(f"{path} is a folder, a link or a device, and is never replaced. Give another name.")
    if any(os.path.exists(other) and path.samefile(other) for other in spare):
        raise UsageError(f"{path} is one of the files that hybrid reads, and is never written to. Give another name.")
    if _is_someones_media(path):
        raise UsageError(f"{path} is a recording or picture that hybrid did not make, and is never replaced.")
    if not force:
        raise UsageError(f"{path} already exists. Give another name, or --force to replace it.")


def _is_someones_media(path: Path) -> bool:
    if is_library_file(path):  # a backup, whose thumbnails and vectors can look like a stream to FFmpeg
        return False
    with suppress(MediaError), open_photo(str(path)) as photo:
        return photo.getexif().get(_EXIF_SOFTWARE) != MARK
    with suppress(MediaError), Media(str(path)) as media:
        return MARK not in media.container.metadata.values()
    return False


@contextmanager
def new_file(path: str | os.PathLike[str], *, force: bool, spare: Spared = ()) -> Iterator[Path]:
    """Where to write `path`. It appears whole or not at all, and only if `check_output` allows it."""
    path = given_path(path)
    check_output(path, force=force, spare=spare)
    existed, draft = path.exists(), path.with_name(f".draft-{secrets.token_hex(8)}{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(exist_ok=False)
        try:
            yield draft
            if not existed:  # a long export leaves time for someone else to take the name
                check_output(path, force=force)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise HybridError(f"{path} cannot be written: {error.strerror}") from error
