"""Adding, listing and undoing corrections."""

import dataclasses
from collections import Counter
from collections.abc import Iterator

from hybrid.base.errors import UsageError
from hybrid.base.records import Transcript
from hybrid.modalities.transcripts import merged_transcripts
from hybrid.modalities.words.corrections import corrected, may_hold, times_of
from hybrid.pipeline.holdings import Holdings
from hybrid.store.corrections import Correction, delete_correction, read_corrections, write_correction
from hybrid.store.files import revise
from hybrid.store.recordings import read_recordings


def _transcripts(
    holdings: Holdings, only: int | None, wrong: str = ""
) -> Iterator[tuple[int, Transcript, dict[int, int]]]:
    """Each corrected transcript with its file, and how many places each correction changed in it.

    Those that cannot hold `wrong` are left out.
    """
    rules = read_corrections(holdings.database)
    for file, recording in read_recordings(holdings.database, only).items():
        for transcript in merged_transcripts(holdings.findings(recording)) if recording.is_listed else ():
            if may_hold(transcript, wrong, rules):
                yield file, *corrected(transcript, [rule for rule in rules if rule.file in (None, file)])


def add_correction(holdings: Holdings, wrong: str, right: str, file: int | None, time: float | None) -> int:
    if not wrong.split() or not right.split():
        raise UsageError("A correction needs both the wrong words and the right ones.")
    if time is not None and file is None:
        raise UsageError("To correct the words at one time, also say which file they are in.")
    database, places = holdings.database, dict[int, list[float]]()
    if file is not None and not read_recordings(database, file):
        raise UsageError(f"There is no file {file} in this library.")
    with database.transaction():
        for number, transcript, _ in _transcripts(holdings, file, wrong):
            if times := times_of(transcript, wrong):
                places.setdefault(number, []).extend(times)
        if time is not None and file is not None:
            if file not in places:
                return 0
            nearest = min(places[file], key=lambda start: abs(start - time))
            places[file] = [nearest]
        write_correction(database, Correction(0, file, None if time is None else places[file or 0][0], wrong, right))
        for number in places:
            revise(database, number)
    return sum(map(len, places.values()))


def list_corrections(holdings: Holdings) -> list[Correction]:
    rules, places = read_corrections(holdings.database), Counter[int]()
    for *_, counts in _transcripts(holdings, None) if rules else ():
        places.update(counts)
    return [dataclasses.replace(rule, places=places[rule.id]) for rule in rules]


def undo_correction(holdings: Holdings, number: int) -> None:
    database = holdings.database
    if (rule := next((rule for rule in read_corrections(database) if rule.id == number), None)) is None:
        raise UsageError(f"There is no correction {number}. `hybrid corrections` lists them.")
    with database.transaction():
        changed = {file for file, _, counts in _transcripts(holdings, rule.file, rule.wrong) if number in counts}
        delete_correction(database, number)
        for file in changed:
            revise(database, file)
