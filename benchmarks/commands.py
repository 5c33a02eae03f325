"""Commands as whole processes, on a small library."""

import random
from collections.abc import Iterator

from benchmarks import inputs
from benchmarks.bench import HYBRID, PEER, Bench, Result, ratio, timed, within
from hybrid.evaluation import Run
from hybrid.media.probe import probe
lazy from benchmarks.search import abstracts


def one_off(bench: Bench) -> Iterator[Result]:
    library = ("--library", bench.library("footage", bench.data / "footage").path)
    ours = timed([*HYBRID, "search", "a rabbit in a meadow", *library], 5)[0]
    yield ratio(
        "A plain-text `search`", ours, timed([*PEER, "embed_text", "a rabbit"], 3)[0], "transformers, embedding it", 4
    )
    yield within("`--help`", timed([*HYBRID, "--help"], 5)[0], 0.3)
    yield within("`status`", timed([*HYBRID, "status", *library], 5)[0], 0.3)

    many = bench.library("vaswani", abstracts(bench), skip="meaning", language="en")
    command = [*HYBRID, "index", abstracts(bench), "--skip", "meaning", "--library", many.path]
    yield within(f"`index` on an unchanged folder of {len(many.files()):,} files", timed(command, 3)[0], 2)

    chance, shots = random.Random(0), [f"shot{number}_1" for number in range(20_000)]
    run = Run("run", {str(topic): [(shot, 0.5) for shot in chance.sample(shots, 1000)] for topic in range(30)})
    (bench.work / "run").write_text(run.text())
    lines = (f"{topic} 0 {shot} {chance.randint(0, 1)}\n" for topic in range(30) for shot in chance.sample(shots, 1000))
    (bench.work / "qrels").write_text("".join(lines))
    yield within(
        "`eval` on 30 topics of 1,000 shots",
        timed([*HYBRID, "eval", bench.work / "qrels", bench.work / "run"], 3)[0],
        1,
    )


def reel(bench: Bench) -> Iterator[Result]:
    """The same cuts, size and encoder settings by FFmpeg's own command, which must be installed."""
    for name, film, starts in (
        ("360p", inputs.edited(bench), (40, 215, 470)),
        ("1080p", inputs.full_hd(bench), (10, 50, 90)),
    ):
        library = bench.library(f"reel-{name}", film, skip="speech,picture,ocr,meaning")
        places, target = ",".join(f"{film.name}@{start}-{start + 8}" for start in starts), bench.work / "reel.mp4"
        ours = timed([*HYBRID, "export", places, "--force", "--library", library.path, "-o", target], 3)[0]
        assert round(probe(str(target)).duration) == 24
        sources = [word for start in starts for word in ("-ss", start, "-t", 8, "-i", film)]
        settings = "-filter_complex concat=n=3:v=1:a=1 -c:v libx264 -preset veryfast -crf 18 -ar 48000 -ac 2 -y"
        yield ratio(
            f"A reel of three cuts, 24 s of {name}",
            ours,
            timed(["ffmpeg", *sources, *settings.split(), bench.work / "peer.mp4"], 3)[0],
            "FFmpeg",
            1,
        )
