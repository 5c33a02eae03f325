"""Plain text: every channel that takes text, fused."""

import dataclasses
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from hybrid.scoring.channel import MATCH, Channel, Evidence, Scoring, Span
from hybrid.search.channels.place import named_places
from hybrid.search.spans import joined_spans
from hybrid.syntax.tree import PLAIN, Term

_QUESTION = re.compile(r"[?？؟]$|^(?:how|why|what|where|when|which|who)\b", re.IGNORECASE)


def _score(channels: Sequence[Channel], scoring: Scoring, term: Term) -> Evidence:
    """The chance that at least one channel is right: no evidence costs nothing, and agreement lifts."""

    if places := named_places(scoring.snapshot, term.text):
        return Evidence(places.score, places.listed, places.matches, parts=[places], spans=places.spans)

    def evidence(channel: Channel) -> Evidence:
        return dataclasses.replace(channel.score(scoring, term), channel=channel)

    with ThreadPoolExecutor(1) as aside:
        later = {channel: aside.submit(evidence, channel) for channel in channels if channel.runs_aside}
        now = {channel: evidence(channel) for channel in channels if channel not in later}
    parts = [now.get(channel) or later[channel].result() for channel in channels]
    fused, listed = np.zeros(scoring.snapshot.size, np.float32), np.zeros(scoring.snapshot.size, bool)
    asks = _QUESTION.search(term.text.strip())
    for channel, part in zip(channels, parts, strict=True):
        if part.access != "no data":
            # A question wants its answer. A picture of its subject still matches, but ranks below words that fit.
            muted = asks and channel.side != "speech"
            fused += (np.minimum(part.score, 0.8 * MATCH + 0.2 * part.score) if muted else part.score) * (1 - fused)
            listed |= scoring.candidates if part.listed is None else part.listed
    # A quotation is wanted where it is said, whatever is shown meanwhile. In quotation marks, it is wanted only there.
    source = next((part for part in parts if part.quoted is not None), None)

    def spans(row: int) -> list[Span]:
        return joined_spans([source] if source and source.matches_at(row) else _best_of_each_side(parts, row), row)

    matches = source.quoted if source and re.search('["“”]', term.text) else None
    return Evidence(fused, listed, matches, parts=parts, access="fused", spans=spans)


def _best_of_each_side(parts: Sequence[Evidence], row: int) -> list[Evidence]:
    """Of those that match. The very words are preferred to a passage that means the same."""
    good = [part for part in parts if part.score[row] >= MATCH] or [max(parts, key=lambda part: part.score[row])]
    ranked = sorted(good, key=lambda part: (bool(part.marks) and part.matches_at(row), part.score[row]))
    return list({part.channel and part.channel.side: part for part in ranked}.values())


def plain_channel(channels: Sequence[Channel]) -> Channel:
    return Channel(PLAIN, "what is said, seen or written on the screen", partial(_score, channels))
