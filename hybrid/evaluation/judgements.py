"""Relevance judgements: TREC's four columns, TRECVID's five, time ranges, and known items."""

import os
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from hybrid.base.errors import UsageError
from hybrid.base.places import given_path
from hybrid.base.records import Shot
from hybrid.evaluation.collection import CutIntoShots, refuse_provisional
from hybrid.evaluation.lines import mistake, number, records, topic_id
from hybrid.formats.tables import Row, find_table
from hybrid.formats.textfiles import read_text
lazy from hybrid.evaluation.topics import topics_in

_RANGE_COLUMNS = {
    "topic": ("id", "qid", "query id", "topic id"),
    "file": ("video", "path", "filename"),
    "start": ("begin", "from", "in"),
    "end": ("stop", "to", "out"),
    "relevance": ("rel", "relevant", "judgement", "grade"),
}
# A typed range overruns a cut a little, which does not make the next shot relevant. Chosen, not fitted.
_OVERRUN = 0.5
_ROUNDING = 1e-3  # times are written to the millisecond


@dataclass
class Judgements:
    """By topic and shot. A negative relevance is pooled but unjudged. Each of `items` is a time range's shots."""

    relevance: dict[str, dict[str, int]] = field(default_factory=dict)
    strata: dict[str, dict[str, str]] = field(default_factory=dict)
    items: dict[str, list[set[str]]] = field(default_factory=dict)

    def text(self) -> str:
        return "".join(
            f"{topic} 0 {shot} {grade}\n"
            for topic, shots in list(self.relevance.items())
            for shot, grade in list(shots.items())
        )

    def without(self, shots: Mapping[str, Collection[str]]) -> Judgements:
        """These judgements, less some shots of each topic. A topic that loses all its relevant shots goes too."""
        relevance, items = dict(self.relevance), dict(self.items)
        for topic in shots.keys() & relevance.keys():
            unwanted, before = set(shots[topic]), relevance[topic]
            relevance[topic] = {shot: grade for shot, grade in before.items() if shot not in unwanted}
            if max(relevance[topic].values(), default=0) <= 0 < max(before.values(), default=0):
                del relevance[topic]
            if topic in items:
                items[topic] = [rest for item in items[topic] if (rest := item - unwanted)]
        return Judgements(relevance, self.strata, items)

    def renamed(self, topics: set[str]) -> tuple[Judgements, list[str]]:
        """These judgements under the ids that `topics` use, and what was assumed. Ids that never meet are an error."""
        if not topics or topics & self.relevance.keys():
            return self, []
        if matched := matched_ids(self.relevance, topics):
            names, note = matched
            return Judgements(*(_rekeyed(table, names) for table in (self.relevance, self.strata, self.items))), [note]
        raise UsageError(
            f"No topic is in both the run ({_some(topics)}) and the judgements ({_some(set(self.relevance))})."
        )


def matched_ids(judged: Collection[str], topics: Collection[str]) -> tuple[dict[str, str], str] | None:
    """What `topics` call each `judged` id, and a note on it, if they differ only in how they are written."""
    rules: dict[str, Callable[[str], str]] = {
        "apart from leading zeros": lambda topic: topic.lstrip("0"),
        "without the 1 that NIST puts in front": lambda topic: topic.removeprefix("1").lstrip("0"),
    }
    theirs = {topic.lstrip("0"): topic for topic in topics}
    for wording, rule in rules.items():
        names = {topic: theirs.get(rule(topic), topic) for topic in judged}
        example = next((topic for topic in names if names[topic] in topics), None)
        if example and len(set(names.values())) == len(names):
            return names, f"Topic ids were matched {wording}: {example} is taken as {names[example]}."
    return None


