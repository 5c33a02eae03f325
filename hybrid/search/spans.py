"""From a shot that a query found to the seconds that matched."""

from collections.abc import Iterable, Sequence

from hybrid.scoring.channel import Evidence, Span
from hybrid.scoring.snapshot import Snapshot
from hybrid.search.listing import Listing


def joined_spans(parts: Sequence[Evidence], row: int) -> list[Span]:
    """Each span of the first part, widened to cover the best one of every other. Words lead, being exact."""
    ordered = sorted(parts, key=lambda part: -part.score[row])
    found = sorted(filter(None, (part.spans(row) for part in ordered if part.spans)), key=lambda own: not own[0].words)
    if not found:
        return []
    others = [own[0] for own in found[1:]]
    return [span.covering(others) for span in found[0]]


def those_that_match(parts: Sequence[Evidence], row: int) -> list[Evidence]:
    """The evidence that matches at a shot, or else whichever came nearest."""
    return [part for part in parts if part.matches_at(row)] or sorted(parts, key=lambda part: part.score[row])[-1:]


def spans_at(snapshot: Snapshot, listing: Listing, row: int) -> list[Span]:
    """With whatever `then` stages found after it."""

    def of(evidence: Iterable[Evidence], row: int) -> list[Span]:
        terms = [term for part in evidence for term in part.terms() if term.channel and not term.channel.is_filter]
        return joined_spans(those_that_match(terms, row), row) or [whole_shot(snapshot, row)]

    later = [of([sequel.evidence], at)[-1] for sequel in listing.sequels if (at := int(sequel.rows[row])) >= 0]
    spans = (not listing.evidence and joined_spans(listing.timed_filters[:1], row)) or of(listing.evidence, row)
    duration = float(snapshot.end[snapshot.rows_of[int(snapshot.file[row])][-1]])
    spans = [spans[0].covering(later)] if later else spans
    # Subtitles may run on past the end of their recording, and then keep their own times.
    return [span._replace(end=duration) if span.time < duration < span.end else span for span in spans]


def whole_shot(snapshot: Snapshot, row: int) -> Span:
    return Span(float(snapshot.start[row]), float(snapshot.end[row]), float(snapshot.keyframe[row]))


def repeats(span: Span, earlier: Span) -> bool:
    """Whether it is mostly the same seconds again. Neighbouring sentences overlap only by their padding."""
    shared = min(span.end, earlier.end) - max(span.start, earlier.start)
    return shared > 0.5 * min(span.end - span.start, earlier.end - earlier.start)
