"""Words that another track, or the subtitles, already have."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

from hybrid.base.records import Word
from hybrid.language.tokens import forms_of

_LONGEST_SLIP = 2  # words that two hearings may differ in, in the midst of words that they agree on


def without_repeats(words: list[Word], others: Iterable[Word], run: int, slack: float) -> list[Word]:
    """`words`, less each `run` of forms that `others` have within `slack` seconds."""
    starts: dict[tuple[str, ...], list[float]] = defaultdict(list)
    theirs = [(form, word.start) for word in others for form in forms_of(word.text)]
    for at, (_, start) in enumerate(theirs):
        starts[tuple(form for form, _ in theirs[at : at + run])].append(start)
    ours = [(form, number) for number, word in enumerate(words) for form in forms_of(word.text)] if theirs else []
    repeated: set[int] = set()
    for at, (_, number) in enumerate(ours):
        forms, numbers = zip(*ours[at : at + run], strict=True)
        if any(abs(start - words[number].start) <= slack for start in starts.get(forms, ())):
            repeated.update(numbers)
    kept = []
    for is_repeated, group in groupby(range(len(words)), key=repeated.__contains__):
        numbers = tuple(group)
        is_slip = len(numbers) <= _LONGEST_SLIP and {numbers[0] - 1, numbers[-1] + 1} <= repeated
        if not (is_repeated or is_slip):
            kept += [words[number] for number in numbers]
    return kept
