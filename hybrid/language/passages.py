"""Runs of whole sentences that are long enough to mean something."""

import bisect
from collections.abc import Sequence

# Chosen on half of TutorialVQA, over single sentences and over windows of 60 words that ignore sentences.
PASSAGE_WORDS = 30
_LEAST_STEP = 8  # words from one passage's start to the next, so that curt dialogue does not make one for each line


def passages(sentences: Sequence[range]) -> list[range]:
    found: list[range] = []
    for sentence in sentences:
        if not found or sentence.start - found[-1].start >= _LEAST_STEP:
            last = bisect.bisect_left(sentences, sentence.start + PASSAGE_WORDS, key=lambda run: run.stop)
            found.append(range(sentence.start, sentences[min(last, len(sentences) - 1)].stop))
    return found
