"""Telling whether a file has changed, quickly or for certain."""

import os
lazy import hashlib


def stamp_of(path: str) -> str:
    """Changes whenever the file does. The change time catches an edit that kept the size and date."""
    status = os.stat(path)
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def digest_of(path: str) -> str:
    if not os.path.isfile(path):
        raise OSError(0, "not a regular file")
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_gone(path: str) -> bool:
    """True only if there is surely nothing there; a folder that cannot be read may still hold it."""
    try:
        os.stat(path)
    except FileNotFoundError, NotADirectoryError:
        return True
    except OSError:
        pass
    return False
