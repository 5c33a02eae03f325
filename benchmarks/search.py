"""How well searches find what is wanted."""

import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest import mock

import av
import numpy as np

import hybrid
from benchmarks.bench import Bench, Result, at_least
from benchmarks.labels import SAID_AND_SEEN
from hybrid import evaluation
from hybrid.language.tokens import key_of
from hybrid.modalities.picture.embeddings import embeddings
from hybrid.modalities.words.index import speech_index
from hybrid.scoring.channel import best_by_shot


def abstracts(bench: Bench) -> Path:
    """Each Vaswani abstract as a subtitle file."""
    folder = bench.work / "abstracts"
    if not folder.exists():
        folder.mkdir(parents=True)
        for number, text in re.findall(
            r"<DOCNO>(\d+)</DOCNO>(.*?)</DOC>", (bench.data / "vaswani/doc-text.trec").read_text(), re.DOTALL
        ):
            (folder / f"{number}.srt").write_text(
                f"{number}\n00:00:00,000 --> 00:00:10,000\n{' '.join(text.split())}\n"
            )
    return folder


def _on_vaswani(bench: Bench) -> tuple[hybrid.Library, list[evaluation.Topic], Callable[[evaluation.Run], float]]:
    """The library, the topics, and what gives a run's MAP."""
    library = bench.library("vaswani", abstracts(bench), skip="meaning", language="en")
    names = {f"shot{file.id}_1": Path(file.path).stem for file in library.files()}

    def scored(run: evaluation.Run) -> float:
        rankings = {topic: [(names[shot], score) for shot, score in own] for topic, own in run.rankings.items()}
        judgements = evaluation.read_judgements(bench.data / "vaswani/qrels")
        return evaluation.evaluate(judgements, evaluation.Run("", rankings), ["map"]).overall["map"]

    return library, evaluation.read_topics(bench.data / "vaswani/query-text.trec"), scored


def okapi(bench: Bench) -> Iterator[Result]:
    """Okapi alone, with the textbook's constants, since our own were chosen on this collection."""
    library, topics, scored = _on_vaswani(bench)
    snapshot, run, gap = library.snapshot(), evaluation.Run("okapi"), 0.0
    with mock.patch.multiple("indexes.okapi", K1=1.2, B=0.75):
        index = speech_index(snapshot)
        for topic in topics:
            keys = list({key_of(token.term, "en") for token in index.tokens(topic.text, "en") if token.term})
            ours = index.okapi.scores(keys)[0]
            gap = max(gap, float(np.abs(ours - index.okapi.reference_scores(keys)).max()))
            by_shot = best_by_shot(snapshot.size, snapshot.columns["window.shot"], ours)
            rows = np.argsort(-by_shot, kind="stable")[:1000]
            run.rankings[topic.id] = list(zip(snapshot.shot_ids(rows), by_shot[rows].tolist(), strict=True))
    yield Result("Okapi with k1 = 1.2 and b = 0.75 on Vaswani, MAP", f"{scored(run):.3f}", "Terrier, published: 0.2965")
    yield Result("The largest difference from rank-bm25's score", f"{gap:.0e}", "", "none", gap < 1e-9)


def vaswani(bench: Bench) -> Iterator[Result]:
    library, topics, scored = _on_vaswani(bench)
    for method, what in (("asr", "`--method asr`"), ("said:{text}", "`said:`, which forgives,")):
        yield at_least(f"{what} on Vaswani, MAP", scored(evaluation.run_topics(library, topics, method)), 0.29)


def answer_rank(library: hybrid.Library, questions: list[dict[str, str]], field: str) -> float:
    """MRR@10, where a hit is right if its time lies in the answer's range."""
    ranks = []
    for question in questions:
        hits = library.search(hybrid.term(field, question["question"]), 10)
        start, end = float(question["start"]), float(question["end"])
        ranks.append(
            max(
                (1 / hit.rank for hit in hits if Path(hit.path).name == question["file"] and start <= hit.time <= end),
                default=0,
            )
        )
    return float(np.mean(ranks))


def caption_recall(library: hybrid.Library, captions: list[dict[str, str]], field: str) -> float:
    return float(
        np.mean(
            [
                Path(library.search(hybrid.term(field, row["caption"]), 1)[0].path).name == row["file"]
                for row in captions
            ]
        )
    )


