"""Queries with slips, words that were misheard, other languages, and "without". Half 0 is for trials."""

import csv
import math
import random
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

import hybrid
from benchmarks.bench import Bench, Result, at_least
from benchmarks.search import answer_rank, question_halves
from benchmarks.sightings import KEPT_APART_WITHOUT, LAST_FRAME, TRIAL_WITHOUT, seconds_of
from hybrid.language.tokens import tokenise


def _with_a_slip(text: str, chance: random.Random) -> str:
    word = max(re.findall(r"\w+", text), key=len)
    at = chance.randrange(max(len(word) - 1, 1))
    before, letter, following, after = word[:at], word[at], word[at + 1 : at + 2], word[at + 2 :]
    return text.replace(
        word, before + chance.choice([following, 2 * letter + following, following + letter]) + after, 1
    )


def slips(bench: Bench, half: int = 1) -> Iterator[Result]:
    library, questions = bench.library("tutorials", bench.data / "tutorials/transcripts"), question_halves(bench)[half]
    chance = random.Random(half)
    mistyped = [row | {"question": _with_a_slip(row["question"], chance)} for row in questions]
    ranks = [answer_rank(library, rows, "") for rows in (mistyped, questions)]
    what = "The questions with a letter dropped, doubled or swapped in the longest word, as a share of the clean MRR@10"
    yield at_least(what, ranks[0] / ranks[1], 0.92)


def misheard(bench: Bench, half: int = 1) -> Iterator[Result]:
    library = bench.library("whispered", bench.data / "speech/en", asr="whisper", skip="meaning")
    found = {"near": list[bool](), "exact": list[bool]()}
    for row in bench.table("speech/en/transcripts.tsv")[half::2]:
        file, said = library.file_named(row["file"]), tokenise(row["text"].split(), "en")
        heard = tokenise([word.text for word in library.transcript(file.id)], "en")
        edits = Levenshtein.editops([token.form for token in said], [token.form for token in heard])
        wrong = {said[edit.src_pos] for edit in edits if edit.tag != "insert"}
        # A word that came out in another form, or is right elsewhere in the file, needs no forgiving.
        for word in {token.form for token in wrong if token.term and token.term not in {one.term for one in heard}}:
            for words, verdicts in found.items():
                verdicts.append(
                    any(hit.file == file.id for hit in library.search(hybrid.term("said", word, words=words), 3))
                )
    what = f"Of {len(found['near'])} content words that Whisper got wrong, those that `said:` finds in its top 3"
    yield at_least(what, float(np.mean(found["near"])), 0.5, f"exact words only: {np.mean(found['exact']):.3f}")


def _table(name: str) -> list[dict[str, str]]:
    """Model-written, and model-translated."""
    with Path(__file__).with_name(name).open(encoding="utf-8") as table:
        return list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


def languages(bench: Bench, half: int = 1) -> Iterator[Result]:
    library = bench.library("tutorials", bench.data / "tutorials/transcripts")
    translated, prompts = {row["id"]: row for row in _table("translated.tsv")}, _table("prompts.tsv")
    questions = [row for row in question_halves(bench)[half] if row["id"] in translated]
    english = answer_rank(library, questions, "")
    for code, name in (("fr", "French"), ("de", "German"), ("es", "Spanish")):
        rank = answer_rank(library, [row | {"question": translated[row["id"]][code]} for row in questions], "")
        yield at_least(
            f"{len(questions)} questions in {name}, as a share of the English MRR@10",
            rank / english,
            0.8,
            f"{rank:.3f} against {english:.3f}",
        )

    for code, name in (("fr", "French"), ("es", "Spanish")):
        spoken = bench.library(f"spoken-{code}", bench.data / "speech" / code, bench.data / "speech/en")
        ranks = [
            np.mean(
                [
                    max(
                        (
                            1 / hit.rank
                            for hit in spoken.search(row[asked], 10)
                            if Path(hit.path).stem == f"demo-{row['prompt']}"
                        ),
                        default=0,
                    )
                    for row in prompts
                ]
            )
            for asked in ("en", code)
        ]
        what = f"{len(prompts)} English queries over {name} speech, as a share of the same in {name}"
        yield at_least(what, ranks[0] / ranks[1], 0.8, f"{ranks[0]:.3f} against {ranks[1]:.3f}")


def without(bench: Bench, half: int = 1) -> Iterator[Result]:
    library, descriptions = bench.library("footage", bench.data / "footage"), (TRIAL_WITHOUT, KEPT_APART_WITHOUT)[half]

    def lacks(text: str, labels: str) -> bool:
        """In every labelled frame of the first hit."""
        hit = library.search(text, 1)[0]
        inside = range(math.ceil(hit.start - LAST_FRAME), math.ceil(hit.end - LAST_FRAME)) or [int(hit.time)]
        return seconds_of(labels).isdisjoint((Path(hit.path).name[:3], second) for second in inside)

    ours, as_typed = (
        sum(lacks(form.format(text), labels) for text, labels in descriptions.items()) for form in ("{}", '"{}"')
    )
    what = f'Of {len(descriptions)} descriptions with "without", those whose first hit lacks the thing'
    yield Result(what, str(ours), f"taken as typed: {as_typed}", "27", ours >= 27)
