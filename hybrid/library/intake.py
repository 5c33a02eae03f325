"""Gives each path the id of its content, so that a moved or copied file is known without analysis."""

import hashlib
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from hybrid.base.limits import SUBTITLE_BYTES
from hybrid.base.progress import Progress, Report
from hybrid.library.database import Database
from hybrid.library.files import stamp_of
from hybrid.media.discover import Found


class Known(NamedTuple):
    """`subtitles` names the content of the subtitle files beside the recording, and is empty with none."""

    found: Found
    file: int
    stamp: str
    subtitles: str


def full_stamp(found: Found) -> str:
    return " ".join(
        [stamp_of(found.path), *(stamp_of(path) + ascii(os.path.basename(path)) for path in found.subtitles)]
    )


def _digest(path: str) -> str:
    if not os.path.isfile(path):
        raise OSError(0, "not a regular file")
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _subtitles_digest(paths: Iterable[str]) -> str:
    readable = (path for path in paths if os.access(path, os.R_OK))
    return " ".join(
        sorted(_digest(path)[:16] if os.path.getsize(path) <= SUBTITLE_BYTES else "huge" for path in readable)
    )


def content_id(database: Database, digest: str, size: int) -> int:
    """Content that is new gets the next number."""
    if not database.value("SELECT id FROM files WHERE digest = ?", digest):
        database.rows("INSERT INTO files (digest, size) VALUES (?, ?)", digest, size)
    return int(database.value("SELECT id FROM files WHERE digest = ?", digest))


def take_in(
    database: Database, found: list[Found], failures: dict[str, str], report: Report
) -> tuple[list[Known], int]:
    """Every readable path with its content's id, and how many were moved. New content is numbered in order."""
    seen = {os.fsdecode(path): rest for path, *rest in database.rows("SELECT path, file, stamp, subtitles FROM paths")}
    known, changed = [], []
    for item in found:
        try:
            stamp = full_stamp(item)
        except OSError as error:
            failures[item.path] = error.strerror or "cannot be read"
            continue
        if item.path in seen and seen[item.path][1] == stamp:
            known.append(Known(item, *seen[item.path]))
        else:
            changed.append((item, stamp, int(stamp.split(":")[0])))

    def identify(change: tuple[Found, str, int]) -> tuple[str, str] | OSError:
        try:
            return _digest(change[0].path), _subtitles_digest(change[0].subtitles)
        except OSError as error:
            return error

    read, total, done = [], sum(size for _, _, size in changed), 0
    pool = ThreadPoolExecutor(4)
    try:
        for (item, stamp, size), digests in zip(changed, pool.map(identify, changed), strict=True):
            report(Progress("Reading", done := done + size, total, "bytes", item.path))
            if isinstance(digests, OSError):
                failures[item.path] = digests.strerror or "cannot be read"
            else:
                read.append((item, stamp, size, *digests))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    moved = 0
    if read:
        with database.transaction():
            for item, stamp, size, digest, subtitles in read:
                file = content_id(database, digest, size)
                places = database.rows("SELECT path FROM paths WHERE file = ?", file)
                gone = [path for (path,) in places if not os.path.lexists(path)]
                moved += bool(gone)
                # A subtitle file that stood alone is now part of the recording beside it.
                database.many(
                    "DELETE FROM paths WHERE path = ?", [(p,) for p in [*gone, *map(os.fsencode, item.subtitles)]]
                )
                database.rows(
                    "INSERT OR REPLACE INTO paths VALUES (?, ?, ?, ?)", os.fsencode(item.path), file, stamp, subtitles
                )
                known.append(Known(item, file, stamp, subtitles))
            database.changed()
    return sorted(known, key=lambda entry: entry.found.path), moved