def _rekeyed(table: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
    return {names[topic]: value for topic, value in table.items()}


def _some(topics: set[str]) -> str:
    return ", ".join(sorted(topics)[:3]) + (", …" if len(topics) > 3 else "")


def read_judgements(
    path: str | os.PathLike[str], library: CutIntoShots | Callable[[], CutIntoShots] | None = None
) -> Judgements:
    """Time ranges and known items are mapped onto the shots of `library`. No other kind needs one."""
    path = given_path(path)
    text = read_text(path)
    if "<videotopic" in text[:100_000].lower():
        rows: list[Row] | None = [
            Row(
                {
                    "topic": topic.id,
                    "file": item.source,
                    "start": f"{item.start or 0:f}",
                    "end": f"{item.end or item.start or 1e8:f}",
                },
                path,
                1,
            )
            for topic in topics_in(text, path)
            for item in topic.known_items
        ]
    else:
        rows = find_table(text, path, _RANGE_COLUMNS, ["topic", "file", "start", "end"])
    if rows and library is None:
        raise UsageError(f"{path} holds time ranges, which need a library to be mapped onto shots.")
    judgements = (
        _from_ranges(rows, library() if callable(library) else library)
        if rows and library
        else judgements_in(text if rows is None else "", path)
    )
    if not judgements.relevance:
        raise UsageError(f"{path}: no judgements found")
    return judgements


def _grade(text: str) -> int | None:
    value = int(text) if text.isascii() and text.isdigit() and len(text) < 9 else number(text)
    return int(value) if value is not None and abs(value) < 1e6 and value == int(value) else None


def judgements_in(text: str, path: Path) -> Judgements:
    judgements, width = Judgements(), 0
    for line, cells in records(text, path):
        if len(cells) not in (4, 5) or len(cells) != (width := width or len(cells)):
            layout = f"topic 0 shot {'stratum ' * (width == 5)}relevance"
            raise mistake(path, line, f"{len(cells)} columns, where judgements have {width or 4}: {layout}")
        topic, shot = topic_id(cells[0]), cells[2]
        if (grade := _grade(cells[-1])) is None:
            raise mistake(path, line, f"the relevance {cells[-1]!r} is not a whole number")
        if judgements.relevance.setdefault(topic, {}).setdefault(shot, grade) != grade:
            raise mistake(path, line, f"{shot} has two different judgements for topic {topic}")
        if width == 5:
            judgements.strata.setdefault(topic, {})[shot] = cells[3]
    return judgements


def _shots_in(shots: Sequence[Shot], start: float, end: float) -> set[str]:
    """The ids of the shots that a range covers, or of the one showing at an instant."""
    if not shots or start > shots[-1].end + _ROUNDING:
        return set()
    first = max(bisect_right(shots, start + _ROUNDING, key=lambda shot: shot.start) - 1, 0)
    touched = shots[first : max(bisect_left(shots, end - _ROUNDING, key=lambda shot: shot.start), first + 1)]
    shared = {shot: min(end, shot.end) - max(start, shot.start) for shot in touched}
    enough = min(_OVERRUN, max(shared.values()))
    return {str(shot.shot) for shot, seconds in shared.items() if seconds >= min(enough, shot.end - shot.start)}


def _from_ranges(rows: list[Row], library: CutIntoShots) -> Judgements:
    shots_of, judgements = cache(library.shots), Judgements()
    for row in rows:
        if len((topic := topic_id(row["topic"])).split()) != 1:
            raise row.mistake(f"a topic needs an id without spaces, not {topic!r}")
        if (file := library.file_named(row["file"], row.place)) is None:
            raise row.mistake(f"no indexed file is called {row['file']!r}")
        refuse_provisional([file])
        if (grade := _grade(row["relevance"] or "1")) is None:
            raise row.mistake(f"the relevance {row['relevance']!r} is not a whole number")
        if (start := row.time("start")) > (end := row.time("end")):
            raise row.mistake("the range ends before it starts")
        if not (names := _shots_in(shots_of(file.id), start, end)):
            raise row.mistake(f"the range starts after the end of {row['file']}")
        grades = judgements.relevance.setdefault(topic, {})
        grades |= {name: max(grade, grades.get(name, grade)) for name in sorted(names)}
        if grade > 0:
            judgements.items.setdefault(topic, []).append(names)
    return judgements
