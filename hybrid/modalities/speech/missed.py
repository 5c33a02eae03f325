"""The voices that gave no words, gathered into a few lines for the user."""

from dataclasses import dataclass, field

from hybrid.base.records import Problem
from hybrid.base.times import clock

_MOST_LISTED = 8
_JOINED = 200  # hundredths of a second between stretches that are reported as one


@dataclass
class MissedVoices:
    """Those of one kind on one track. `subject` names the track."""

    subject: str
    is_speech: bool
    listed: list[list[int]] = field(default_factory=list)
    unlisted: int = 0

    def add(self, first: int, last: int) -> None:
        if self.listed and first - self.listed[-1][1] < _JOINED:
            self.listed[-1][1] = max(last, self.listed[-1][1])
        elif len(self.listed) < _MOST_LISTED:
            self.listed.append([first, last])
        else:
            self.unlisted += 1

    def problem(self) -> Problem:
        times = ", ".join(f"{clock(first / 100)} to {clock(last / 100)}" for first, last in self.listed)
        times += f" and {self.unlisted} more" if self.unlisted else ""
        if self.is_speech:
            return Problem("unrecognised speech", f"no words could be made out in the speech at {times}", self.subject)
        return Problem(
            "wordless voice", f"no words could be made out in the voice, music or noise at {times}", self.subject, False
        )
