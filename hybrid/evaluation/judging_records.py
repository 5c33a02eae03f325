"""The two files beside a person's judgements: their run, and the time that each topic took."""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from hybrid.base.errors import UsageError
from hybrid.evaluation.runs import Run
from hybrid.formats.tables import csv_text, find_table
from hybrid.media.outputs import check_output, new_file

type Ranking = list[tuple[str, float]]
_TAG = "interactive"
# Exactly what is written here. Anything else at these names is someone's own file.
_OUR_RUN = re.compile(rf"(?:\S+ Q0 \S+ \d+ -?\d+\.\d{{6}} {_TAG}\n)*+")
_OUR_TIMES = re.compile(r"(?:topic,seconds\n(?:\S+,\d+\.\d\n)*+)?")


def rewrite(path: Path, content: bytes) -> None:
    """A file that a group shares stays open to the group."""
    with new_file(path, force=True) as draft:
        draft.write_bytes(content)
        if path.exists():
            shutil.copymode(path, draft)


class JudgingRecords:
    """Both files as they are now. Raises `UsageError` if either name is taken by a file that judging did not write."""

    def __init__(self, judgements: Path) -> None:
        self._run_path, self._times_path = (
            judgements.with_name(judgements.name + end) for end in (".run", ".times.csv")
        )
        run, times = _ours(self._run_path, _OUR_RUN), _ours(self._times_path, _OUR_TIMES)
        if run and not times:  # the times are written first, so this is another run with the same tag
            raise _not_ours(self._run_path)
        rows = find_table(times, self._times_path, {}, ["topic", "seconds"]) or []
        self._seconds = {row["topic"]: row.time("seconds") for row in rows}
        self._lines: dict[str, list[str]] = {}
        for line in run.splitlines(keepends=True):
            self._lines.setdefault(line.partition(" ")[0], []).append(line)

    def ranking(self, topic: str) -> Ranking:
        return [(cells[2], float(cells[4])) for cells in map(str.split, self._lines.get(topic, ()))]

    def add_seconds(self, seconds: Mapping[str, float]) -> None:
        self._seconds |= {topic: round(self._seconds.get(topic, 0.0) + more, 1) for topic, more in seconds.items()}
        rewrite(self._times_path, csv_text(("topic", "seconds"), self._seconds.items()).encode())

    def set_rankings(self, rankings: Mapping[str, Ranking]) -> None:
        lines = {topic: Run(_TAG, {topic: ranking}).text().splitlines(True) for topic, ranking in rankings.items()}
        if any(lines[topic] != self._lines.get(topic, []) for topic in lines):
            self._lines |= lines
            rewrite(self._run_path, "".join(map("".join, self._lines.values())).encode())


def _ours(path: Path, layout: re.Pattern[str]) -> str:
    check_output(path, force=True)
    text = path.read_text("utf-8", "replace") if path.exists() else ""
    if not layout.fullmatch(text):
        raise _not_ours(path)
    return text


def _not_ours(path: Path) -> UsageError:
    return UsageError(f"{path} was not written by judging, so it is never replaced. Move it, or name other judgements.")
