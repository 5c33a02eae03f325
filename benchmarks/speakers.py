"""Who says each word, in spliced conversations and in real meetings."""

import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

import hybrid
from benchmarks import inputs
from benchmarks.bench import Bench, Result, at_least

type Turns = list[tuple[float, float, str]]
_SPEAKERS_IN_EACH = (2, 3, 4, 1, 2)


def conversations(bench: Bench, half: int) -> dict[Path, Turns]:
    """Half 0 has five of the ten readers, and is for trials. A turn is a whole utterance, or its first few seconds."""
    by_reader: dict[str, list[str]] = {}
    for row in bench.table("speech/en/transcripts.tsv"):
        by_reader.setdefault(row["file"].partition("-")[0], []).append(row["file"])
    readers, chance, found = sorted(by_reader)[half::2], random.Random(half), {}
    for number, count in enumerate(_SPEAKERS_IN_EACH):
        said = [
            (reader, file) for reader in chance.sample(readers, count) for file in chance.sample(by_reader[reader], 3)
        ]
        sounds, turns, at = [], [], 0.0
        for reader, file in chance.sample(said, len(said)):
            sound = inputs.sound_of(bench.data / "speech/en" / file)[: chance.choice((4, 7, 30)) * inputs.SOUND_RATE]
            sounds.append(sound)
            turns.append((at, at := at + len(sound) / inputs.SOUND_RATE, reader))
        if not (path := bench.work / f"inputs/conversation-{half}-{number}.flac").exists():
            inputs.write(path, (((), sound) for sound in sounds), None)
        found[path] = turns
    return found


def meetings(bench: Bench, half: int) -> dict[Path, Turns]:
    """Half 0, for trials, is the second and the fourth excerpt."""
    paths = sorted((bench.data / "speakers").glob("*.opus"))[1 - half :: 2]
    lines = {path: map(str.split, path.with_suffix(".rttm").read_text().splitlines()) for path in paths}
    return {
        path: [(float(one[3]), float(one[3]) + float(one[4]), one[7]) for one in own] for path, own in lines.items()
    }


def right_words(words: list[hybrid.Word], turns: Turns) -> tuple[int, int]:
    """Of those said while one person talks, with each label matched to one speaker."""
    pairs = Counter()
    for word in words:
        if len(talking := {name for start, end, name in turns if start <= (word.start + word.end) / 2 < end}) == 1:
            pairs[word.speaker, *talking] += 1
    labels, names = ({pair[side] for pair in pairs} for side in (0, 1))
    table = np.array([[pairs[label, name] for name in names] for label in labels]).reshape(len(labels), len(names))
    return int(table[linear_sum_assignment(table, maximize=True)].sum()), pairs.total()


def library_of(bench: Bench, files: dict[Path, Turns]) -> hybrid.Library:
    return bench.library("speakers", *files, with_="speakers", skip="meaning", speaker_model=bench.models / "speakers")


def words(bench: Bench, half: int = 1) -> Iterator[Result]:
    for name, files, target in (
        ("spliced conversations of one to four", conversations(bench, half), 0.95),
        ("meeting excerpts, where one person talks", meetings(bench, half), 0.85),
    ):
        library = library_of(bench, files)
        right, count = np.sum([right_words(library.transcript(path), turns) for path, turns in files.items()], 0)
        yield at_least(f"Of {count} words in {len(files)} {name}, those with the right speaker", right / count, target)

    library, reader = library_of(bench, files := conversations(bench, half)), {}
    for path, turns in files.items():
        for word in library.transcript(path):
            talking = [name for start, end, name in turns if start <= word.start < end]
            reader.setdefault((library.file_named(str(path)).id, word.speaker), Counter()).update(talking)
    reader = {speaker: counts.most_common(1)[0][0] for speaker, counts in reader.items()}
    due = {(one, other) for one in reader for other in reader if one[0] != other[0] and reader[one] == reader[other]}
    made = {(one, other[:2]) for one in reader for other in library.speakers.same_voice(*one) if other[:2] in reader}
    yield Result(
        f"Of {len(due)} times that a voice is in another conversation",
        f"{len(due & made)} proposed, and {len(made - due)} wrongly",
    )
