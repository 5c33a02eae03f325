"""The measures of video retrieval that trec_eval lacks, each for one topic."""

from collections import Counter
from collections.abc import Mapping, Sequence

_SMOOTHING = 0.00001  # the epsilon of inferred AP, as in trec_eval


def extended_inferred_ap(
    ranking: Sequence[str], relevance: Mapping[str, int], strata: Mapping[str, str], depth: int
) -> float:
    """xinfAP (Yilmaz, Kanoulas and Aslam 2008), as NIST's sample_eval computes it for runs of `depth` shots."""
    pooled = Counter(strata.get(shot, "") for shot in relevance)
    judged = Counter(strata.get(shot, "") for shot, grade in relevance.items() if grade >= 0)
    estimated = {
        stratum: found * pooled[stratum] / judged[stratum]
        for stratum, found in Counter(strata.get(shot, "") for shot, grade in relevance.items() if grade > 0).items()
    }
    pooled_above, judged_above, relevant_above = Counter[str](), Counter[str](), Counter[str]()
    total = 0.0
    for rank, shot in enumerate(ranking[:depth], 1):
        if shot not in relevance:
            continue
        stratum = strata.get(shot, "")
        if relevance[shot] > 0:
            above = sum(
                count * (relevant_above[s] + _SMOOTHING) / (judged_above[s] + 3 * _SMOOTHING)
                for s, count in pooled_above.items()
            )
            total += (1 + above) / rank * pooled[stratum] / judged[stratum]
        pooled_above[stratum] += 1
        judged_above[stratum] += relevance[shot] >= 0
        relevant_above[stratum] += relevance[shot] > 0
    return total / min(sum(estimated.values()), depth) if estimated else 0.0


def hits(ranking: Sequence[str], relevant: set[str], depth: int) -> float:
    """Relevant shots found: the "hits per query" of Smith et al. (2001, table 2)."""
    return float(len(relevant.intersection(ranking[:depth])))


def known_items(ranking: Sequence[str], items: Sequence[set[str]]) -> dict[str, float]:
    """An item is found by any one of its shots."""
    wanted = set().union(*items)
    ranks = [rank for rank, shot in enumerate(ranking, 1) if shot in wanted]
    return {
        "known_precision": len(ranks) / len(ranking) if ranking else 0.0,
        "known_recall": sum(not item.isdisjoint(ranking) for item in items) / len(items) if items else 0.0,
        "known_recip_rank": 1 / ranks[0] if ranks else 0.0,
    }
