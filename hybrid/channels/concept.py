"""`concept:` a detector's confidence. It both filters and ranks (Smith et al. 2001, section 3.2)."""

from hybrid.channels.base import MATCH, Channel, Evidence, Search
from hybrid.channels.frames import by_best_frame
from hybrid.concepts.confidence import concept_confidence
from hybrid.syntax.tree import Term


def score(search: Search, term: Term) -> Evidence:
    snapshot = search.snapshot
    concept = snapshot.lexicon.named(term.text)
    evidence = by_best_frame(
        snapshot, concept_confidence(snapshot.lexicon, concept, snapshot.frames, exact=search.exact)
    )
    evidence.listed = evidence.matches = evidence.score >= MATCH
    return evidence


CHANNEL = Channel("concept", "a concept such as sky or face", score, takes="name", source="picture")
