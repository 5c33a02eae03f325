"""How much of one recording's wording is in another's."""

from collections.abc import Sequence

from hybrid.base.records import Word
from hybrid.language.scripts import folded
from hybrid.pipeline.modality import Likeness

_FEW_WORDS = 30  # with fewer, one changed word would spoil most runs of three
_SAME_SECONDS = 3.0  # chosen, not fitted, above the error in a subtitle's word times


def wording_likeness(first: Sequence[Word], second: Sequence[Word]) -> Likeness:
    """Measured from the shorter one, so that an excerpt counts as a cut of its film."""
    shorter, longer = sorted((first, second), key=len)
    length = 3 if len(shorter) >= _FEW_WORDS else 2 if len(longer) >= _FEW_WORDS and len(shorter) > 1 else 1
    asked, times = _runs(shorter, length), dict[tuple[str, ...], list[float]]()
    for run, time in _runs(longer, length):
        times.setdefault(run, []).append(time)
    in_step = sum(any(abs(other - time) <= _SAME_SECONDS for other in times.get(run, ())) for run, time in asked)
    return Likeness(sum(run in times for run, _ in asked) / len(asked), in_step / len(asked))


def _runs(words: Sequence[Word], length: int) -> list[tuple[tuple[str, ...], float]]:
    texts = ["".join(filter(str.isalnum, folded(word.text))) for word in words]
    return [(tuple(texts[at : at + length]), words[at].start) for at in range(len(words) - length + 1)]
