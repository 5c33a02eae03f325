"""Searching large libraries."""

import json
import random
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
lazy import bm25s

import hybrid
from benchmarks.bench import HYBRID, Bench, Result, at_least, ratio, seconds, timed, within
from benchmarks.generate import SHOTS_A_FILE, generated
from benchmarks.storing import findings_of, store
from hybrid.language.tokens import key_of, tokenise
from hybrid.language.windows import windows
from hybrid.lexicon.concepts import shipped
from hybrid.pipeline.modality import Stretch
from indexes.columns import Columns
from indexes.okapi import Okapi, count_terms
from indexes.postings import seal
from indexes.ranking import leaders

SAMPLE = Path(__file__).parent.parent / "samples/morning.mp4"


def stopwatch(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def okapi(bench: Bench) -> Iterator[Result]:
    """The index alone, over 200,000 windows of 100 words from the generated transcripts."""
    spoken = generated(bench, 1_000_000).snapshot().columns["token.term"]
    terms, spans = np.resize(spoken, 50 * 200_001), windows(50 * 200_001, 100, 0.5)
    documents = [[str(key) for key in terms[first:last].tolist() if key] for first, last in spans]
    (columns := Columns(bench.fresh("postings"))).append(
        {
            "token.term": terms,
            "token.window": np.minimum(np.arange(len(terms), dtype=np.int32) // 50, len(spans) - 1),
            "window.span": spans,
            "window.length": np.array(list(map(len, documents)), np.int32),
        }
    )
    seal(columns, "token.term")
    count_terms(columns)
    index, peer = Okapi(columns, np.ones(len(spans), bool)), bm25s.BM25()
    peer.index(documents, show_progress=False)
    questions = (tokenise(row["question"].split(), "en") for row in bench.table("tutorials/questions.tsv"))
    asked = ({key_of(token.term, "en") for token in tokens if token.term} for tokens in questions)
    queries = [list(keys) for keys in asked if len(keys) == 4][:100]

    def median(work: Callable[[list[int]], object], count: int) -> float:
        return float(np.median([stopwatch(partial(work, keys)) for keys in queries[:count]]))

    def best(scores: np.ndarray) -> np.ndarray:
        rows = leaders(scores, 100, scores > 0)
        return rows[np.argsort(-scores[rows])[:100]]

    ours, what = (
        median(lambda keys: best(index.scores(keys)[0]), 100),
        "Okapi's top 100 of 200,000 windows, for four terms",
    )
    yield ratio(what, ours, median(lambda keys: best(index.reference_scores(keys)), 11), "rank-bm25", 50)
    yield ratio(
        what,
        ours,
        median(lambda keys: peer.retrieve([list(map(str, keys))], k=100, show_progress=False), 100),
        "bm25s",
        1,
    )


class Queries:
    """Seeded queries of every kind, from real questions and captions."""

    def __init__(self, bench: Bench, shots: int, seed: int) -> None:
        self._chance, self._files = random.Random(seed), shots // SHOTS_A_FILE
        self._questions = [row["question"] for row in bench.table("tutorials/questions.tsv")]
        self._captions = [row["caption"] for row in bench.table("msrvtt200/captions.tsv")]

    def shot(self) -> str:
        return f"shot{self._chance.randint(1, self._files)}_{self._chance.randint(1, SHOTS_A_FILE)}"

    def of(self, kind: str) -> str:
        pick = self._chance.choice
        if kind == "three stages":
            stages = (f"{pick((*hybrid.COMBINING[:5], 'not'))} {self.of(pick(KINDS[:-1]))}" for _ in range(2))
            return " | ".join([self.of(pick(KINDS[:-1])), *stages])
        if kind == "plain text":
            return str(hybrid.term("", pick(self._questions + self._captions * 6)))
        values = {"seen": self._captions, "text": ["news", "breaking news", "subscribe", "creative commons", "video"]}
        values |= dict.fromkeys(("said", "about"), self._questions) | {
            "concept": [concept.name for concept in shipped()]
        }
        return str(hybrid.term(kind, pick(values[kind]) if kind in values else self.shot()))


KINDS = ("said", "about", "seen", "text", "concept", "looks", "like", "similar", "plain text", "three stages")


def overlap(library: hybrid.Library, query: str) -> float:
    """The share of the exact top 100 that the planned one has. Shots that tie with the last count alike."""
    exact = library.query(query, exact=True).ranking(5000)
    planned = library.query(query, depth=100).ranking(100)
    good = {shot for shot, score in exact if score >= exact[: len(planned) or 1][-1][1]}
    return sum(shot in good for shot, _ in planned) / min(len(exact), 100) if exact else float(not planned)


def hundred_thousand(bench: Bench) -> Iterator[Result]:
    library, queries = generated(bench, 100_000), Queries(bench, 100_000, 1)
    endings = ("", "", " | top 500", " | more {}", " | then concept:person within 20s", " file:*1.mp4")
    pipelines = [queries.of("three stages") + endings[at % 6].format(queries.shot()) for at in range(90)]
    yield at_least(
        "Planned against `--exact`, top 100 of 90 random pipelines",
        float(np.mean([overlap(library, q) for q in pipelines])),
        0.98,
    )

    texts = [row["question"] for row in bench.table("tutorials/questions.tsv")][:800] + [
        row["caption"] for row in bench.table("msrvtt200/captions.tsv")
    ]
    (bench.work / "topics.tsv").write_text("".join(f"{at}\t{text}\n" for at, text in enumerate(texts)))
    yield within(
        "`run` on 1,000 text topics, whole process",
        timed([*HYBRID, "run", bench.work / "topics.tsv", "--library", library.path])[0],
        30,
    )

    concepts = library.concepts

    def searchable(change: Callable[[], object]) -> float:
        return stopwatch(lambda: (change(), library.search("concept:kite"), library.search("like:shot1_1")))

    yield within(
        "Adding a concept, until `concept:` and `like:` use it",
        searchable(lambda: concepts.add("kite", "a kite in the sky")),
        2,
    )
    shots = [hit.shot for hit in concepts.proposals("kite", 20)]
    concepts.label("kite", shots[:10])
    concepts.label("kite", shots[10:], False)
    yield within("Retraining it on 20 labels, likewise", searchable(lambda: concepts.train("kite")), 2)
    concepts.label("kite", shots, None)
    concepts.remove("kite")


def _memory() -> dict[str, float]:
    lines = (line.split() for line in Path("/proc/self/status").read_text().splitlines())
    return {name[:-1]: int(rest[0]) / 2**20 for name, *rest in lines if name in ("RssAnon:", "VmHWM:")}


def _warm_times(data: str, work: str) -> dict[str, object]:
    """In a process of its own, so that its memory is that of searching alone."""
    bench = Bench(Path(data), Path(work))
    library, queries = hybrid.Library(bench.work / "generated-1000000"), Queries(bench, 1_000_000, 2)
    for kind in KINDS:
        library.search(queries.of(kind))
    times = {kind: [stopwatch(lambda: library.search(queries.of(kind))) for _ in range(40)] for kind in KINDS}  # noqa: B023
    return {"times": times, "memory": _memory()}


def million(bench: Bench) -> Iterator[Result]:
    library, queries = generated(bench, 1_000_000), Queries(bench, 1_000_000, 3)
    recalls = {kind: np.mean([overlap(library, queries.of(kind)) for _ in range(5)]) for kind in KINDS}
    library.close()
    warm = json.loads(timed([sys.executable, "-m", __name__, bench.data, bench.work])[1])
    for kind, times in warm["times"].items():
        median, slow = np.percentile(times, [50, 95])
        ours = f"{seconds(slow)} (median {seconds(median)}), recall {recalls[kind]:.3f}"
        name = kind.capitalize() if " " in kind else f"`{kind}:`"
        most = 0.1 if kind == "plain text" else 0.15
        met = slow <= most and recalls[kind] >= 0.98
        yield Result(f"{name}, 95th percentile", ours, "", f"{seconds(most)}, 0.98", met)
    own, mapped = warm["memory"]["RssAnon"], warm["memory"]["VmHWM"]
    yield Result(
        "Memory after all of those",
        f"{own:.1f} GB; {mapped:.1f} GB at the peak with mapped files",
        "",
        "3 GB",
        mapped < 3,
    )
    yield within(
        "A one-off plain-text `search`",
        timed([*HYBRID, "search", "a man plays a guitar", "--library", library.path], 3)[0],
        3,
    )
    yield within("`status`", timed([*HYBRID, "status", "--library", library.path], 3)[0], 0.3)

    new = shutil.copy(SAMPLE, bench.work / "added.mp4")
    large, empty = (
        timed([*HYBRID, "index", new, "--library", folder])[0] for folder in (library.path, bench.fresh("timed"))
    )
    timed([*HYBRID, "remove", new, "--library", library.path])
    yield Result(
        "Adding a 0:25 film",
        f"{large / empty:.2f}× the time",
        f"to an empty library: {seconds(empty)}",
        "1.5×",
        large <= 1.5 * empty,
    )


def writer(bench: Bench) -> Iterator[Result]:
    source, target = bench.library("footage", bench.data / "footage"), hybrid.Library(bench.fresh("written"))
    records = []
    for one in findings_of(source):
        made = {part.name: [Stretch(*stored) for stored in one.read(part.name)] for part in source.holdings.modalities}
        stills = [(time, one.still("thumbnails", time)) for time in one.timeline.kept]
        records.append((one.info, made | {"thumbnails": [Stretch(len(stills), stills=stills)]}))

    def write() -> None:
        for number, record in enumerate(records * 20):
            store(target, str(number), *record)
        target.snapshot()

    hours = 20 * sum(info.duration for info, _ in records) / 3600
    yield Result("The one writer: storing and indexing an hour of analysed video", seconds(stopwatch(write) / hours))


if __name__ == "__main__":
    print(json.dumps(_warm_times(*sys.argv[1:])))
