"""What a library's recordings keep coming back to."""

import numpy as np

from hybrid.language.scripts import join_words
from hybrid.modalities.words.columns import written_words
from hybrid.scoring.snapshot import Snapshot

_MOST_TOKENS = 200_000
_LEAST_LETTERS = 6  # a choice: short words, as in “little bit”, say little of a subject


def recurring_phrases(snapshot: Snapshot, count: int) -> list[str]:
    """Pairs of words that are said together several times, and then single words. No word is in two of them."""
    columns = snapshot.columns
    terms, word_of = columns["token.term"][:_MOST_TOKENS], columns["token.word"]
    counts = (terms != 0) & snapshot.live[columns["token.shot"][:_MOST_TOKENS]]
    phrases, used = list[str](), set[int]()
    for places, keys, length in (
        (pairs := np.flatnonzero(counts[:-1] & counts[1:]), terms[pairs] * np.uint64(31) + terms[pairs + 1], 2),
        (singles := np.flatnonzero(counts), terms[singles], 1),
    ):
        _, firsts, times = np.unique(keys, return_index=True, return_counts=True)
        for at in np.lexsort((firsts, -times))[: 20 * count].tolist():
            own = slice(place := int(places[firsts[at]]), place + length)
            text = join_words(written_words(columns, np.unique(word_of[own]))).rstrip(".,;:!?")
            is_plain = text.replace(" ", "").isalpha() and len(text) >= _LEAST_LETTERS * length
            if times[at] >= length and is_plain and used.isdisjoint(terms[own].tolist()):
                phrases.append(text.lower())
                used.update(terms[own].tolist())
    return phrases[:count]
