"""Finding the same person, where in the picture something is, and what faces, speakers and sounds cost."""

import random
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

import hybrid
from benchmarks import inputs
from benchmarks.bench import HYBRID, Bench, Result, at_least, seconds, timed
from benchmarks.labels import SAME_PERSON
from hybrid.concepts.detector import average_precision


def photographs(bench: Bench) -> Iterator[Result]:
    library = bench.library(
        "faces", bench.data / "faces", with_="faces", skip="picture,ocr", face_model=bench.models / "faces"
    )
    person, shares = {file.id: Path(file.path).name.partition("_")[0] for file in library.files()}, []
    for file in library.files():
        others = [hit.file for hit in library.search(hybrid.term("face", file.path), None) if hit.file != file.id]
        count = list(person.values()).count(person[file.id]) - 1
        shares.append(sum(person[other] == person[file.id] for other in others[:count]) / count)
    yield at_least(f"`face:` by each of {len(shares)} photographs, R-precision", np.mean(shares), 0.95)
    groups = [{person[face.file] for face in library.people.faces_of(one.face)} for one in library.people.all()]
    mixed = sum(len(group) > 1 for group in groups)
    what = f"Groups that mix two of the {len({*person.values()})} people"
    yield Result(what, f"{mixed} of {len(groups)}", "", "0", not mixed)


def films(bench: Bench) -> hybrid.Library:
    paths = [bench.data / "footage", *sorted((bench.data / "shots").glob("*.mp4"))]
    return bench.library("people", *paths, with_="faces", skip="speech,ocr,meaning", face_model=bench.models / "faces")


def shots(bench: Bench) -> Iterator[Result]:
    """Each shot of a person is the example in turn. One in which no face is found counts as 0."""
    library, precisions = films(bench), {"face": [], "similar": []}
    for places in SAME_PERSON.values():
        own = list(
            dict.fromkeys(library.search(f"{name}@{time}-{time + 0.01}", merge=False)[0].shot for name, time in places)
        )
        for example, (field, found) in ((example, one) for example in own for one in precisions.items()):
            try:
                ranking = [one for one in library.query(hybrid.term(field, example)).ranking(9999) if one[0] != example]
            except hybrid.QueryError:
                ranking = []
            right = np.array([shot in own for shot, _ in ranking], bool)
            precision = average_precision(np.array([score for _, score in ranking]), right) if right.any() else 0
            found.append(precision * right.sum() / (len(own) - 1))
    ours, peer = map(np.mean, precisions.values())
    what = (
        f"The same person in other shots, mean AP over {len(precisions['face'])} examples of {len(SAME_PERSON)} people"
    )
    yield Result(what, f"{ours:.3f}", f"`similar:` {peer:.3f}", "twice that", ours >= 2 * peer)


def left_and_right(bench: Bench) -> Iterator[Result]:
    """Two photographs side by side, and the same two swapped."""
    rows = [line.split("\t") for line in (bench.data / "corel5k/labels.tsv").read_text().splitlines()]
    chance, folder = random.Random(1), bench.work / "inputs/pairs"
    things = "bear birds boats bridge cars castle church deer flowers fox horses plane statue tiger train".split()
    folder.mkdir(parents=True, exist_ok=True)
    pairs = [chance.sample(things, 2) for _ in range(20)]
    for number, pair in enumerate(pairs):
        showing = ([file for file, _, words in rows if {*words.split()} & {*pair} == {thing}] for thing in pair)
        sides = [cv2.resize(cv2.imread(bench.data / "corel5k" / chance.choice(own)), (320, 240)) for own in showing]
        for order in (1, -1):
            cv2.imwrite(folder / f"pair{number}_{pair[::order][0]}.png", np.hstack(sides[::order]))
    library, right = bench.library("pairs", folder, skip="ocr"), []
    for number, pair in enumerate(pairs):
        for thing, side in ((thing, side) for thing in pair for side in ("left", "right")):
            [first] = library.search(hybrid.term("seen", thing, at=side) + hybrid.term("file", f"pair{number}_*"), 1)
            right.append(first.path.endswith(f"_{thing}.png") == (side == "left"))
    yield at_least(f"`seen[at=…]` puts the right one of two first, in {len(right)} queries", np.mean(right), 0.9)


def cost(bench: Bench) -> Iterator[Result]:
    models = [word for name in ("face", "speaker", "sound") for word in (f"--{name}-model", bench.models / f"{name}s")]
    timed([*HYBRID, "models", *models, "--library", bench.fresh("timed")])
    without, every = (
        timed([*HYBRID, "index", inputs.edited(bench), "--library", bench.fresh("timed"), *options])[0]
        for options in ([], ["--with", "faces,speakers,sounds", *models])
    )
    more = every / without - 1
    yield Result(
        "Indexing the edited films with all three on",
        f"{more:+.0%}",
        f"without: {seconds(without)}",
        "+33%",
        more <= 1 / 3,
    )
