"""Plain text that names a person, a sound or a camera move."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from hybrid.language.queries import ENGLISH
from hybrid.language.tables import stop_words
from hybrid.language.tokens import forms_of
from hybrid.scoring.channel import Channel, Evidence, Mention, Scoring
from hybrid.search.gaps import is_off
from hybrid.search.spans import joined_spans
from hybrid.syntax.tree import PLAIN, Term

_SURE = np.float32(0.9)  # a choice: above most that is only seen, and below an exact phrase


def mentions_in(channels: Sequence[Channel], scoring: Scoring, text: str) -> Iterator[tuple[Channel, Mention]]:
    for channel in channels:
        if (
            channel.mention
            and not is_off(scoring.snapshot, channel.reads[0])
            and (mention := channel.mention(scoring.snapshot, text))
        ):
            yield channel, mention


def evidence_for(
    channel: Channel, mention: Mention, scoring: Scoring, of_the_rest: Callable[[Term], Evidence]
) -> Evidence:
    """Where what is named is found, as far as the rest of the text fits there too."""
    term = Term(channel.name, mention.value)
    found = replace(channel.score(scoring, term), channel=replace(channel, is_filter=False))
    if not channel.is_filter:
        return found
    found.readings = (str(term),)
    if not {form for word in mention.rest.split() for form in forms_of(word)} - stop_words(ENGLISH):
        return replace(found, score=found.score * _SURE)
    rest = of_the_rest(Term(PLAIN, mention.rest))
    # Being there at all is some evidence, and both together are more than the rest alone.
    score = found.score * (1 - np.float32(0.9) * (1 - rest.score) ** 2)
    return replace(
        found, score=score, matches=None, spans=lambda row: joined_spans([rest], row) or joined_spans([found], row)
    )
