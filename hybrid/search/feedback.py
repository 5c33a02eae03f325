"""Relevance feedback, by what the query found its shots by: pictures, low-level features, speech, faces or sounds."""

from collections.abc import Sequence

import numpy as np

from hybrid.lexicon.directions import sigmoid
from hybrid.scoring.channel import MATCH, Channel, Evidence, Judged, Scoring, no_evidence
from hybrid.scoring.snapshot import Snapshot
from hybrid.search.channels import CHANNELS
from hybrid.search.listing import Listing

# Set by hand, not by a script. benchmarks/photographs.py measures the outcome.
_PULL = 9.0  # log-odds for a shot just like a wanted one
_NEIGHBOURS = 1000
_MOST_EXAMPLES = 200


def _sides(leaves: list[Evidence], judged: Judged) -> set[str]:
    """The sides of the recordings on which the query found these shots."""
    rows, strength = np.array(list(judged)), dict[str, float]()
    for leaf in leaves:
        if leaf.channel and (side := leaf.channel.side):
            strength[side] = max(strength.get(side, 0.0), float(leaf.score[rows].max()))
    return {side for side, best in strength.items() if best >= 0.5 * max(strength.values())}


def _pulls(scoring: Scoring, judged: Judged, sides: set[str], leaves: Sequence[Evidence] = ()) -> list[np.ndarray]:
    found = [one.feedback(scoring, judged) for one in CHANNELS.values() if one.feedback and one.side in sides]
    found += [leaf.feedback(judged) for leaf in leaves if leaf.feedback and leaf.channel and leaf.channel.side in sides]
    return [pull for pull in found if pull is not None]


def with_feedback(snapshot: Snapshot, base: Listing, judged: Judged, *, exact: bool) -> Listing:
    """Move each shot's log-odds towards the wanted examples and away from the unwanted."""
    scoring, recent = Scoring(snapshot, snapshot.live, exact), dict(list(judged.items())[-_MOST_EXAMPLES:])
    leaves = [leaf for part in base.evidence for leaf in part.leaves()]
    pulls = (
        _pulls(scoring, recent, _sides(leaves, recent), leaves)
        or _pulls(scoring, recent, {"picture", "speech"})
        or _pulls(scoring, recent, {"looks"})
    )
    pull = np.mean(pulls, 0) if pulls else np.zeros(snapshot.size, np.float32)
    before = (
        np.where(base.kept, base.score, 0.02).clip(1e-6, 0.999) if base.evidence else np.where(base.kept, 0.1, 0.02)
    )
    # Scaled down first, so that the sum stays where a float can still tell scores apart.
    score = sigmoid(0.5 * (np.log(before / (1 - before)) + _PULL * (pull - 0.15))).astype(np.float32)
    neighbours = Listing(snapshot.live & (pull > 0.15), pull, base.matches, ()).best(snapshot, _NEIGHBOURS)
    kept = base.kept.copy()
    kept[neighbours] = True
    for row, wanted in judged.items():
        kept[row], score[row] = kept[row] or wanted, float(wanted)
    evidence = Evidence(pull.clip(0, 1), channel=_FEEDBACK)
    return Listing(kept, score, score >= MATCH, (*base.evidence, evidence), sequels=base.sequels)


_FEEDBACK = Channel(
    "feedback", "likeness to the shots marked more and less", lambda scoring, term: no_evidence(scoring), label=""
)
