"""Plain text: every channel that takes text, fused."""

import dataclasses
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from hybrid.channels.base import MATCH, Channel, Evidence, Search
from hybrid.syntax.tree import PLAIN, Term
lazy from hybrid.channels import CHANNELS

_QUESTION = re.compile(r"[?？؟]$|^(?:how|why|what|where|when|which|who)\b", re.IGNORECASE)


def score(search: Search, term: Term) -> Evidence:
    """The chance that at least one channel is right: no evidence costs nothing, and agreement lifts."""
    channels = [channel for channel in CHANNELS.values() if channel.takes == "text" and channel.source]

    def evidence(channel: Channel) -> Evidence:
        return dataclasses.replace(channel.score(search, term), channel=channel)

    # The picture's model and scan need little Python, so the other channels run meanwhile.
    with ThreadPoolExecutor(1) as aside:
        later = {channel: aside.submit(evidence, channel) for channel in channels if channel.source == "picture"}
        now = {channel: evidence(channel) for channel in channels if channel not in later}
    parts = [now.get(channel) or later[channel].result() for channel in channels]
    fused, listed = np.zeros(search.snapshot.size, np.float32), np.zeros(search.snapshot.size, bool)
    asks = _QUESTION.search(term.text.strip())
    for channel, part in zip(channels, parts, strict=True):
        if part.access != "no data":
            # A question wants its answer. A picture of its subject still matches, but ranks below words that fit.
            muted = asks and channel.source != "speech"
            fused += (np.minimum(part.score, 0.8 * MATCH + 0.2 * part.score) if muted else part.score) * (1 - fused)
            listed |= search.candidates if part.listed is None else part.listed
    return Evidence(fused, listed, parts=parts, access="fused")


CHANNEL = Channel(PLAIN, "what is said, seen or written on the screen", score)
