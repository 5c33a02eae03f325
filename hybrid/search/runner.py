"""Runs a plan on a snapshot, reusing the stages and terms that have not changed."""

import dataclasses
import os
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from hybrid.base.errors import QueryError, UsageError
from hybrid.channels import channel_named
from hybrid.channels.base import MATCH, Evidence, Search, number
from hybrid.channels.examples import example_rows
from hybrid.store.files import stamp_of
from hybrid.store.snapshot import Snapshot
from hybrid.search.feedback import Judged, with_feedback
from hybrid.search.listing import COMBINE, Listing
from hybrid.search.moments import followed_by
from hybrid.search.planner import Step, filters_first, is_filter
from hybrid.syntax.tree import FEEDBACK, Example, Group, Stage, Term, terms_of

_REMEMBERED_SHOTS = 6_000_000


@dataclass(frozen=True)
class StageReport:
    """What one stage did: how many shots it kept, and how each of its channels was read."""

    stage: Stage
    count: int
    seconds: float
    access: dict[str, str]
    reused: bool


class Runner:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._recent: OrderedDict[Hashable, Any] = OrderedDict()
        self._room = min(max(_REMEMBERED_SHOTS // max(snapshot.size, 1), 6), 64)

    def _remembered[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        value: T = self._recent.pop(key) if key in self._recent else compute()
        self._recent[key] = value
        while len(self._recent) > self._room:
            self._recent.popitem(last=False)
        return value

    def run(self, steps: list[Step], *, exact: bool) -> tuple[Listing, list[StageReport]]:
        live = self.snapshot.live
        listing = base = Listing(live, live.astype(np.float32), live, ())
        judged: Judged = {}
        reports, key = [], (exact,)
        for step in steps:
            key = (key, step, *_stamps(step.stage))  # type: ignore[assignment]
            began, reused, access = time.perf_counter(), key in self._recent, dict[str, str]()
            stage = step.stage
            if stage.operation in FEEDBACK and isinstance(stage.argument, tuple):
                # Feedback stages in a row are one round, so wanted and unwanted examples are weighed together.
                judged = judged | dict.fromkeys(self._judged_rows(stage.argument), stage.operation == "more")
                listing = self._remembered(key, lambda: with_feedback(self.snapshot, base, judged, exact=exact))  # noqa: B023
            else:
                listing, access = self._remembered(key, lambda: self._stage(step, listing, exact))  # noqa: B023
                base, judged = listing, {}
            reports.append(
                StageReport(stage, int(np.count_nonzero(listing.kept)), time.perf_counter() - began, access, reused)
            )
        return listing, reports

    def _judged_rows(self, examples: tuple[Example, ...]) -> list[int]:
        rows: list[int] = []
        for example in examples:
            if not (found := example_rows(self.snapshot, example)):
                raise QueryError("Feedback takes shots of the library; for another file use similar:.", example.source)
            rows += found
        return rows

    def _stage(self, step: Step, old: Listing, exact: bool) -> tuple[Listing, dict[str, str]]:
        snapshot, operation, argument = self.snapshot, step.stage.operation, step.stage.argument
        if isinstance(argument, int):
            kept = np.zeros(snapshot.size, bool)
            kept[old.best(snapshot, argument)] = True
            return dataclasses.replace(old, kept=kept), {}
        assert not isinstance(argument, tuple)
        candidates = snapshot.live if step.scope == "library" else old.kept
        if step.scope == "files in the list":
            candidates = snapshot.mask_of(np.unique(snapshot.file[old.kept]).tolist())
        evidence = self._evidence(argument, Search(snapshot, candidates, exact, step.depth))
        kept = candidates if evidence.listed is None else candidates & evidence.listed
        found = () if is_filter(argument) else (evidence,)
        new = Listing(kept, evidence.score, candidates & evidence.matching(), found, weight=argument.weight)
        access = {leaf.channel.name: leaf.access for leaf in evidence.leaves() if leaf.channel}
        if operation == "then":
            return followed_by(snapshot, old, new, step.stage.within), access
        # A filter has no score to combine: it narrows the list, and a list of filters takes the first real scores.
        if operation in ("avg", "all", "rerank") and not new.evidence:
            operation = "only"
        elif operation == "avg" and not old.evidence:
            operation = "rerank"
        return COMBINE[operation](old, new), access

    def _evidence(self, node: Term | Group, search: Search) -> Evidence:
        if isinstance(node, Term):
            if search.candidates is not self.snapshot.live:
                return _term_evidence(node, search)
            key = (dataclasses.replace(node, weight=1), search.exact, search.depth, *_stamps(node))
            return self._remembered(key, lambda: _term_evidence(node, search))
        filters, scoring = filters_first(node)
        allowed = search.candidates
        narrowing = [self._evidence(child, Search(self.snapshot, self.snapshot.live)) for child in filters]
        for part in narrowing:
            allowed = allowed & part.matching()
        if not scoring:
            return Evidence(allowed.astype(np.float32), allowed, allowed, parts=narrowing)
        parts = [
            self._evidence(child, search if search.exact else dataclasses.replace(search, candidates=allowed))
            for child in scoring
        ]
        total = sum(child.weight for child in scoring) or 1.0
        score, listed = np.zeros(self.snapshot.size, np.float32), np.zeros(self.snapshot.size, bool)
        unanimous = allowed.copy()
        for child, part in zip(scoring, parts, strict=True):
            score += np.float32(child.weight / total) * part.score
            listed |= allowed if part.listed is None else part.listed
            unanimous &= part.matching()
        score *= allowed
        matches = unanimous if len(parts) == 1 else unanimous | (score >= MATCH)
        return Evidence(score, listed & allowed, matches, parts=narrowing + parts)


def _term_evidence(term: Term, search: Search) -> Evidence:
    channel = channel_named(term.field)
    try:
        evidence = channel.score(search, term)
    except QueryError:
        raise
    except UsageError as error:
        raise QueryError(str(error), term.text) from None
    evidence.channel = channel
    if "min" in dict(term.options):
        only_matches = evidence.listed is evidence.matches is not None
        evidence.matches = (evidence.score >= number(term, "min", MATCH)) & (evidence.score > 0)
        evidence.listed = evidence.matches if only_matches else evidence.listed
    return evidence


def _stamps(node: Stage | Term) -> list[str]:
    """An example file may change while its name does not."""
    paths = (os.path.expanduser(example.source) for term in terms_of(node) for example in term.examples)
    return [stamp_of(path) for path in paths if os.path.isfile(path)]
