"""Runs a plan on a snapshot, reusing the stages and terms that have not changed."""

import dataclasses
import os
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from hybrid.base.errors import QueryError, UsageError
from hybrid.base.processes import blas_threads, keep_freed_memory
from hybrid.base.stamps import stamp_of
from hybrid.scoring.channel import MATCH, Evidence, Judged, Scoring, number
from hybrid.scoring.examples import example_rows
from hybrid.scoring.snapshot import Snapshot
from hybrid.search.channels import channel_named
from hybrid.search.feedback import with_feedback
from hybrid.search.gaps import parts_read, require_switched_on
from hybrid.search.listing import Listing
from hybrid.search.planner import Step, filters_first, is_filter
from hybrid.search.stages import STAGES, StageInput
from hybrid.syntax.tree import Example, Group, Stage, Term, terms_of

_REMEMBERED_SHOTS = 6_000_000
_LARGE = 50_000  # shots


@dataclass(frozen=True)
class StageReport:
    """What one stage did: how many shots it kept, how each of its channels was read, and which parts they read."""

    stage: Stage
    count: int
    seconds: float
    access: dict[str, str]
    reused: bool
    reads: frozenset[str] = frozenset()
    readings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


class Runner:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._recent: OrderedDict[Hashable, Any] = OrderedDict()
        self._room = min(max(_REMEMBERED_SHOTS // max(snapshot.size, 1), 6), 64)
        if snapshot.size >= _LARGE:
            keep_freed_memory()

    def _remembered[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        value: T = self._recent.pop(key) if key in self._recent else compute()
        self._recent[key] = value
        while len(self._recent) > self._room:
            self._recent.popitem(last=False)
        return value

    def run(self, steps: list[Step], *, exact: bool) -> tuple[list[Listing], list[StageReport]]:
        """The list after each stage, and what each did."""
        with blas_threads(1) if self.snapshot.size >= _LARGE else nullcontext():
            return self._run(steps, exact=exact)

    def _run(self, steps: list[Step], *, exact: bool) -> tuple[list[Listing], list[StageReport]]:
        live = self.snapshot.live
        listing = base = Listing(live, live.astype(np.float32), live, ())
        judged: Judged = {}
        listings, reports, key = [], [], (exact,)
        for step in steps:
            key = (key, step, *_stamps(step.stage))  # type: ignore[assignment]
            began, reused, stage, leaves = time.perf_counter(), key in self._recent, step.stage, list[Evidence]()
            if isinstance(stage.argument, tuple):
                # Feedback stages in a row are one round, so wanted and unwanted examples are weighed together.
                judged = judged | dict.fromkeys(self._judged_rows(stage.argument), STAGES[stage.operation].wants)
                listing = self._remembered(key, partial(with_feedback, self.snapshot, base, judged, exact=exact))
            else:
                listing, leaves = self._remembered(key, partial(self._stage, step, listing, exact))
                base, judged = listing, {}
            access = {leaf.channel.name: leaf.access for leaf in leaves if leaf.channel}
            reads = frozenset(part for leaf in leaves for part in parts_read(leaf))
            count = int(np.count_nonzero(listing.kept))
            told = (tuple(line for leaf in leaves for line in getattr(leaf, name)) for name in ("readings", "notes"))
            reports.append(StageReport(stage, count, time.perf_counter() - began, access, reused, reads, *told))
            listings.append(listing)
        return listings, reports

    def _judged_rows(self, examples: tuple[Example, ...]) -> list[int]:
        rows: list[int] = []
        for example in examples:
            if not (found := example_rows(self.snapshot, example)):
                raise QueryError(
                    "more and less take only shots of this library. For any other file, use similar:.", example.source
                )
            rows += found
        return rows

    def _stage(self, step: Step, old: Listing, exact: bool) -> tuple[Listing, list[Evidence]]:
        snapshot, apply, argument = self.snapshot, STAGES[step.stage.operation].apply, step.stage.argument
        if not isinstance(argument, Term | Group):
            return apply(StageInput(snapshot, step.stage, old, old)), []
        candidates = snapshot.live if step.scope == "library" else old.kept
        if step.scope == "files in the list":
            candidates = snapshot.mask_of(np.unique(snapshot.file[old.kept]).tolist())
        evidence = self._evidence(argument, Scoring(snapshot, candidates, exact, step.depth, step.only_leaders))
        kept = candidates if evidence.listed is None else candidates & evidence.listed
        found, filters = ((), (evidence,)) if is_filter(argument) else ((evidence,), ())
        new = Listing(
            kept, evidence.score, candidates & evidence.matching(), found, weight=argument.weight, filters=filters
        )
        return apply(StageInput(snapshot, step.stage, old, new)), evidence.leaves()

    def _evidence(self, node: Term | Group, scoring: Scoring) -> Evidence:
        if isinstance(node, Term):
            if scoring.candidates is not self.snapshot.live or scoring.words is not None:
                return _term_evidence(node, scoring)
            key = (
                dataclasses.replace(node, weight=1),
                scoring.exact,
                scoring.depth,
                scoring.only_leaders,
                *_stamps(node),
            )
            return self._remembered(key, lambda: _term_evidence(node, scoring))
        filters, scorers = filters_first(node)
        allowed = scoring.candidates
        narrowing = [self._evidence(child, Scoring(self.snapshot, self.snapshot.live)) for child in filters]
        for part in narrowing:
            allowed = allowed & part.matching()
            if part.words is not None:
                scoring = dataclasses.replace(
                    scoring, words=part.words if scoring.words is None else scoring.words | part.words
                )
        if not scorers:
            return Evidence(allowed.astype(np.float32), allowed, allowed, parts=narrowing)
        parts = [
            self._evidence(child, scoring if scoring.exact else dataclasses.replace(scoring, candidates=allowed))
            for child in scorers
        ]
        total = sum(child.weight for child in scorers) or 1.0
        score, listed = np.zeros(self.snapshot.size, np.float32), np.zeros(self.snapshot.size, bool)
        unanimous = allowed.copy()
        for child, part in zip(scorers, parts, strict=True):
            score += np.float32(child.weight / total) * part.score
            listed |= allowed if part.listed is None else part.listed
            unanimous &= part.matching()
        score *= allowed
        matches = unanimous if len(parts) == 1 else unanimous | (score >= MATCH)
        return Evidence(score, listed & allowed, matches, parts=narrowing + parts)


def _term_evidence(term: Term, scoring: Scoring) -> Evidence:
    channel = channel_named(term.field)
    try:
        for part in channel.reads[:1]:
            require_switched_on(scoring.snapshot, part)
        evidence = channel.score(scoring, term)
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
