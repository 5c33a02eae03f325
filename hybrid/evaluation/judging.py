"""A person's pass over a topic file: their judgements, their run, and the time that each topic took."""

import os
import time
from pathlib import Path

from hybrid.base.errors import UsageError
from hybrid.base.places import given_path
from hybrid.evaluation.judgements import Judgements, read_judgements
from hybrid.evaluation.runs import DEPTH, Run, read_run
from hybrid.evaluation.topics import Topic, read_topics
from hybrid.formats.tables import csv_text, read_table
from hybrid.media.outputs import new_file


class JudgingSession:
    """Takes up the judgements at `path` if there are any. The run and the times are written beside them."""

    def __init__(self, topics: str | os.PathLike[str], path: str | os.PathLike[str]) -> None:
        self.topics, self.path = read_topics(topics), given_path(path)
        self.run_path, self.times_path = (
            self.path.with_name(self.path.name + ending) for ending in (".run", ".times.csv")
        )
        self.judgements = read_judgements(self.path) if _has_content(self.path) else Judgements()
        if self.judgements.strata:
            raise UsageError(f"{self.path} holds sampled judgements, which judging would spoil. Name a new file.")
        self._run = read_run(self.run_path) if _has_content(self.run_path) else Run("interactive")
        times = read_table(self.times_path, {}, ["topic", "seconds"]) if _has_content(self.times_path) else []
        self._seconds = {row["topic"]: row.time("seconds") for row in times}
        self.at, self._since = 0, time.monotonic()

    @property
    def topic(self) -> Topic:
        return self.topics[self.at]

    @property
    def grades(self) -> dict[str, int]:
        """The present topic's shots: 1 relevant, 0 not, -1 pooled and waiting."""
        return self.judgements.relevance.setdefault(self.topic.id, {})

    def judge(self, shot: str, relevant: bool) -> None:
        """Saying the same again takes the judgement back. Nothing is written until `save` or `move`."""
        self.grades[shot] = -1 if self.grades.get(shot) == int(relevant) else int(relevant)

    def found(self, ranking: list[tuple[str, float]]) -> None:
        """Note the latest ranking for the present topic."""
        self._run.rankings[self.topic.id] = ranking

    def move(self, step: int) -> None:
        self.save()
        self.at = (self.at + step) % len(self.topics)

    def save(self) -> None:
        """The run lists the shots judged relevant, then the rest of the latest ranking less those judged not."""
        now, topic, grades = time.monotonic(), self.topic.id, dict(self.grades)
        self._seconds[topic], self._since = self._seconds.get(topic, 0.0) + now - self._since, now
        rest = [entry for entry in self._run.rankings.get(topic, []) if grades.get(entry[0], -1) < 0]
        self._run.rankings[topic] = ([(shot, 1.0) for shot, grade in grades.items() if grade > 0] + rest)[:DEPTH]
        times = csv_text(("topic", "seconds"), ((name, round(seconds, 1)) for name, seconds in self._seconds.items()))
        for path, text in (
            (self.path, self.judgements.text()),
            (self.run_path, self._run.text()),
            (self.times_path, times),
        ):
            with new_file(path, force=True) as draft:
                draft.write_text(text, encoding="utf-8")


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0
