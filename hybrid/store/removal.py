"""Forgetting recordings. Only the library is changed, never the files."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from hybrid.base.globs import glob_matcher
from hybrid.base.stamps import is_gone
from hybrid.store.database import Database
from hybrid.store.files import Copy, read_copies
from hybrid.store.recordings import forget_copies, read_failures, read_folders, read_recordings, write_failures
from hybrid.store.work import PeoplesWork, work_on


@dataclass(frozen=True)
class Removal:
    """What would be forgotten. `files` go whole, with `work`; `other_copies` are of recordings that stay.

    `unreadable` are paths that were not taken for offline, since their folder merely cannot be read.
    """

    files: list[int]
    work: PeoplesWork
    other_copies: list[Copy]
    failures: list[str]
    folders: list[str]
    unreadable: list[str]


def path_matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """Tests a path against paths, folders and globs."""
    places = tuple(os.path.join(os.path.abspath(pattern), "") for pattern in patterns)
    # A name that exists here means that file, not its namesakes in other folders.
    globs = [glob_matcher(pattern) for pattern in patterns if not os.path.lexists(pattern)]
    return lambda path: os.path.join(path, "").startswith(places) or any(matches(path) for matches in globs)


def plan_removal(
    database: Database, patterns: Sequence[str] = (), whole: Iterable[int] = (), *, offline: bool, replaced: bool
) -> Removal:
    is_named, copies = path_matcher(patterns), dict[int, list[Copy]]()
    for copy in read_copies(database):
        copies.setdefault(copy.file, []).append(copy)
    files, other_copies, unreadable = set(whole), [], []
    # A path names the recording that is there, and not an earlier one whose place it took.
    taken = {copy.path for own in copies.values() for copy in own if not copy.displaced}
    for file, own in copies.items():
        named = [copy for copy in own if is_named(copy.path) and not (copy.displaced and copy.path in taken)]
        is_offline = offline and not any(copy.is_there for copy in own)
        doubtful = [copy.path for copy in own if is_offline and not copy.displaced and not is_gone(copy.path)]
        if len(named) == len(own) or (is_offline and not doubtful):
            files.add(file)
        elif file not in files:
            other_copies += named
            unreadable += doubtful
    if replaced:
        files |= {file for file, one in read_recordings(database).items() if one.is_listed and file not in copies}
    failures, folders = (list(filter(is_named, paths)) for paths in (read_failures(database), read_folders(database)))
    return Removal(sorted(files), work_on(database, files), other_copies, failures, folders, unreadable)


def remove(database: Database, removal: Removal) -> None:
    if not (removal.files or removal.other_copies or removal.failures or removal.folders):
        return
    with database.transaction():
        database.write_many("DELETE FROM files WHERE id = ?", ((file,) for file in removal.files))
        forget_copies(database, removal.other_copies)
        beside = ((copy.file, os.fsencode(copy.path)) for copy in removal.other_copies)
        database.write_many("DELETE FROM sidecars WHERE file = ? AND beside = ?", beside)
        database.write_many("DELETE FROM folders WHERE path = ?", ((os.fsencode(path),) for path in removal.folders))
        write_failures(database, removal.failures, {})
        database.changed()


def forget_recording(database: Database, file: int) -> None:
    database.write("DELETE FROM files WHERE id = ?", file)
