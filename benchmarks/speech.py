"""Word errors and speed of recognition, with word times, as whole processes."""

import json
import shutil
from collections import Counter
from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein
from whisper.normalizers import EnglishTextNormalizer

import hybrid
from benchmarks import inputs
from benchmarks.bench import HYBRID, PEER, Bench, Result, ratio, timed

TRAILER_LINES = {"what": 12, "searching": 18.5, "dangerous": 37, "alone": 42.5}


def errors(truths: list[str], heard: list[str]) -> tuple[float, float]:
    """The word error rate, and the share of words that were dropped."""
    normalised, counts, total = EnglishTextNormalizer(), Counter(), 0
    for truth, text in zip(truths, heard, strict=True):
        total += len(words := normalised(truth).split())
        counts.update(edit.tag for edit in Levenshtein.editops(words, normalised(text).split()))
    return counts.total() / total, counts["delete"] / total


def english(bench: Bench) -> Iterator[Result]:
    truths, joined = [row["text"] for row in bench.table("speech/en/transcripts.tsv")], inputs.joined_speech(bench)
    stock_time, printed = timed([*PEER, "stock_whisper", joined])
    stock, _ = errors([" ".join(truths)], json.loads(printed))
    faster, _ = errors(
        [" ".join(truths)], json.loads(timed([*PEER, "faster_whisper", joined, bench.converted_whisper()])[1])
    )
    for name, asr, speed, share in (("The default", "auto", 4, 0.5), ("`--asr whisper`", "whisper", 2, 1)):
        command = [*HYBRID, "transcript", "--asr", asr, "--format", "json", "--library", bench.fresh("timed")]
        over_music = json.loads(timed([*command, bench.data / "footage/big_buck_bunny.mp4"])[1])
        time, printed = timed([*command, joined])
        wrong, dropped = errors([" ".join(truths)], [" ".join(word["text"] for word in json.loads(printed))])
        yield ratio(f"{name}: speed on the joined speech", time, stock_time, "openai-whisper base", speed)
        beside = f"openai-whisper {stock:.1%}, faster-whisper {faster:.1%}"
        yield Result(
            f"{name}: word errors there", f"{wrong:.1%}", beside, f"{share * stock:.1%}", wrong <= share * stock
        )
        yield Result(f"{name}: words dropped", f"{dropped:.1%}", "", "2%", dropped <= 0.02)
        yield Result(f"{name}: words written over 2:30 of music", str(len(over_music)), "", "0", not over_music)
    shutil.copytree(bench.data / "speech/en", bench.fresh("utterances"))
    library = bench.library("speech", bench.work / "utterances", skip="meaning")
    heard = [" ".join(word.text for word in library.transcript(file.id)) for file in library.files()]
    by_name = sorted(bench.table("speech/en/transcripts.tsv"), key=lambda row: row["file"])
    yield Result(
        "The default: word errors on the 50 files apart", f"{errors([row['text'] for row in by_name], heard)[0]:.1%}"
    )
    lines = hybrid.cues_of(library.transcript(bench.data / "footage/sintel_trailer.mp4"))
    found = sum(
        any(word in line.text.lower() and line.start - 1 <= at <= line.end for line in lines)
        for word, at in TRAILER_LINES.items()
    )
    yield Result("The default: lines of the Sintel trailer, at their times", f"{found} of 4", "", "4", found == 4)
