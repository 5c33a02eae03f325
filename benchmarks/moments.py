"""Whether a hit is the right seconds, how soon a recording opens, and how like their pictures text cells are."""

import io
import math
import random
import re
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

import hybrid
from benchmarks.bench import Bench, Result, at_least, seconds
from benchmarks.sightings import KEPT_APART, LAST_FRAME, seconds_of
from hybrid.media.glyphs import GLYPHS

_LEAST_WORDS = 6  # shorter sentences, such as "Click OK.", are said in many places


def _sentences(library: hybrid.Library) -> Iterator[tuple[int, list[hybrid.Word], range]]:
    """By their punctuation alone, and not by the product's own rules."""
    for file in library.files():
        words, first = library.transcript(file.id), 0
        for at, word in enumerate(words, 1):
            if re.search(r"[.?!][\"”]?$", word.text) or at == len(words):
                if at - first >= _LEAST_WORDS:
                    yield file.id, words, range(first, at)
                first = at


def quotes(bench: Bench) -> Iterator[Result]:
    chance, whole, tight = random.Random(17), dict[str, int](), dict[str, int]()
    for name, folder, count in (
        ("footage", "footage", 25),
        ("spoken", "speech/en", 35),
        ("tutorials", "tutorials/transcripts", 40),
    ):
        library = bench.library(name, bench.data / folder)
        every = [(" ".join(words[at].text for at in run), file, words, run) for file, words, run in _sentences(library)]
        # A sentence that is said twice has no one right place.
        unique = [one for one in every if sum(one[0].lower() in other[0].lower() for other in every) == 1]
        for text, file, words, run in chance.sample(unique, count):
            start, end = words[run.start].start, words[run[-1]].end
            for way, query in (("`said:`", hybrid.term("said", text)), ("plain text", f'"{text.replace('"', "")}"')):
                hit = library.search(query, 1)[0]
                holds = (
                    hit.file == file
                    and hit.start <= start + 0.01
                    and hit.end >= min(end, library.file(file).info.duration) - 0.01
                )
                before = sum(max(word.end - max(word.start, hit.start), 0) for word in words[: run.start])
                after = sum(max(min(word.end, hit.end) - word.start, 0) for word in words[run.stop :])
                whole[way] = whole.get(way, 0) + holds
                tight[way] = tight.get(way, 0) + (holds and max(before, after) <= 1)
    for way, count in whole.items():
        yield Result(
            f"Of 100 quoted sentences, by {way}: the first hit holds it whole", str(count), "", "98", count >= 98
        )
        yield Result(
            "… with at most a second of other speech at either end", str(tight[way]), "", "90", tight[way] >= 90
        )


def shown_share(library: hybrid.Library, queries: dict[str, str], **options: bool) -> list[float]:
    """For each query, the share of its first hit's labelled frames that show the thing."""
    shares = []
    for query, labels in queries.items():
        hit, seen = library.search(query, 1, **options)[0], seconds_of(labels)
        inside = range(math.ceil(hit.start - LAST_FRAME), math.ceil(hit.end - LAST_FRAME))
        frames = inside or [round((hit.start + hit.end) / 2 - LAST_FRAME)]
        shares.append(float(np.mean([(Path(hit.path).name[:3], second) in seen for second in frames])))
    return shares


def pictures(bench: Bench) -> Iterator[Result]:
    library = bench.library("footage", bench.data / "footage")
    ours, shots = (float(np.mean(shown_share(library, KEPT_APART, merge=merge))) for merge in (True, False))
    what = f"Of the first hit's frames, the share that show the thing, over {len(KEPT_APART)} queries"
    yield at_least(what, ours, 0.85, f"the whole best shot: {shots:.3f}")


def reading(bench: Bench) -> Iterator[Result]:
    if not (talk := bench.work / "ten-hours.srt").exists():
        tutorials = bench.library("tutorials", bench.data / "tutorials/transcripts")
        texts = [word.text for file in tutorials.files() for word in tutorials.transcript(file.id)]
        words = [hybrid.Word(0.36 * at, 0.36 * (at + 1), texts[at % len(texts)]) for at in range(100_000)]
        talk.write_text(hybrid.captions(words, "srt"), encoding="utf-8")
    library = bench.library("ten-hours", talk, skip="meaning")
    began = time.perf_counter()
    count = len(library.reading(1).paragraphs)
    yield Result(
        f"Ten hours, 100,000 words, as {count:,} paragraphs for the reader", seconds(time.perf_counter() - began)
    )


def cells(bench: Bench) -> Iterator[Result]:
    library, (across, down) = bench.library("footage", bench.data / "footage"), (28, 8)
    pictures = [
        Image.open(io.BytesIO(library.picture_of(hit) or b"")).convert("RGB") for hit in library.search("file:*", None)
    ]
    for kind, glyphs in GLYPHS.items():
        errors = []
        for picture in pictures:
            parts = [
                [
                    list(ink if glyphs.signs.index(sign) >> part & 1 else paper)
                    for part in range(glyphs.across * glyphs.down)
                ]
                for sign, ink, paper in hybrid.text_cells(picture, across, down, kind)
            ]
            drawn = np.array(parts, float).reshape(down, across, glyphs.down, glyphs.across, 3).swapaxes(1, 2)
            drawn = drawn.reshape(down * glyphs.down, -1, 3).repeat(12 // glyphs.down, 0).repeat(6 // glyphs.across, 1)
            errors.append(np.square(drawn - np.asarray(ImageOps.fit(picture, (6 * across, 12 * down)))).mean())
        yield Result(
            f"A tile of {across} × {down} cells in {kind}, PSNR", f"{10 * np.log10(255**2 / np.mean(errors)):.1f} dB"
        )
