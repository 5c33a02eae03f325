"""Corel-5k as two libraries' worth of shots: every other photograph is searched, and the rest are trained on."""

import random
import shutil
from collections import Counter
from collections.abc import Callable, Set
from pathlib import Path

import numpy as np

import hybrid
from benchmarks.bench import Bench
from hybrid.concepts.detector import average_precision

EXAMPLES = 15


class Corel:
    """Works on a copy of the indexed library, so that what one benchmark teaches it is gone for the next."""

    def __init__(self, bench: Bench) -> None:
        bench.library("corel", bench.data / "corel5k", skip="ocr").close()
        self.library = hybrid.Library(shutil.copytree(bench.work / "corel", bench.fresh("corel-copy")))
        shots = {Path(path).name: f"shot{file.id}_1" for file in self.library.files() for path in file.paths}
        rows = [line.split("\t") for line in (bench.data / "corel5k/labels.tsv").read_text().splitlines()]
        named = [(shots[Path(path).name], set(words.split()), int(Path(path).stem) // 1000) for path, _, words in rows]
        self.keywords = {shot: words for shot, words, _ in named}
        self.themes = {shot: theme for shot, _, theme in named}
        # The constants that were set by hand were tried on the other half.
        self.searched = list(dict.fromkeys(shot for shot, _, _ in named[::2]))
        self._searched = set(self.searched)
        self.trained = [shot for shot in self.keywords if shot not in self._searched]
        counts = Counter(word for shot in self.searched for word in self.keywords[shot])
        self.topics = sorted(word for word, count in counts.items() if count >= 20)

    def having(self, word: str, shots: list[str]) -> list[str]:
        return [shot for shot in shots if word in self.keywords[shot]]

    def ranked(self, query: str | hybrid.Term) -> list[str]:
        return [shot for shot, _ in self.library.query(query).ranking(len(self.keywords)) if shot in self._searched]

    def precision(self, word: str, ranking: list[str], without: Set[str] = frozenset()) -> float:
        """Average precision over the searched half. A relevant shot that is not listed counts as missed."""
        relevant = np.array([word in self.keywords[shot] for shot in ranking if shot not in without], bool)
        total = len(set(self.having(word, self.searched)) - without)
        return average_precision(-np.arange(len(relevant)), relevant) * relevant.sum() / max(total, 1)

    def by_example(self, field: str, examples: int = EXAMPLES) -> dict[str, float]:
        """For each keyword, the mean over single examples of it."""
        return {
            word: float(np.mean([self.precision(word, self.ranked(f"{field}:{shot}"), {shot}) for shot in chosen]))
            for word in self.topics
            for chosen in [random.Random(word).sample(self.having(word, self.searched), EXAMPLES)[:examples]]
        }

    def mean(self, measure: Callable[[str], float]) -> float:
        return float(np.mean(list(map(measure, self.topics))))

    def teach(self, word: str, shots: list[str]) -> str:
        """Label `shots` truly, for a concept that is described by the keyword alone."""
        concepts = self.library.concepts
        name = concepts.add(f"corel-{word}", word)
        concepts.label(name, self.having(word, shots))
        concepts.label(name, [shot for shot in shots if word not in self.keywords[shot]], False)
        return name

    def train_the_papers_detectors(self) -> None:
        """SVMs on low-level descriptors for the 46 commonest keywords, from the half that is not searched."""
        concepts = self.library.concepts
        common = [
            word for word, _ in Counter(w for shot in self.trained for w in sorted(self.keywords[shot])).most_common(46)
        ]
        for word in common:
            concepts.label(concepts.add(f"corel-{word}", word), self.having(word, self.trained))
        for word in common:
            concepts.train(f"corel-{word}", "svm")
