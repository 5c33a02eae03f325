"""Which hits a command takes away."""

from typing import Annotated

from typer import Option

import hybrid
from tui.output import COUNTED, match_count, say

Limit = Annotated[
    int | None,
    Option("-n", "--limit", min=1, help="Take this many hits, even poor ones. By default, up to 20 that match."),
]
_USUAL = 20


def chosen_hits(results: hybrid.Results, limit: int | None) -> list[hybrid.Hit]:
    hits = [hit for hit in results.hits(limit or (_USUAL if results.is_ranked else None)) if hit.match or limit]
    if results.count and not hits:
        raise hybrid.HybridError("No good match, so nothing was taken. To take the nearest anyway, give -n.")
    if not limit and (count := results.count_matches(COUNTED)) > len(hits):
        say(f"Took the best {len(hits)} of {match_count(count)} matches. -n takes more.")
    return hits
