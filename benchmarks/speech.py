"""Word errors and speed of recognition, with word times, as whole processes."""

import bisect
import json
import random
import shutil
import wave
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein
from whisper import load_audio
from whisper.normalizers import BasicTextNormalizer, EnglishTextNormalizer

import hybrid
from benchmarks import inputs
from benchmarks.bench import HYBRID, PEER, Bench, Result, ratio, timed

SAMPLE_RATE = 16_000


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
        timed([*command, Path(__file__).parent.parent / "samples/space.mp4"])  # so that the networks are compiled
        time, printed = timed([*command, joined])
        wrong, dropped = errors([" ".join(truths)], [" ".join(word["text"] for word in json.loads(printed))])
        yield ratio(f"{name}: speed on the joined speech", time, stock_time, "openai-whisper base", speed)
        beside = f"openai-whisper {stock:.1%}, faster-whisper {faster:.1%}"
        yield Result(
            f"{name}: word errors there", f"{wrong:.1%}", beside, f"{share * stock:.1%}", wrong <= share * stock
        )
        yield Result(f"{name}: words dropped", f"{dropped:.1%}", "", "2%", dropped <= 0.02)
    shutil.copytree(bench.data / "speech/en", bench.fresh("utterances"))
    library = bench.library("speech", bench.work / "utterances", skip="meaning")
    heard = [" ".join(word.text for word in library.transcript(file.id)) for file in library.files()]
    by_name = sorted(bench.table("speech/en/transcripts.tsv"), key=lambda row: row["file"])
    yield Result(
        "The default: word errors on the 50 files apart", f"{errors([row['text'] for row in by_name], heard)[0]:.1%}"
    )


def same_recogniser(bench: Bench) -> Iterator[Result]:
    truth = [" ".join(row["text"] for row in bench.table("speech/en/transcripts.tsv"))]
    joined = inputs.joined_speech(bench)
    time, printed = timed([*HYBRID, "transcript", "--format", "json", "--library", bench.fresh("timed"), joined])
    peer_time, peer_printed = timed([*PEER, "parakeet", joined])
    yield ratio("Speed on the joined speech", time, peer_time, "Parakeet by transformers", None)
    own, peer = (
        errors(truth, heard)[0]
        for heard in ([" ".join(word["text"] for word in json.loads(printed))], json.loads(peer_printed))
    )
    yield Result("Word errors there", f"{own:.1%}", f"Parakeet by transformers: {peer:.1%}")


def _recording(path: Path, clips: list[tuple[str, str, np.ndarray]]) -> list[tuple[float, str, str]]:
    """Writes the clips with 0.3 s between them, and returns the time at which each ends, its language and its text."""
    gap, ends, at = np.zeros(int(0.3 * SAMPLE_RATE), np.float32), [], 0.0
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        for language, text, samples in clips:
            file.writeframes((np.concatenate([samples, gap]).clip(-1, 1) * 32767).astype(np.int16).tobytes())
            at += (len(samples) + len(gap)) / SAMPLE_RATE
            ends.append((at - 0.15, language, text))
    return ends


def _errors_by_language(bench: Bench, name: str, clips: list[tuple[str, str, np.ndarray]]) -> dict[str, float]:
    """Each word counts for the clip in which its middle lies."""
    ends = _recording(path := bench.work / f"{name}.wav", clips)
    with hybrid.Library(bench.fresh("spliced"), skip="meaning") as library:
        library.index(path)
        words = sorted(word for one in library.transcripts(1) for word in one.words)
    heard = [[] for _ in ends]
    for word in words:
        heard[min(bisect.bisect(ends, ((word.start + word.end) / 2,)), len(ends) - 1)].append(word.text)
    wrong, total = Counter(), Counter()
    for (_, language, text), said in zip(ends, heard, strict=True):
        normalised = EnglishTextNormalizer() if language == "en" else BasicTextNormalizer()
        total[language] += len(truth := normalised(text).split())
        wrong[language] += Levenshtein.distance(truth, normalised(" ".join(said)).split())
    return {language: wrong[language] / total[language] for language in total}


def mixed(bench: Bench) -> Iterator[Result]:
    clips = [
        (language, row["text"], load_audio(str(bench.data / "speech" / language / row["file"]), SAMPLE_RATE))
        for language in ("en", "fr", "es")
        for row in bench.table(f"speech/{language}/transcripts.tsv")
    ]
    mixes = [
        _errors_by_language(bench, f"mixed-{seed}", random.Random(seed).sample(clips, len(clips))) for seed in range(3)
    ]
    for language in ("en", "fr", "es"):
        alone = _errors_by_language(bench, language, [clip for clip in clips if clip[0] == language])[language]
        rates = [mix[language] for mix in mixes]
        yield Result(
            f"Word errors in `{language}`, in three mixes",
            ", ".join(f"{rate:.1%}" for rate in rates),
            f"alone: {alone:.1%}",
            "3 points more",
            max(rates) <= alone + 0.03,
        )
