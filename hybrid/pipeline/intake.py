"""Records the files that were found, and chooses the copy from which each recording is read."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from hybrid.base.bugs import explained
from hybrid.base.errors import HybridError
from hybrid.base.progress import Progress, Report
from hybrid.base.stamps import digest_of, stamp_of
from hybrid.media.discover import Found
from hybrid.pipeline.current_parts import choose_current_parts
from hybrid.pipeline.holdings import Holdings
from hybrid.pipeline.jobs import Event, Finished, Identify, Identity, Job
from hybrid.pipeline.recognition import Register, sources_of
from hybrid.pipeline.sidecars import sidecars_now, source_of
from hybrid.store import recordings
from hybrid.store.files import Copy, read_copies
from hybrid.store.recordings import Content, Recording, Sidecar

type RunJobs = Callable[[Iterable[tuple[int, Job]]], Iterator[tuple[int | None, Event | None]]]


class Arrival(NamedTuple):
    """A found recording. `stamps` has its copy and its `sidecars`; `out_of_reach` are sources not there now."""

    file: int
    path: str
    sidecars: tuple[str, ...]
    stamps: dict[str, str]
    shift: float
    out_of_reach: set[str]

    @property
    def size(self) -> int:
        return int(self.stamps[self.path].partition(":")[0])

    def is_unchanged(self) -> bool:
        try:
            return all(stamp_of(path) == stamp for path, stamp in self.stamps.items())
        except OSError:
            return False


class Intake(NamedTuple):
    """`paths` were all found to be recordings."""

    arrivals: list[Arrival]
    paths: set[str]
    moved: int


def take_in(holdings: Holdings, found: list[Found], failures: dict[str, str], run: RunJobs, report: Report) -> Intake:
    """New recordings are numbered in the order of `found`."""
    database, stamps = holdings.database, _stamps(found, failures)
    known = {copy.path: copy for copy in read_copies(database) if not copy.displaced}
    digests = {
        path: known[path].digest for path, stamp in stamps.items() if path in known and known[path].stamp == stamp
    }
    changed = _digests([path for path in stamps if path not in digests], stamps, failures, report)
    digests |= changed
    contents = recordings.read_contents(database)
    unnamed = {
        digest: path for path, digest in digests.items() if digest not in contents or not contents[digest].streams
    }
    identities = _identities(unnamed, stamps, run, report)
    for path, digest in list(digests.items()):
        if digest not in contents and isinstance(error := identities[digest], HybridError):
            failures[path] = explained(error)
            del digests[path]
    present, moved = [item for item in found if item.path in digests], 0
    if identities or changed or any(path in known for item in present for path in item.subtitles):
        with database.transaction():
            moved = _register(holdings, present, digests, stamps, changed, identities)
    return Intake(_arrivals(holdings, present), set(digests), moved)


def _stamps(found: list[Found], failures: dict[str, str]) -> dict[str, str]:
    stamps = {}
    for item in found:
        try:
            stamps[item.path] = stamp_of(item.path)
        except OSError as error:
            failures[item.path] = error.strerror or "cannot be read"
    return stamps


def _size(stamp: str) -> int:
    return int(stamp.partition(":")[0])


def _digests(paths: list[str], stamps: dict[str, str], failures: dict[str, str], report: Report) -> dict[str, str]:
    digests, done, total = {}, 0, sum(_size(stamps[path]) for path in paths)
    threads, task = ThreadPoolExecutor(4), f"Reading {len(paths):,} {'file' if len(paths) == 1 else 'files'}"
    try:
        for path, reading in [(path, threads.submit(digest_of, path)) for path in paths]:
            try:
                digests[path] = reading.result()
            except OSError as error:
                failures[path] = error.strerror or "cannot be read"
            report(Progress(task, done := done + _size(stamps[path]), total, "bytes", path))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
    return digests


def _identities(
    paths: dict[str, str], stamps: dict[str, str], run: RunJobs, report: Report
) -> dict[str, Identity | HybridError]:
    """For each digest, what its file is."""
    digests, identities = list(paths), dict[str, Identity | HybridError]()
    done, total = 0, sum(_size(stamps[path]) for path in paths.values())
    for number, event in run(enumerate(map(Identify, paths.values()))) if paths else ():
        if number is not None and isinstance(event, Finished) and event.outcome:
            identities[digests[number]], path = event.outcome, paths[digests[number]]
            report(Progress("Opening", done := done + _size(stamps[path]), total, "bytes", path))
    return identities


def _register(
    holdings: Holdings,
    found: list[Found],
    digests: dict[str, str],
    stamps: dict[str, str],
    changed: dict[str, str],
    identities: dict[str, Identity | HybridError],
) -> int:
    """Known bytes go first, so that a recording which has only moved is not taken to be replaced."""
    register, moved = Register(holdings), 0
    for digest, identity in identities.items():
        if isinstance(identity, Identity) and digest in register.contents and not register.contents[digest].streams:
            register.complete(digest, identity)
    for item in sorted(found, key=lambda item: digests[item.path] not in register.contents):
        digest, stamp = digests[item.path], stamps[item.path]
        if digest not in register.contents:
            if not isinstance(unknown := identities.get(digest), Identity):
                continue  # it was removed from the library a moment ago
            register.admit(item, digest, _size(stamp), unknown, changed)
        if item.path in changed:
            moved += register.place(item.path, digest, stamp)
        register.absorb_subtitles(item, register.contents[digest].file)
    register.tidy()
    holdings.database.changed()
    return moved


def _arrivals(holdings: Holdings, found: list[Found]) -> list[Arrival]:
    database = holdings.database
    copies, by_file = dict[int, list[Copy]](), dict[int, list[Found]]()
    for copy in read_copies(database):
        if not copy.displaced:
            copies.setdefault(copy.file, []).append(copy)
    file_at = {copy.path: copy.file for own in copies.values() for copy in own}
    for item in found:
        if item.path in file_at:
            by_file.setdefault(file_at[item.path], []).append(item)
    contents, every = recordings.read_contents(database), recordings.read_recordings(database)
    earlier = recordings.read_sidecars(database)
    arrivals, changes = [], []
    for file, items in by_file.items():
        recording, before = every[file], sorted(earlier.get(file, []))
        source = recording.sources.get("sidecars", "")
        sidecars = sidecars_now(file, items, before, {copy.path for copy in copies[file]}, source)
        # A library of an earlier format does not say beside which copy they lay.
        may_be_elsewhere = bool(source) and not sidecars and not before and len(items) < len(copies[file])
        arrival, sources = _arrival(recording, items, copies[file], contents, sidecars, may_be_elsewhere)
        arrivals.append(arrival)
        if sidecars != before or recording.sources | sources != recording.sources:
            changes.append((file, sidecars, sources))
    if changes:
        with database.transaction():
            for file, sidecars, sources in changes:
                recordings.write_sidecars(database, file, sidecars)
                recordings.set_sources(database, file, sources)
                choose_current_parts(holdings, file)
    return arrivals


def _arrival(
    recording: Recording,
    found: list[Found],
    copies: list[Copy],
    contents: dict[str, Content],
    sidecars: list[Sidecar],
    sidecars_may_be_elsewhere: bool,
) -> tuple[Arrival, dict[str, str]]:
    """With the sources that may differ between its copies. The copy with the subtitles, in it or beside it, is read."""
    chosen, here = [one for one in sidecars if one.chosen], {item.path for item in found}
    texts = {copy.path: sources_of(contents[copy.digest])["text"] for copy in copies}
    text = recording.sources.get("text", "")
    if not (text and text in texts.values()) and all(json.loads(contents[one.digest].streams or "0") for one in copies):
        text = max((texts[path] for path in here), default="")
    copy = max(
        (copy for copy in copies if copy.path in here),
        key=lambda copy: (texts[copy.path] == text, any(one.beside == copy.path for one in chosen), not copy.shift),
    )
    there = [one for one in chosen if os.path.exists(one.path)]
    out_of_reach = {"text"} if texts[copy.path] != text else set()
    if sidecars_may_be_elsewhere or any(one.beside not in here for one in chosen if one not in there):
        out_of_reach.add("sidecars")
    stamps = {copy.path: copy.stamp} | {one.path: one.stamp for one in there if one.beside in here}
    arrival = Arrival(recording.id, copy.path, tuple(one.path for one in chosen), stamps, copy.shift, out_of_reach)
    return arrival, {"text": text} | ({} if sidecars_may_be_elsewhere else {"sidecars": source_of(chosen)})
