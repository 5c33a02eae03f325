"""Finding a sound by its name."""

from collections.abc import Iterator
from pathlib import Path

import hybrid
from benchmarks.bench import Bench, Result


def by_name(bench: Bench) -> Iterator[Result]:
    rows = bench.table("sounds/queries.tsv")
    clips = [bench.data / "sounds" / row["file"] for row in rows]
    library = bench.library("sounds", *clips, with_="sounds", skip="speech", sound_model=bench.models / "sounds")
    for field, name in (("sound", "`sound:`"), ("", "Plain text")):
        firsts = [library.search(hybrid.term(field, row["query"]), 1) for row in rows]
        right = [
            hit for row, hits in zip(rows, firsts, strict=True) for hit in hits if Path(hit.path).name == row["file"]
        ]
        yield Result(f"{name} puts the right clip first, of {len(rows)}", str(len(right)), "", "10", len(right) >= 10)
