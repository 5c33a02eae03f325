"""A person's pass over a topic file: their judgements, their run, and the time that each topic took."""

import os
import threading
import time
from collections import defaultdict
from dataclasses import dataclass

lazy from filelock import SoftFileLock, Timeout

from hybrid.base.errors import HybridError, UsageError
from hybrid.base.places import given_path
from hybrid.evaluation.judgement_file import JudgementFile, Place
from hybrid.evaluation.judging_records import JudgingRecords, Ranking, rewrite
from hybrid.evaluation.runs import DEPTH
from hybrid.evaluation.topics import Topic, read_topics
from hybrid.media.outputs import check_output

_LOCK_SECONDS = 20  # a save takes well under one, so whoever holds the lock this long is stuck


@dataclass
class Verdict:
    """One judgement, and the grade that it took the place of. None is no line in the file."""

    topic: str
    shot: str
    grade: int | None
    before: int | None


class JudgingSession:
    """Takes up the judgements at `path` if there are any. The run and the times are written beside them.

    Only `save` writes, and only what was done here, so several people may judge into one file. It may run on
    another thread than the rest. `note` says how the file's topic ids were matched, if they differ.
    """

    def __init__(self, topics: str | os.PathLike[str], path: str | os.PathLike[str]) -> None:
        self.topics, self.path = read_topics(topics), given_path(path).resolve()
        check_output(self.path, force=True, spare=[given_path(topics)])
        if not all(os.access(place, os.W_OK) for place in (self.path, self.path.parent) if place.exists()):
            raise UsageError(f"{self.path} cannot be written, so nothing that you judge would be kept.")
        JudgingRecords(self.path)
        file = self._read()
        self.note, self._stored = file.note, file.grades
        self.at, self._since = 0, time.monotonic()
        self._lock = threading.RLock()
        self._unsaved: list[tuple[Verdict, bool]] = []  # each, and whether it is being undone
        self._seconds = defaultdict[str, float](float)
        self._found: dict[str, tuple[Ranking, bool]] = {}
        self._searched: dict[str, Ranking] = {}
        self._written: dict[str, Ranking] = {}

    def _read(self) -> JudgementFile:
        return JudgementFile(self.path, [topic.id for topic in self.topics])

    @property
    def topic(self) -> Topic:
        return self.topics[self.at]

    @property
    def grades(self) -> dict[str, int]:
        """The present topic's shots: above 0 relevant, 0 not, below 0 pooled and waiting."""
        with self._lock:
            grades: dict[str, int | None] = dict(self._stored[self.topic.id])
            for verdict, undone in self._unsaved:
                if verdict.topic == self.topic.id:
                    grades[verdict.shot] = verdict.before if undone else verdict.grade
        return {shot: grade for shot, grade in grades.items() if grade is not None}

    def judge(self, shot: str, relevant: bool | None) -> Verdict:
        """None takes a judgement back, and leaves the shot waiting. A shot graded 2 that is relevant stays 2."""
        before = self.grades.get(shot)
        if relevant is None:
            return self.grade(shot, None if before is None else -1)
        return self.grade(shot, max(before or 0, 1) if relevant else 0)

    def grade(self, shot: str, grade: int | None) -> Verdict:
        """Give a shot exactly this grade, whatever it had."""
        self.redo(verdict := Verdict(self.topic.id, shot, grade, self.grades.get(shot)))
        return verdict

    def undo(self, verdict: Verdict) -> None:
        with self._lock:
            self._unsaved.append((verdict, True))

    def redo(self, verdict: Verdict) -> None:
        with self._lock:
            self._unsaved.append((verdict, False))

    def found(self, topic: str, ranking: Ranking, *, asked: bool = True) -> None:
        """Note a topic's latest ranking. One that the person has not `asked` for never replaces an earlier one."""
        with self._lock:
            self._found[topic] = ranking, asked

    def move(self, step: int) -> None:
        with self._lock:
            self._count_time()
            self.at = (self.at + step) % len(self.topics)

    def _count_time(self) -> None:
        now = time.monotonic()
        self._seconds[self.topic.id] += now - self._since
        self._since = now

    def save(self) -> list[str]:
        """Returns a line for each shot that someone else judged otherwise meanwhile. A failed save can be repeated."""
        try:
            # Unlike a system lock, this kind leaves no file, and holds between machines that share a folder.
            with SoftFileLock(self.path.with_name(f".{self.path.name}.hybrid-lock"), timeout=_LOCK_SECONDS):
                judged, clashes = self._save_judgements()
                self._save_records(judged)
        except Timeout as error:
            raise HybridError(f"{self.path} is in use. If nobody else is judging, delete {error.lock_file}.") from None
        except OSError as error:
            raise HybridError(f"{self.path} cannot be written: {error.strerror}") from error
        return clashes

    def _save_judgements(self) -> tuple[set[str], list[str]]:
        file, changes, clashes = self._read(), dict[Place, int | None](), []
        with self._lock:
            unsaved = list(self._unsaved)
        for verdict, undone in unsaved:
            place = verdict.topic, verdict.shot
            now = changes.get(place, file.grades[verdict.topic].get(verdict.shot))
            if undone:
                # What someone has said of the shot since is theirs, and stays.
                changes[place] = verdict.before if now == verdict.grade else now
                continue
            if now is not None and now >= 0 and now not in (verdict.before, verdict.grade):
                clashes.append(
                    f"Someone else graded {verdict.shot} as {now} for topic {verdict.topic}. Undo restores it."
                )
            changes[place], verdict.before = verdict.grade, now
        changes = {place: grade for place, grade in changes.items() if grade != file.grades[place[0]].get(place[1])}
        if changes:
            rewrite(self.path, file.changed(changes))
            file = self._read()
        with self._lock:
            self._stored, self._unsaved = file.grades, self._unsaved[len(unsaved) :]
        return {topic for topic, _ in changes}, clashes

    def _save_records(self, judged: set[str]) -> None:
        """The run lists the shots judged relevant, then the rest of the latest ranking less those judged not."""
        records, rankings = JudgingRecords(self.path), {}
        with self._lock:
            self._count_time()
            found, seconds = (
                dict(self._found),
                {topic: round(max(0.0, spent), 1) for topic, spent in self._seconds.items()},
            )
        records.add_seconds(seconds)
        with self._lock:
            for topic, spent in seconds.items():
                self._seconds[topic] -= spent
        for topic in sorted(judged | found.keys()):
            stored, (ranking, asked) = records.ranking(topic), found.get(topic, ([], False))
            if asked or (ranking and not stored):
                self._searched[topic] = ranking
            elif stored != self._written.get(topic):
                self._searched[topic] = stored  # from an earlier day's judging, or from someone else
            grades = self._stored[topic]
            rest = [entry for entry in self._searched.get(topic, ()) if grades.get(entry[0], -1) < 0]
            rankings[topic] = ([(shot, 1.0) for shot, grade in grades.items() if grade > 0] + rest)[:DEPTH]
        records.set_rankings(rankings)
        self._written |= {topic: records.ranking(topic) for topic in rankings}
        with self._lock:
            self._found = {topic: latest for topic, latest in self._found.items() if latest is not found.get(topic)}
