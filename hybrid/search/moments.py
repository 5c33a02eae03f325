"""When in a shot it matched, and what follows what."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from hybrid.scoring.channel import Evidence
from hybrid.scoring.snapshot import Snapshot
from hybrid.search.listing import Listing, Sequel


def instants(snapshot: Snapshot, evidence: Iterable[Evidence], rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The best matching instant of each shot, and whether it is a word's rather than a picture's."""
    times, spoken = snapshot.keyframe[rows].astype(np.float64), np.zeros(len(rows), bool)
    strongest = np.zeros(len(rows))
    for leaf in (leaf for part in evidence for leaf in part.leaves() if leaf.locate):
        # A word's time is exact, so it is preferred to a picture's or a passage's.
        merit = leaf.score[rows] * (3 if leaf.marks else 1)
        if leaf.locate and len(better := np.flatnonzero(merit > strongest)):
            located = leaf.locate(rows[better])
            better, located = better[~np.isnan(located)], located[~np.isnan(located)]
            times[better], strongest[better] = located, merit[better]
            spoken[better] = leaf.channel is not None and leaf.channel.side == "speech"
    return np.clip(times, snapshot.start[rows], snapshot.end[rows]), spoken


def followed_by(snapshot: Snapshot, old: Listing, new: Listing, within: float) -> Listing:
    """The shots after which `new` matches soon enough. A word lasts an instant, and a picture its whole shot."""
    rows, targets = np.flatnonzero(old.kept), np.flatnonzero(new.matches)
    # In a chain of `then` stages each part follows the one before.
    lasts, evidence = (
        (old.sequels[-1].rows[rows], [old.sequels[-1].evidence]) if old.sequels else (rows, list(old.evidence))
    )
    known = lasts >= 0
    times, spoken = instants(snapshot, evidence, lasts := np.where(known, lasts, rows))
    target_times, target_spoken = instants(snapshot, new.evidence, targets)
    deadline = np.where(spoken, times, snapshot.end[lasts]) + within + 1e-3
    arrives = np.where(target_spoken, target_times, snapshot.start[targets])
    # A picture that is still showing after a word follows it, even in the same shot.
    lasts_until = np.where(target_spoken, target_times, snapshot.end[targets])
    best, partner = np.full(len(rows), -1.0), np.full(snapshot.size, -1, np.int32)
    active, at = np.arange(len(rows)), targets.searchsorted(lasts)
    while len(active):
        active, at = active[at < len(targets)], at[at < len(targets)]
        near = (snapshot.file[targets[at]] == snapshot.file[rows[active]]) & (arrives[at] <= deadline[active])
        active, at = active[near], at[near]
        after = np.where(spoken[active], lasts_until[at], target_times[at]) > times[active]
        better = ((targets[at] > lasts[active]) | after) & (new.score[targets[at]] > best[active])
        best[active[better]], partner[rows[active[better]]] = new.score[targets[at[better]]], targets[at[better]]
        at = at + 1
    score = np.zeros(snapshot.size, np.float32)
    score[rows] = (old.score[rows] + best) / 2
    sequel = Sequel(partner, Evidence(new.score, parts=new.evidence))
    return replace(old, kept=partner >= 0, score=score, rounds=1, sequels=(*old.sequels, sequel))
