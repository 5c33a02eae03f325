"""Query by example, feedback, teaching and clusters, on Corel-5k; and concepts on video."""

import random
from collections.abc import Iterator

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

import hybrid
from benchmarks.bench import Bench, Result, at_least
from benchmarks.corel import Corel
from benchmarks.labels import SHOWN_LATER

LABELS = 20


def feedback_gain(corel: Corel, words: list[str]) -> tuple[float, float]:
    """MAP on the unseen shots, before and after the top 20 are judged."""
    found = []
    for word in words:
        query = hybrid.term("seen", word)
        judged = corel.ranked(query)[:20]
        sides = {"more": corel.having(word, judged), "less": [s for s in judged if word not in corel.keywords[s]]}
        refined = f"{query}" + "".join(f" | {side} {','.join(shots)}" for side, shots in sides.items() if shots)
        found.append([corel.precision(word, corel.ranked(one), set(judged)) for one in (query, refined)])
    return tuple(np.mean(found, 0))


def cluster_agreement(corel: Corel, space: str) -> float:
    clusters = corel.library.concepts.clusters(50, space)
    found = {s: one.number for one in clusters for s, _ in corel.library.query(f"cluster:{one.number}").ranking(9999)}
    shots = [shot for shot in corel.searched if shot in found]
    return float(normalized_mutual_info_score([corel.themes[shot] for shot in shots], [found[shot] for shot in shots]))


def examples(bench: Bench) -> Iterator[Result]:
    corel = Corel(bench)
    like, similar, looks = (corel.mean(corel.by_example(field).get) for field in ("like", "similar", "looks"))
    yield at_least(
        f"`like:` with no labels, MAP over {len(corel.topics)} keywords", like, 0.38, f"`similar:` {similar:.3f}"
    )
    yield at_least("`looks:`, MAP", looks, 0.11)
    before, after = feedback_gain(corel, corel.topics)
    gain = after / before - 1
    yield Result(
        "One round of feedback on the top 20, MAP on the unseen",
        f"{after:.3f} ({gain:+.0%})",
        f"before: {before:.3f}",
        "+30%",
        gain >= 0.3,
    )
    low_level = f"on low-level features: {cluster_agreement(corel, 'low-level'):.3f}"
    yield at_least("50 clusters against Corel's 50 themes, NMI", cluster_agreement(corel, "embedding"), 0.62, low_level)


def _after_labels(corel: Corel, word: str, proposed: bool) -> tuple[str, set[str]]:
    concepts, labelled = corel.library.concepts, []
    name = corel.teach(word, [])
    while len(labelled) < LABELS:
        shots = (
            [hit.shot for hit in concepts.proposals(name, 2)]
            if proposed
            else random.Random(word).sample(list(corel.keywords), LABELS)
        )
        corel.teach(word, shots)
        labelled += shots
    if corel.having(word, labelled):
        concepts.train(name)
    return name, set(labelled)


def teaching(bench: Bench) -> Iterator[Result]:
    corel = Corel(bench)
    concepts, found = corel.library.concepts, []
    known = {row["name"] for row in concepts.all()}
    for word in (word for word in corel.topics if not {word, word.removesuffix("s"), word + "s"} & known):
        rankings, seen = [], set()
        for proposed in (None, False, True):
            name, labelled = (
                (corel.teach(word, []), set()) if proposed is None else _after_labels(corel, word, proposed)
            )
            rankings.append(corel.ranked(f"concept[min=0]:{name}"))
            concepts.label(name, labelled, None)
            concepts.remove(name)
            seen |= labelled
        found.append([corel.precision(word, ranking, seen) for ranking in rankings])
    described, at_random, proposed = np.mean(found, 0)
    yield Result(
        f"{len(found)} concepts outside the lexicon after 20 proposed labels, mean AP on the rest",
        f"{proposed:.3f}",
        f"no labels: {described:.3f}; 20 random labels: {at_random:.3f}",
        "above both",
        proposed > max(described, at_random),
    )


def labelled_concepts(
    bench: Bench, labels: dict[str, tuple[str, str]], files: range
) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """For each labelled concept, its confidence in these MSR-VTT clips' longest shots, and whether they show it."""
    library, found = bench.library("msrvtt", bench.data / "msrvtt200/clips"), {}
    longest = {str(file): max(library.shots(file), key=lambda shot: shot.end - shot.start).shot for file in files}
    for name, (shown, unclear) in labels.items():
        scores = dict(library.query(f"concept[min=0]:{name}").ranking(9999))
        clear = [file for file in longest if file not in unclear.split()]
        confidences = np.clip([scores.get(longest[file], 0) for file in clear], 1e-7, 1 - 1e-7)
        found[name] = confidences, np.isin(clear, shown.split())
    return found


def on_video(bench: Bench) -> Iterator[Result]:
    for name, (scores, shown) in labelled_concepts(bench, SHOWN_LATER, range(169, 201)).items():
        kept = scores >= 0.5
        yield Result(
            f"`concept:{name}` on {len(shown)} MSR-VTT shots, {shown.sum()} of which show it",
            f"{kept[shown].sum()} found, and {kept[~shown].sum()} wrongly",
        )