def question_halves(bench: Bench) -> tuple[list[dict[str, str]], list[dict[str, str]]]:
    """Questions about the even transcripts were used to set the constants. The odd ones were kept apart."""
    questions = bench.table("tutorials/questions.tsv")
    tuned = set(sorted({question["file"] for question in questions})[::2])
    return [q for q in questions if q["file"] in tuned], [q for q in questions if q["file"] not in tuned]


def _every_second(library: hybrid.Library, folder: Path, captions: list[dict[str, str]]) -> tuple[float, int]:
    """The peer: the same model on one frame a second, each clip scored by its best frame."""
    encoder, best, count = embeddings(library.snapshot().frames).encoder, [], 0
    texts = np.array([encoder.text(row["caption"]) for row in captions])
    for row in captions:
        with av.open(str(folder / row["file"])) as container:
            frames = {
                int(frame.time): frame.to_ndarray(format="rgb24")
                for frame in container.decode(video=0)
                if frame.time % 1 < 0.5
            }
        best.append((encoder.pictures(list(frames.values())) @ texts.T).max(0))
        count += len(frames)
    return float((np.argmax(best, 0) == np.arange(len(captions)))[1::2].mean()), count


def clips(bench: Bench) -> Iterator[Result]:
    folder, captions = bench.data / "msrvtt200/clips", bench.table("msrvtt200/captions.tsv")
    videos = bench.library("msrvtt", folder)
    seen, (peer, frames) = caption_recall(videos, captions[1::2], "seen"), _every_second(videos, folder, captions)
    yield Result(
        "`seen:` on 200 MSR-VTT clips, R@1 of the 100 captions kept apart",
        f"{seen:.3f} from {videos.snapshot().frames.live.sum():,} frames",
        f"best of one frame a second: {peer:.3f} from {frames:,}",
        "0.02 more",
        seen >= peer + 0.02,
    )


def mixed_library(bench: Bench) -> hybrid.Library:
    if not (bench.work / "mixed").exists():
        bench.library("msrvtt", bench.data / "msrvtt200/clips").close()
        shutil.copytree(bench.work / "msrvtt", bench.work / "mixed")
    return bench.library(
        "mixed", *(bench.data / name for name in ("msrvtt200/clips", "tutorials/transcripts", "footage"))
    )


def text(bench: Bench) -> Iterator[Result]:
    transcripts = bench.data / "tutorials/transcripts"
    captions, (_, questions) = bench.table("msrvtt200/captions.tsv"), question_halves(bench)
    tutorials = bench.library("tutorials", transcripts)
    alone = answer_rank(tutorials, questions, "")
    parts = ", ".join(f"`{field}:` {answer_rank(tutorials, questions, field):.3f}" for field in ("said", "about"))
    yield at_least(f"Plain text on {len(questions)} TutorialVQA questions kept apart, MRR@10", alone, 0.51, parts)

    mixed = mixed_library(bench)
    share = answer_rank(mixed, questions, "") / alone
    yield at_least("The same in one library with the MSR-VTT clips and the footage, as a share of that", share, 0.95)
    share = caption_recall(mixed, captions[1::2], "") / caption_recall(mixed, captions[1::2], "seen")
    yield at_least("Plain text on the 100 captions kept apart there, as a share of `seen:`", share, 0.95)


def footage(bench: Bench) -> Iterator[Result]:
    library = bench.library("footage", bench.data / "footage")

    def rank(field: str) -> float:
        ranks = []
        for said, seen, file, start, end in SAID_AND_SEEN:
            hits = library.search(hybrid.term(field, f"{said} {seen}"), 10, merge=False)
            ranks.append(
                max((1 / hit.rank for hit in hits if hit.path.endswith(file) and start <= hit.time <= end), default=0)
            )
        return float(np.mean(ranks))

    both, said, seen = map(rank, ("", "said", "seen"))
    yield Result(
        "20 known items that are both said and seen, MRR@10",
        f"{both:.3f}",
        f"`said:` {said:.3f}, `seen:` {seen:.3f}",
        "above both",
        both > max(said, seen),
    )
