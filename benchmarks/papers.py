"""The experiments of Smith et al. (2001) and Natsev et al. (2004), on the data that we have."""

from collections.abc import Iterator

import numpy as np

import hybrid
from benchmarks import shots
from benchmarks.bench import Bench, Result
from benchmarks.corel import Corel
from benchmarks.labels import TOPICS
from benchmarks.photographs import cluster_agreement
from hybrid import evaluation

TABLE_1 = {"cuts": (0.961, 0.980), "gradual": (0.626, 0.715), "all": (0.831, 0.893)}
PAPER_MAP = ("0.052", "", "0.071", "0.082", "0.104")
SHOWN = 10  # shots that count; the paper's hundred would be most of this collection


def video(bench: Bench) -> Iterator[Result]:
    for kind, count in shots.tally(bench, shots.labelled(bench) + shots.spliced(bench), shots.ours).items():
        ours = count["correct"] / (count["correct"] + count["inserted"]), count["correct"] / count["reference"]
        yield Result(
            f"Table 1, {kind}: precision and recall",
            "{:.3f}, {:.3f}".format(*ours),
            "{:.3f}, {:.3f}".format(*TABLE_1[kind]),
        )

    library = bench.library("footage", bench.data / "footage")
    topics = [
        evaluation.Topic(str(at), text, (hybrid.Example(*example),)) for at, (text, example, _) in enumerate(TOPICS)
    ]
    lines = [f"{at},{file},{start},{end}\n" for at, (_, _, ranges) in enumerate(TOPICS) for file, start, end in ranges]
    (bench.work / "judgements.csv").write_text("topic,file,start,end\n" + "".join(lines))
    judgements = evaluation.read_judgements(bench.work / "judgements.csv", library)
    findable = judgements.without(evaluation.example_shots(library, topics)).relevance
    topics = [topic for topic in topics if topic.id in findable]
    judgements = evaluation.Judgements({topic.id: judgements.relevance[topic.id] for topic in topics})

    def hits(method: str, **options: object) -> np.ndarray:
        run = evaluation.run_topics(library, topics, method, **options)
        scored = evaluation.evaluate(judgements, run, [f"hits_{SHOWN}"]).by_topic
        return np.array([scored[topic.id][f"hits_{SHOWN}"] for topic in topics])

    asr, automatic, interactive = hits("asr"), hits("cbr"), hits("cbr", feedback=judgements, rounds=2, looked_at=SHOWN)
    yield Result(f"Table 2, ASR: hits a query, over {len(topics)} topics", f"{asr.mean():.1f}", "1.9")
    yield Result("Table 2, interactive CBR", f"{interactive.mean():.1f}", "4.3")
    order = np.argsort(interactive - asr, kind="stable")
    for at, paper in ((order[0], "water project: 9, 3"), (order[-1], "lecture showing graphic: 4, 20")):
        yield Result(
            "Table 3, ASR and CBR on one topic", f"{topics[at].text}: {asr[at]:.0f}, {interactive[at]:.0f}", paper
        )
    yield Result(
        "Table 4, automatic and interactive CBR",
        f"{automatic.mean():.1f}, {interactive.mean():.1f}",
        "3, 12 and 1, 5 on two topics",
    )
    for method in ("mbr", "visual", "hybrid"):
        yield Result(f"`--method {method}`, automatic", f"{hits(method).mean():.1f}")


def model_vectors(bench: Bench) -> Iterator[Result]:
    corel = Corel(bench)
    clusters = {space: cluster_agreement(corel, space) for space in ("models", "low-level")}
    corel.train_the_papers_detectors()
    by_topic = {
        name: corel.by_example(field)
        for name, field in (
            ("edge histogram", "looks[edge=1]"),
            ("colour histogram", "looks[color=1]"),
            ("correlogram", "looks[correlogram=1]"),
            ("332 values together", "looks[combined=1]"),
            ("46 SVMs' model vectors", "like[models=trained]"),
        )
    }
    for (name, found), paper in zip(by_topic.items(), PAPER_MAP, strict=True):
        yield Result(f"Table 2, MAP of the {name}", f"{corel.mean(found.get):.3f}", paper)
    *low_level, models = by_topic.values()
    gain = corel.mean(models.get) / max(
        corel.mean(corel.by_example("looks").get), *(corel.mean(one.get) for one in low_level)
    )
    yield Result("Model vectors over the best low-level search", f"{gain:.2f}×", "1.27×", "1.27×", gain >= 1.27)
    wins = sum(models[word] > low_level[-1][word] for word in corel.topics)
    yield Result("Figure 1, topics on which they beat the 332 values", f"{wins} of {len(corel.topics)}")

    for select, paper in (
        ("robust", "best; 90% of the whole at 14"),
        ("frequent", "robust is 15% higher at 10"),
        ("random", "robust is 30% higher at 10"),
    ):
        found = (
            corel.mean(corel.by_example(f"like[models=trained,select={select},size={size}]", 5).get)
            for size in (5, 10, 14, 23, 46)
        )
        yield Result(
            f"Figure 2, {select} selection: MAP at 5, 10, 14, 23 and 46",
            ", ".join(f"{value:.3f}" for value in found),
            paper,
        )

    rare = [word for word in corel.topics if f"corel-{word}" not in corel.library.snapshot().lexicon][:12]
    classified = {}
    for method in ("model-svm", "svm"):
        for word in rare:
            corel.library.concepts.label(name := corel.teach(word, []), corel.having(word, corel.trained))
            corel.library.concepts.train(name, method)
        classified[method] = np.mean(
            [corel.precision(word, corel.ranked(f"concept[min=0]:corel-{word}")) for word in rare]
        )
    ours = "{model-svm:.3f}, {svm:.3f}".format(**classified)
    yield Result(
        "12 new concepts learnt from model vectors, and from low-level features: mean AP", ours, "no figure given"
    )
    yield Result(
        "Clusters in model space, and in low-level space: NMI",
        "{models:.3f}, {low-level:.3f}".format(**clusters),
        "no figure given",
    )
