"""Plain text: every channel that takes text, fused."""

import dataclasses
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from hybrid.scoring.channel import MATCH, Channel, Evidence, Scoring
from hybrid.syntax.tree import PLAIN, Term

_QUESTION = re.compile(r"[?？؟]$|^(?:how|why|what|where|when|which|who)\b", re.IGNORECASE)


def _score(channels: Sequence[Channel], scoring: Scoring, term: Term) -> Evidence:
    """The chance that at least one channel is right: no evidence costs nothing, and agreement lifts."""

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
    return Evidence(fused, listed, parts=parts, access="fused")


def plain_channel(channels: Sequence[Channel]) -> Channel:
    return Channel(PLAIN, "what is said, seen or written on the screen", partial(_score, channels))
