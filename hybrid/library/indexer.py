"""Brings a library up to date with files on disk."""

import dataclasses
import json
import os
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hybrid.analysis.job import Job
from hybrid.analysis.local import run_locally
from hybrid.base.errors import HybridError, MediaError
from hybrid.base.progress import Progress, Report
from hybrid.base.records import Record, Shot
from hybrid.library.database import Database
from hybrid.library.intake import Known, full_stamp, take_in
from hybrid.library.needs import made_recipes, needed_parts, speech_options
from hybrid.media.discover import discover
from hybrid.modalities.shots.reference import Reference, read_references, video_name
from hybrid.settings import Settings
lazy from hybrid.analysis.cluster import run_on_cluster
lazy from hybrid.library.store import read_shots, read_transcript, write_record

_DERIVE_SECONDS = 5.0


@dataclass
class IndexReport:
    """What a run did. `partial` and `failed` give each path its cause."""

    indexed: list[str] = field(default_factory=list)
    unchanged: int = 0
    moved: int = 0
    partial: dict[str, str] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)


def index_paths(
    database: Database, paths: Iterable[str | Path], settings: Settings, report: Report, derive: Callable[[], object]
) -> IndexReport:
    """`derive` extends the indexes; it is called now and then, so that searches see finished files."""
    references = read_references(Path(settings.shots)) if settings.shots else {}
    discovery = discover(paths, avoid=database.folder)
    found, failures = discovery.found, discovery.problems
    if settings.shots:
        found = _with_references(found, references, failures)
    known, moved = take_in(database, found, failures, report)
    result = IndexReport(moved=moved, failed=failures)
    work = _plan(database, known, settings, references)
    result.unchanged = len(known) - len(work)
    # Bytes stand in for work, with a floor so that small files count too.
    weights = {file: int(entry.stamp.split(":")[0]) + 200_000 for file, (entry, _) in work.items()}
    total, shares, finished, derived = sum(weights.values()), dict[int, float](), 0, time.monotonic()

    def advance(file: int, share: float, problem: str = "") -> None:
        shares[file] = share
        done = finished + sum(weights[number] * part for number, part in shares.items())
        report(Progress("Indexing", done, total, detail=work[file][0].found.path, problem=problem))

    jobs = ((file, _job(database, entry, needs, settings, references)) for file, (entry, needs) in work.items())
    for file, outcome in _outcomes(jobs, settings, report, advance) if work else ():
        entry, needs = work[file]
        problem = _store(database, entry, needs, outcome, result)
        finished += weights[file]
        advance(file, 0.0, problem)
        del shares[file]
        if time.monotonic() - derived > _DERIVE_SECONDS:
            derive()
            derived = time.monotonic()
    _note_failures(database, {entry.found.path for entry in known}, failures)
    return result


def _with_references(found: list[Any], references: dict[str, Reference], failures: dict[str, str]) -> list[Any]:
    """Detected shots would get ids that could clash with the reference's, so unlisted files are refused."""
    for item in found:
        if video_name(item.path).casefold() not in references:
            failures[item.path] = "the shot reference has no shots for it"
    return [item for item in found if item.path not in failures]


def _plan(
    database: Database, known: list[Known], settings: Settings, references: dict[str, Reference]
) -> dict[int, tuple[Known, dict[str, Any]]]:
    recipes = dict(database.rows("SELECT id, recipes FROM files"))
    chosen: dict[int, Known] = {}
    for entry in known:
        earlier = chosen.get(entry.file)
        # Of several copies, one with subtitles speaks for all: the one that did before, if it is here.
        used_before = entry.subtitles and json.dumps(entry.subtitles) in recipes[entry.file]
        if earlier is None or used_before or (entry.subtitles and not earlier.subtitles):
            chosen[entry.file] = entry
    work = {}
    for file, entry in chosen.items():
        path = entry.found.path
        reference = references.get(video_name(path).casefold())
        if needs := needed_parts(path, json.loads(recipes[file]), settings, entry.subtitles, reference):
            work[file] = (entry, needs)
    return work


def _job(
    database: Database, entry: Known, needs: dict[str, Any], settings: Settings, references: dict[str, Reference]
) -> Job:

    path = entry.found.path
    reference = references.get(video_name(path).casefold())
    if reference is None and needs.get("shots", "detected") != "detected":
        shots: list[Shot] = read_shots(database, entry.file)
        reference = Reference(tuple((shot.shot or "", shot.start) for shot in shots), in_frames=False)
    transcript = None if "speech" in needs else read_transcript(database, entry.file)
    settings = dataclasses.replace(settings, **speech_options(needs))
    return Job(path, settings, frozenset(needs), entry.found.subtitles, reference, transcript)


def _outcomes(
    jobs: Iterable[tuple[int, Job]], settings: Settings, report: Report, advance: Callable[[int, float], None]
) -> Iterator[tuple[int, Record | HybridError]]:
    if settings.cluster:
        return run_on_cluster(jobs, settings.cluster)
    return run_locally(jobs, settings.jobs, report, advance)


def _store(
    database: Database, entry: Known, needs: dict[str, Any], outcome: Record | HybridError, result: IndexReport
) -> str:
    """Write one outcome, and return what was wrong with the file, if anything."""

    path = entry.found.path
    try:
        if isinstance(outcome, HybridError):
            raise outcome
        if not os.path.exists(path) or full_stamp(entry.found) != entry.stamp:
            raise MediaError("it changed while it was being read; the next run will take it whole")
        write_record(database, entry.file, outcome, made_recipes(needs, outcome))
    except (MediaError, FileNotFoundError) as error:
        result.failed[path] = str(error)
        return str(error)
    result.indexed.append(path)
    if outcome.problems:
        result.partial[path] = "; ".join(outcome.problems)
    return result.partial.get(path, "")


def _note_failures(database: Database, tried: set[str], failures: dict[str, str]) -> None:
    earlier = [path for (path,) in database.rows("SELECT path FROM failures")]
    cleared = [(path,) for path in earlier if os.fsdecode(path) in tried or not os.path.lexists(path)]
    database.many("DELETE FROM failures WHERE path = ?", cleared)
    lasting = [
        (os.fsencode(path), ascii(cause)[1:-1] if not cause.isprintable() else cause)
        for path, cause in failures.items()
        if os.path.lexists(path)
    ]
    database.many("INSERT OR REPLACE INTO failures VALUES (?, ?)", lasting)


def analyse_alone(path: str, parts: set[str], settings: Settings, report: Report) -> Record:
    """Analyse a file that is in no library."""
    discovery = discover([path])
    found, failures = discovery.found, discovery.problems
    if failures or os.path.isdir(path):
        raise MediaError(f"{path}: {next(iter(failures.values()), 'a folder, not a file')}")
    references = read_references(Path(settings.shots)) if settings.shots else {}
    job = Job(
        found[0].path, settings, frozenset(parts), found[0].subtitles, references.get(video_name(path).casefold())
    )
    [(_, outcome)] = _outcomes(
        [(0, job)], settings, report, lambda _, share: report(Progress("Reading", share, 1.0, detail=path))
    )
    if isinstance(outcome, HybridError):
        raise type(outcome)(f"{path}: {outcome}")
    return outcome
