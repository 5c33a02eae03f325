"""From a scored list of shots to hits, made only as far down as someone looks."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from hybrid.base.records import Hit
from hybrid.scoring.channel import Moment, Snippet, Span
from hybrid.scoring.snapshot import Snapshot
from hybrid.search.channels import CHANNELS
from hybrid.search.gaps import notes_on
from hybrid.search.listing import Listing
from hybrid.search.moments import instants
from hybrid.search.runner import StageReport
from hybrid.search.selection import Selected, Selection
from hybrid.search.spans import spans_at
from hybrid.syntax.tree import Query

_WORTH_NAMING = 0.005  # less would be shown as 0.00


class Results:
    """A query's whole ranking. `count` is the number of shots in it."""

    def __init__(
        self,
        query: Query,
        snapshot: Snapshot,
        listings: list[Listing],
        stages: list[StageReport],
        *,
        merge: bool,
        per_file: int | None,
    ) -> None:
        self.query, self.stages, self.count = query, stages, stages[-1].count
        listing = listings[-1]
        self._snapshot, self._listing = snapshot, listing
        self._selections = [Selection(snapshot, one, whole_shots=not merge, per_file=per_file) for one in listings]
        parts = [*listing.evidence, *(sequel.evidence for sequel in listing.sequels)]
        self._markers = [leaf.marks for part in parts for leaf in part.leaves() if leaf.marks]

    @cached_property
    def notes(self) -> list[str]:
        """What the search could not look at."""
        gaps = notes_on(self._snapshot, self.query, {name for stage in self.stages for name in stage.reads})
        return gaps + list(dict.fromkeys(note for stage in self.stages for note in stage.notes))

    @property
    def readings(self) -> list[str]:
        """How the query was understood, where that is not just as it was typed. In quotation marks, it always is."""
        return list(dict.fromkeys(reading for stage in self.stages for reading in stage.readings))

    @property
    def matches(self) -> int:
        """How many shots match. With none, the hits are only the nearest things."""
        return int(np.count_nonzero(self._listing.kept & self._listing.matches))

    def count_matches(self, most: int | None = None, stage: int = -1) -> int:
        """How many hits match, in the end or after a stage. They come first. Counting may stop just past `most`."""
        return self._selections[stage].count_matches(most)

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

    def hits_in(self, file: int) -> list[Hit]:
        """One file's matches, in the order of time."""
        own = replace(self._listing, kept=self._listing.kept & self._listing.matches & self._snapshot.mask_of([file]))
        found = Selection(self._snapshot, own, whole_shots=False, per_file=None).take(None)
        return [self._hit(rank, *one) for rank, one in enumerate(sorted(found, key=lambda one: one.span.start), 1)]

    def hits(self, limit: int | None = None, offset: int = 0) -> list[Hit]:
        chosen = self._selections[-1].take(limit, offset)
        if self._selections[-1].whole_shots and self.is_ranked:
            chosen = self._with_best_instants(chosen)
        return [self._hit(rank, *one) for rank, one in enumerate(chosen, offset + 1)]

    def _with_best_instants(self, shots: list[Selected]) -> list[Selected]:
        snapshot, listing = self._snapshot, self._listing
        times, _ = instants(snapshot, listing.evidence, np.array([row for row, _ in shots], int))
        return [
            Selected(row, spans_at(snapshot, listing, row)[0]._replace(start=span.start, end=span.end, time=time))
            for (row, span), time in zip(shots, times.tolist(), strict=True)
        ]

    def _hit(self, rank: int, row: int, span: Span) -> Hit:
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
        file, (start, end, time, words, heard) = snapshot.info(int(snapshot.file[row])), span
        moment = Moment(file.id, time, start, end, channels, reasons, self.is_asked_for)
        offers = [offer for one in CHANNELS.values() if one.snippet and (offer := one.snippet(snapshot, moment))]
        shown = max(offers, key=lambda offer: offer.claim, default=Snippet("", 0))
        score, match = float(listing.score[row]), bool(listing.matches[row])
        return Hit(
            rank, snapshot.shot_id(row), file.path, start, end, round(time, 3), score, channels, shown.text,
            match, file.offline, file.metadata, reasons, shown.marks, words, file.id, shown.track, heard,
            file.provisional,
        )  # fmt: skip

    def is_asked_for(self, word: str, language: str) -> bool:
        """Whether a spoken word is one of the query's."""
        return any(marks(word, language) for marks in self._markers)
