"""`concept:` a detector's confidence. It both filters and ranks (Smith et al. 2001, section 3.2)."""

from hybrid.concepts.confidence import concept_confidence, trained
from hybrid.scoring.by_frame import by_best_frame
from hybrid.scoring.channel import MATCH, Channel, Evidence, Scoring
from hybrid.syntax.tree import Term


def score(scoring: Scoring, term: Term) -> Evidence:
    snapshot = scoring.snapshot
    concept = snapshot.lexicon.named(term.text)
    evidence = by_best_frame(
        snapshot, concept_confidence(snapshot.lexicon, concept, snapshot.frames, exact=scoring.exact)
    )
    evidence.listed = evidence.matches = evidence.score >= MATCH
    if (detector := trained(concept, snapshot.frames)) and not detector.facts["model"]:
        evidence.reads = ("descriptors",)
    return evidence


CONCEPT = Channel("concept", "a concept such as sky or face", score, takes="name", side="picture", reads=("picture",))
