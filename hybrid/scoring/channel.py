"""The one contract of every channel: given a term and the candidate shots, return scores."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from hybrid.base.errors import QueryError, suggestion
from hybrid.syntax.tree import Term
lazy from hybrid.scoring.snapshot import Snapshot

MATCH = 0.5
type Judged = dict[int, bool]


@dataclass(frozen=True)
class Scoring:
    """Only the `candidates` need right scores. With a `depth`, only the best that many of them do.

    With `only_leaders`, no later stage can lift a shot, so those far down the list may have estimates.
    `words` is a mask of the spoken words that count, if not all do.
    """

    snapshot: Snapshot
    candidates: np.ndarray
    exact: bool = False
    depth: int | None = None
    only_leaders: bool = False
    words: np.ndarray | None = None

    def few_rows(self) -> np.ndarray | None:
        """The candidates, if picking them out is quicker than a scan of everything."""
        few = not self.exact and np.count_nonzero(self.candidates) < self.snapshot.size // 8
        return np.flatnonzero(self.candidates) if few else None


class Span(NamedTuple):
    """The seconds of a recording that matched, with the best instant. `words` is when the words asked for are said.

    `heard` is what was written down for them there, if that differs.
    """

    start: float
    end: float
    time: float
    words: tuple[float, float] | None = None
    heard: str = ""

    def covering(self, others: Iterable[Span]) -> Span:
        every = [self, *others]
        words = next((span.words for span in every if span.words), None)
        return Span(min(span.start for span in every), max(span.end for span in every), self.time, words, self.heard)


class QuerySigns(NamedTuple):
    """What a channel knows of a query as a whole, by which plain text weighs it against the others.

    `best` is the log-odds of the library's best shot, and `standout` its lead over the ordinary ones, in their
    standard deviations. `visibility` is how much more the words are like a description of a picture than like talk.
    """

    best: float
    standout: float
    visibility: float | None = None


@dataclass
class Evidence:
    """A score from 0 to 1 for every shot.

    `listed` are the shots that the term returns (None: all), and `matches` those that match (None: at
    0.5 or more). `locate` gives the best instant in each of some shots, NaN where there is none.
    `explain` says why a shot scored; `marks` says whether a spoken word is one that was asked for.
    `reads` names the parts that it looked at, where they are not its channel's. `spans` gives what matched in or
    across a shot, the best first; with none, that is the whole shot. `quoted` are the shots with the exact phrase.
    `readings` say how the query was understood, where that is not as typed, and `notes` what could not be done.
    """

    score: np.ndarray
    listed: np.ndarray | None = None
    matches: np.ndarray | None = None
    locate: Callable[[np.ndarray], np.ndarray] | None = None
    explain: Callable[[int], str] | None = None
    marks: Callable[[str, str], bool] | None = None
    access: str = "scan"
    parts: Sequence[Evidence] = ()
    channel: Channel | None = None
    reads: tuple[str, ...] | None = None
    spans: Callable[[int], list[Span]] | None = None
    quoted: np.ndarray | None = None
    signs: QuerySigns | None = None
    readings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    words: np.ndarray | None = None  # from a filter that keeps only some of the spoken words
    feedback: Callable[[Judged], np.ndarray | None] | None = None  # where it depends on what was found in each shot

    def matching(self) -> np.ndarray:
        return self.score >= MATCH if self.matches is None else self.matches

    def matches_at(self, row: int) -> bool:
        return bool(self.score[row] >= MATCH if self.matches is None else self.matches[row])

    def terms(self) -> list[Evidence]:
        """The evidence of each term as it was typed. Plain text counts as one term."""
        return [self] if self.channel else [term for part in self.parts for term in part.terms()]

    def leaves(self) -> list[Evidence]:
        return [leaf for part in self.parts for leaf in part.leaves()] if self.parts else [self]


class Moment(NamedTuple):
    """A hit in the making, with each channel's score and reason. `is_asked_for` takes a word and its language."""

    file: int
    time: float
    start: float
    end: float
    scores: dict[str, float]
    reasons: dict[str, str]
    is_asked_for: Callable[[str, str], bool]


class Snippet(NamedTuple):
    """Words to show for a moment. Of several, the one with the strongest `claim` is shown."""

    text: str
    claim: float
    marks: tuple[tuple[int, int], ...] = ()
    track: int | None = None


class Mention(NamedTuple):
    """A channel's `value` in plain text, with the `rest` of the text.

    Words that are about the picture, as a camera move is, must not be looked for in it.
    """

    value: str
    rest: str = ""
    is_about_the_picture: bool = False


@dataclass(frozen=True)
class Channel:
    """`reads` names the parts that it looks at, the one that holds its data first. A filter only keeps or drops shots.

    `side` is what it finds shots by, such as speech or picture; one that has a side and takes text serves plain text.
    After a query has found shots by a side, the `feedback` of that side's channels says how like the judged ones
    each shot is. `options` is None for a channel that checks its own. `label` tells people how a hit was found.
    """

    name: str
    summary: str
    score: Callable[[Scoring, Term], Evidence]
    takes: Literal["text", "examples", "name"] = "text"
    side: str | None = None
    options: tuple[str, ...] | None = ()
    reads: tuple[str, ...] = ()
    feedback: Callable[[Scoring, Judged], np.ndarray | None] | None = None
    snippet: Callable[[Snapshot, Moment], Snippet | None] | None = None
    expect: Callable[[Snapshot, Sequence[str]], None] | None = None  # is told of texts that will soon be asked
    values: Callable[[Snapshot], Mapping[str, str]] | None = None  # to complete from, each with a hint
    mention: Callable[[Snapshot, str], Mention | None] | None = None
    is_filter: bool = False
    narrows_words: bool = False
    has_graph: bool = False
    label: str = "picture"
    runs_aside: bool = False  # its work needs little Python, so that other channels can run meanwhile


def no_evidence(scoring: Scoring) -> Evidence:
    """For a library that holds none of what a channel looks at."""
    return Evidence(
        np.zeros(scoring.snapshot.size, np.float32), np.zeros(scoring.snapshot.size, bool), access="no data"
    )


def best_by_shot(size: int, shots: np.ndarray, values: np.ndarray, lowest: float = 0.0) -> np.ndarray:
    best = np.full(size, lowest, np.float32)
    np.maximum.at(best, shots, values.astype(np.float32, copy=False))
    return best


def best_times(rows: np.ndarray, shots: np.ndarray, values: np.ndarray, times: np.ndarray) -> np.ndarray:
    """For each of `rows`, the time of its highest value, the earliest of equals; NaN for a row with none."""
    if not len(shots):
        return np.full(len(rows), np.nan)
    order = np.lexsort((times, -values, shots))
    best = order[np.minimum(shots[order].searchsorted(rows), len(order) - 1)]
    return np.where(shots[best] == rows, times[best], np.nan)


def choice(term: Term, name: str, choices: Sequence[str]) -> str:
    """An option's value, the first of `choices` by default."""
    value = dict(term.options).get(name, choices[0])
    if value.lower() not in choices:
        raise QueryError(f"{name} cannot be {value!r}.{suggestion(value, list(choices))}", f"{name}={value}")
    return value.lower()


def number(term: Term, name: str, default: float, most: float = 1e6) -> float:
    text = dict(term.options).get(name)
    try:
        value = default if text is None else float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value <= most:
        raise QueryError(f"{name} must be a number from 0 to {most:.0f}.", f"{name}={text}")
    return value
