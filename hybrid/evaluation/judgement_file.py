"""Someone's file of judgements, changed line by line, so that all else in it stays as they wrote it."""

import io
from collections.abc import Collection, Mapping
from pathlib import Path

from hybrid.base.errors import UsageError
from hybrid.evaluation.judgements import judgements_in, matched_ids
from hybrid.evaluation.lines import records, topic_id
from hybrid.formats.textfiles import encoding_of, read_text

type Place = tuple[str, str]  # a topic and a shot
_NIST_DIGITS = 4  # as in 1611. A shorter 11 is likelier a colleague's topic 11 than topic 1.


class JudgementFile:
    """The file as it is now, or as an empty one. Topics go by the ids of `topics`, whatever it calls them."""

    def __init__(self, path: Path, topics: Collection[str]) -> None:
        self.content = path.read_bytes() if path.exists() else b""
        text = read_text(path) if self.content else ""
        judgements = judgements_in(text, path)
        if judgements.strata:
            raise UsageError(
                f"{path} holds sampled judgements, and adding to them would bias the sample. Name a new file."
            )
        self._path, self._records = path, list(records(text, path))
        self._ids, self.note = _ids_in(judgements.relevance, topics)
        self.grades = {topic: judgements.relevance.get(written, {}) for topic, written in self._ids.items()}

    def changed(self, grades: Mapping[Place, int | None]) -> bytes:
        """The content with these grades. None takes a line out, and a new line is laid out like its neighbour."""
        found = encoding_of(self.content) if self.content else None
        encoding = "utf-8" if found is None or found == "ascii" else found
        lines = io.StringIO(self.content.decode(encoding, "surrogateescape"), newline="").readlines()
        ending = (lines[0][len(lines[0].rstrip("\r\n")) :] if lines else "") or "\n"
        wanted = {(self._ids[topic], shot): grade for (topic, shot), grade in grades.items()}
        written, last_of, present = list(lines), dict[str, tuple[int, list[str]]](), set[Place]()
        for number, cells in self._records:
            last_of[topic := topic_id(cells[0])] = number, cells
            if (place := (topic, cells[2])) in wanted:
                present.add(place)
                grade = wanted[place]
                written[number - 1] = "" if grade is None else _with(lines[number - 1], cells, [*cells[:3], str(grade)])
        added: dict[int, str] = {}
        for (topic, shot), grade in wanted.items():
            if grade is None or (topic, shot) in present:
                continue
            number, cells = last_of.get(topic) or (self._records[-1] if self._records else (0, []))
            own = [cells[0] if topic in last_of else topic, cells[1] if cells else "0", shot, str(grade)]
            line = _with(lines[number - 1], cells, own).rstrip("\r\n") if cells else " ".join(own)
            after = number if topic in last_of else len(lines)
            added[after] = added.get(after, "") + line + ending
        for after, text in sorted(added.items(), reverse=True):
            unended = after and written[after - 1] and not written[after - 1].endswith(("\r", "\n"))
            written.insert(after, ending + text if unended else text)
        try:
            return "".join(written).encode(encoding, "surrogateescape")
        except UnicodeEncodeError:
            raise UsageError(f"{self._path} is saved as {encoding}, which cannot hold these ids.") from None


def _with(line: str, cells: list[str], others: list[str]) -> str:
    """The line with other cells between the same separators and quotes."""
    changed = ""
    for cell, other in zip(cells, others, strict=True):
        before, _, line = line.partition(cell)
        changed += before + other
    return changed + line


def _ids_in(judged: Collection[str], topics: Collection[str]) -> tuple[dict[str, str], str]:
    """What the file calls each topic, and a note if that differs. A topic that is new to it follows the others."""
    ids = {topic: topic for topic in topics}
    unmistakable = [name for name in judged if len(name) >= _NIST_DIGITS or not name.startswith("1")]
    if any(name in ids for name in judged) or not (matched := matched_ids(unmistakable, topics)):
        return ids, ""
    known = {topic: name for name, topic in matched[0].items() if topic in ids}
    topic, name = min(known.items(), key=lambda pair: len(pair[1]))
    prefix = "1" * (name.lstrip("0") != topic.lstrip("0"))
    width = len(name) - len(prefix) if prefix or name.startswith("0") else 1
    return {one: prefix + one.lstrip("0").zfill(width) if one.isdigit() else one for one in ids} | known, matched[1]
