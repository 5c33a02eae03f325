"""A run: each topic's ranked shots."""

import json
import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from hybrid.base.cache import fingerprint
from hybrid.base.errors import UsageError
from hybrid.base.places import given_path
from hybrid.evaluation.lines import mistake, number, records, topic_id
from hybrid.formats.textfiles import read_text

DEPTH = 1000


@dataclass
class Run:
    """`rankings` are best first. `notes` say what a reader must know, and `queries` what was asked.

    `examples` are the shots that each topic gave as examples, which are not scored. `lexicon` names the concepts
    that the library had, where that is known.
    """

    name: str
    rankings: dict[str, list[tuple[str, float]]] = field(default_factory=dict)
    queries: dict[str, str] = field(default_factory=dict)
    unanswered: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    examples: dict[str, list[str]] = field(default_factory=dict)
    lexicon: str = ""

    def without(self, shots: Mapping[str, Collection[str]]) -> Run:
        """The same run, less some shots of each topic."""
        unwanted = {topic: set(shots.get(topic, ())) for topic in self.rankings}
        rankings = {
            topic: [entry for entry in ranking if entry[0] not in unwanted[topic]]
            for topic, ranking in self.rankings.items()
        }
        return replace(self, rankings=rankings)

    def text(self) -> str:
        """trec_eval sorts by score as a 32-bit float and ignores rank, so scores are made to fall strictly."""
        lines, tag = [], "_".join(self.name.split()) or "run"
        for topic, ranking in self.rankings.items():
            last = None
            for rank, (shot, score) in enumerate(ranking, 1):
                millionths = round(score * 1e6)
                last = millionths if last is None else min(millionths, last - 1 - abs(last) // 4_000_000)
                lines.append(f"{topic} Q0 {shot} {rank} {last / 1e6:.6f} {tag}\n")
        return "".join(lines)

    def record(self) -> dict[str, Any]:
        """What the run's file has no place for. As JSON beside that file, it is read with it."""
        return {
            "run": self._identity(),
            "lexicon": self.lexicon,
            "examples": self.examples,
            "queries": self.queries,
            "notes": self.notes,
        }

    def _identity(self) -> str:
        return fingerprint(*sorted((topic, [shot for shot, _ in own]) for topic, own in self.rankings.items() if own))

    def _take_record(self, path: Path) -> None:
        """Any other JSON may lie there, and so may the record of an earlier run."""
        try:
            record = json.loads(read_text(path))
        except ValueError, RecursionError:
            return
        match record:
            case {"run": identity, "lexicon": str(lexicon), "examples": dict(examples)} if identity == self._identity():
                self.lexicon, self.examples = lexicon, examples
            case {"queries": _, "depth": _}:
                self.notes.append(
                    f"{path} is not the record of this run, or is from an older release, and was not used."
                )


def read_run(path: str | os.PathLike[str]) -> Run:
    """With its record, if that is beside it: `a.json` or `a.run.json` for `a.run`."""
    path, scores, name = given_path(path), dict[str, dict[str, float]](), ""
    for line, cells in records(read_text(path), path):
        if len(cells) < 6:
            raise mistake(path, line, f"{len(cells)} columns, where a run has 6: topic Q0 shot rank score tag")
        topic, (_, shot, _, written, name) = topic_id(cells[0]), cells[1:6]
        if (score := number(written)) is None:
            raise mistake(path, line, f"the score {written!r} is not a number")
        if shot in scores.setdefault(topic, {}):
            raise mistake(path, line, f"{shot} is listed twice for topic {topic}")
        scores[topic][shot] = score
    if not scores:
        raise UsageError(f"{path}: the run is empty")
    run = Run(
        name,
        {topic: sorted(shots.items(), key=lambda item: item[::-1], reverse=True) for topic, shots in scores.items()},
    )
    for record in dict.fromkeys((path.with_suffix(".json"), path.with_name(path.name + ".json"))):
        if record.is_file():
            run._take_record(record)
    return run


def is_run(path: str | os.PathLike[str]) -> bool:
    """Whether a file looks like a run rather than topics."""
    _, cells = next(records(read_text(path := given_path(path)), path), (0, []))
    return len(cells) == 6 and cells[1].upper() in ("Q0", "0") and number(cells[4]) is not None
