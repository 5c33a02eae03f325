"""From a scored list of shots to hits, made only as far down as someone looks."""

from collections import Counter
from functools import cached_property

import numpy as np

from hybrid.base.records import Hit
from hybrid.scoring.channel import Moment, Snippet
from hybrid.scoring.snapshot import Snapshot
from hybrid.search.channels import CHANNELS
from hybrid.search.gaps import notes_on
from hybrid.search.listing import Listing
from hybrid.search.moments import instants
from hybrid.search.runner import StageReport
from hybrid.syntax.tree import Query

_SAME_MOMENT = 0.8  # a neighbour joins a hit if it scores this share of it
_LONGEST_MOMENT = 45.0  # a choice: longer hits are slow to judge
_WORTH_NAMING = 0.005  # less would be shown as 0.00


class Results:
    """A query's whole ranking. `count` is the number of shots in it, before any are merged."""

    def __init__(
        self,
        query: Query,
        snapshot: Snapshot,
        listing: Listing,
        stages: list[StageReport],
        *,
        merge: bool,
        per_file: int | None,
    ) -> None:
        self.query, self.stages, self.count = query, stages, stages[-1].count
        self._snapshot, self._listing, self._per_file = snapshot, listing, per_file
        self._merge = merge and self.is_ranked
        self._moments: list[tuple[int, int, int]] = []
        self._claimed: set[int] = set()
        self._in_file: Counter[int] = Counter()
        self._ranked: list[int] = []
        self._read = 0
        parts = [*listing.evidence, *(sequel.evidence for sequel in listing.sequels)]
        self._markers = [leaf.marks for part in parts for leaf in part.leaves() if leaf.marks]

    @cached_property
    def notes(self) -> list[str]:
        """What the search could not look at."""
        return notes_on(self._snapshot, self.query, {name for stage in self.stages for name in stage.reads})

    @property
    def matches(self) -> int:
        """How many shots match. With none, the hits are only the nearest things."""
        return int(np.count_nonzero(self._listing.kept & self._listing.matches))

    @property
    def is_ranked(self) -> bool:
        """False for filters alone, which list shots in file and time order."""
        return bool(self._listing.evidence)

    def ranking(self, depth: int) -> list[tuple[str, float]]:
        """Each shot's id and score, unmerged, as a TREC run lists them."""
        rows = self._listing.best(self._snapshot, depth)
        return list(zip(self._snapshot.shot_ids(rows), self._listing.score[rows].tolist(), strict=True))

    def in_file(self, file: int) -> list[tuple[float, float, float]]:
        """The start, end and score of each matching shot of one file."""
        snapshot, listing = self._snapshot, self._listing
        rows = (row for row in snapshot.rows_of.get(file, ()) if listing.kept[row] and listing.matches[row])
        return [(float(snapshot.start[row]), float(snapshot.end[row]), float(listing.score[row])) for row in rows]

    def reach(self, count: int) -> int:
        """How many hits there are, counting no further than `count`."""
        while len(self._moments) < count and self._read < self.count:
            if self._read == len(self._ranked):
                self._ranked = self._listing.best(self._snapshot, max(4 * self._read, 4 * count, 100)).tolist()
            row, self._read = self._ranked[self._read], self._read + 1
            file = int(self._snapshot.file[row])
            if row not in self._claimed and self._in_file[file] != self._per_file:
                self._in_file[file] += 1
                self._moments.append((row, *self._moment(row)))
        return min(len(self._moments), count)

    def _moment(self, row: int) -> tuple[int, int]:
        """The first and last row of the moment whose best shot is `row`."""
        snapshot, listing = self._snapshot, self._listing
        own, first, last = snapshot.rows_of[int(snapshot.file[row])], row, row
        while self._merge:
            joining = [
                near
                for near in (first - 1, last + 1)
                if near in own
                and near not in self._claimed
                and listing.kept[near]
                and listing.matches[near] == listing.matches[row]
                and listing.score[near] >= _SAME_MOMENT * listing.score[row] > 0
                and snapshot.end[max(last, near)] - snapshot.start[min(first, near)] <= _LONGEST_MOMENT
            ]
            if not joining:
                break
            near = max(joining, key=lambda near: listing.score[near])
            first, last = min(first, near), max(last, near)
        self._claimed.update(range(first, last + 1))
        return first, max([last, *(int(sequel.rows[row]) for sequel in listing.sequels)])

    def hits(self, limit: int | None = None, offset: int = 0) -> list[Hit]:
        stop = self.reach(self.count if limit is None else offset + limit)
        moments = self._moments[offset:stop]
        times, _ = instants(self._snapshot, self._listing.evidence, np.array([row for row, _, _ in moments], int))
        return [
            self._hit(rank, *moment, time)
            for rank, (moment, time) in enumerate(zip(moments, times.tolist(), strict=True), offset + 1)
        ]

    def _hit(self, rank: int, row: int, first: int, last: int, time: float) -> Hit:
        snapshot, listing = self._snapshot, self._listing
        found = [(leaf, row) for part in listing.evidence for leaf in part.leaves()]
        found += [
            (leaf, int(sequel.rows[row]))
            for sequel in listing.sequels
            if sequel.rows[row] >= 0
            for leaf in sequel.evidence.leaves()
        ]
        channels: dict[str, float] = {}
        reasons: dict[str, str] = {}
        for leaf, at in found:
            name, score = leaf.channel.name if leaf.channel else "", float(leaf.score[at])
            if (
                leaf.channel
                and not leaf.channel.is_filter
                and score > channels.get(name, _WORTH_NAMING if len(found) > 1 else 0)
            ):
                channels[name] = round(score, 4)
                if leaf.explain and (reason := leaf.explain(at)):
                    reasons[name] = reason
        file, start, end = (
            snapshot.info(int(snapshot.file[row])),
            float(snapshot.start[first]),
            float(snapshot.end[last]),
        )
        moment = Moment(file.id, time, start, end, channels, reasons, self.is_asked_for)
        offers = [offer for one in CHANNELS.values() if one.snippet and (offer := one.snippet(snapshot, moment))]
        shown = max(offers, key=lambda offer: offer.claim, default=Snippet("", 0))
        words = next((offer.words for offer in offers if offer.words), None)
        score, match = float(listing.score[row]), bool(listing.matches[row])
        return Hit(
            rank, snapshot.shot_id(row), file.path, start, end, round(time, 3), score, channels, shown.text,
            match, file.offline, file.metadata, reasons, shown.marks, words, file.id, shown.track,
        )  # fmt: skip

    def is_asked_for(self, word: str, language: str) -> bool:
        """Whether a spoken word is one of the query's."""
        return any(marks(word, language) for marks in self._markers)
