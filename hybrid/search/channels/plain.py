"""Plain text: every channel that takes text, fused."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np

from hybrid.language.queries import is_quoted
from hybrid.modalities.meaning.wording import wording_of
from hybrid.scoring.calibration import WEIGHINGS, chance_of_talk
from hybrid.scoring.channel import MATCH, Channel, Evidence, Scoring, Span
from hybrid.scoring.snapshot import Snapshot
from hybrid.search.channels.file_names import named_files
from hybrid.search.channels.mentions import evidence_for, mentions_in
from hybrid.search.channels.place import named_places
from hybrid.search.spans import joined_spans
from hybrid.syntax.tree import PLAIN, Term

_MOST_DOUBT = -8.0  # log-odds, set by hand


def _score(channels: Sequence[Channel], naming: Sequence[Channel], scoring: Scoring, term: Term) -> Evidence:
    """The chance that at least one channel is right. A channel that finds nothing cannot lower a score."""
    if places := named_places(scoring.snapshot, term.text):
        return Evidence(places.score, places.listed, places.matches, parts=[places], spans=places.spans)
    mentions = [] if is_quoted(term.text) else list(mentions_in(naming, scoring, term.text))
    pictorial = [channel for channel in channels if channel.side == "picture"]
    is_of_the_camera = any(mention.is_about_the_picture for _, mention in mentions)
    asked = [channel for channel in channels if not (is_of_the_camera and channel in pictorial)]
    parts = _weighed(_evidence_of_each(asked, scoring, term), scoring.snapshot.live)
    parts += filter(None, [None if is_quoted(term.text) else named_files(scoring, term.text)])
    for channel, mention in mentions:
        of_the_rest = partial(
            _score, pictorial if mention.is_about_the_picture else channels, (), replace(scoring, only_leaders=False)
        )
        parts.append(evidence_for(channel, mention, scoring, of_the_rest))
    fused, best = np.zeros((2, scoring.snapshot.size), np.float32)
    listed = np.zeros(scoring.snapshot.size, bool)
    for part in (part for part in parts if part.access != "no data"):
        fused += part.score * (1 - fused)
        np.maximum(best, part.score, out=best)
        listed |= scoring.candidates if part.listed is None else part.listed
    # A quotation is wanted where it is said, whatever is shown meanwhile. In quotation marks, it is wanted only there.
    source = next((part for part in parts if part.quoted is not None), None)
    matches = source.matching() if source and is_quoted(term.text) else best >= MATCH
    # Several faint signs rank a shot, but do not make it a match.
    fused = np.where(matches, np.maximum(fused, MATCH), fused * np.float32(0.999 * MATCH))

    def spans(row: int) -> list[Span]:
        return joined_spans([source] if source and source.matches_at(row) else _best_of_each_side(parts, row), row)

    return Evidence(fused, listed, matches, parts=parts, access="fused", spans=spans)


def _evidence_of_each(channels: Sequence[Channel], scoring: Scoring, term: Term) -> list[Evidence]:
    # A channel is weighed by its best shot in the whole library, which must not depend on the stages before.
    everywhere, wording = (
        Scoring(
            scoring.snapshot,
            scoring.snapshot.live,
            scoring.exact,
            only_leaders=scoring.only_leaders,
            words=scoring.words,
        ),
        wording_of(scoring.snapshot, term.text),
    )

    def evidence(channel: Channel) -> Evidence:
        found = channel.score(everywhere, replace(term, options=(("in-en", wording.english),) * bool(wording.english)))
        return replace(found, channel=channel, readings=(*wording.readings, *found.readings))

    with ThreadPoolExecutor(1) as aside:
        later = {channel: aside.submit(evidence, channel) for channel in channels if channel.runs_aside}
        now = {channel: evidence(channel) for channel in channels if channel not in later}
    return [now.get(channel) or later[channel].result() for channel in channels]


def _weighed(parts: list[Evidence], live: np.ndarray) -> list[Evidence]:
    """Each channel's odds, lowered where it is unlikely to have the answer to this query at all."""
    visibility = next(
        (part.signs.visibility for part in parts if part.signs and part.signs.visibility is not None), None
    )
    for part in parts:
        if part.signs and part.channel and (weighing := WEIGHINGS.get(part.channel.name)):
            seems = weighing.odds(part.signs, visibility)
            factor = np.float32(math.exp(min(max(seems - part.signs.best, _MOST_DOUBT), 0)))
            part.score = factor * part.score / (1 + (factor - 1) * part.score)
    # Words that are more like talk than like a description want the place where they are said, if there is one.
    spoken = [part for part in parts if part.channel and part.channel.side == "speech"]
    is_said = max((float(part.score.max(initial=0, where=live)) for part in spoken), default=0.0)
    for part in parts:
        if part.signs and part.signs.visibility is not None:
            part.score = part.score * np.float32(1 - is_said * chance_of_talk(part.signs.visibility))
    return parts


def _best_of_each_side(parts: Sequence[Evidence], row: int) -> list[Evidence]:
    """The strongest evidence, and the best of each other side that matches. Exact words beat mere meaning."""
    strongest = max(parts, key=lambda part: part.score[row])
    is_vague = [part.channel and part.channel.side == "speech" and not part.marks for part in parts]
    good = [
        part
        for part, vague in zip(parts, is_vague, strict=True)
        if part is strongest or (part.score[row] >= MATCH and part.matches_at(row) and not vague)
    ]
    ranked = sorted(good, key=lambda part: (bool(part.marks) and part.matches_at(row), part.score[row]))
    return list({part.channel and part.channel.side: part for part in ranked}.values())


def plain_channel(channels: Sequence[Channel], naming: Sequence[Channel]) -> Channel:
    """`channels` take any text, and those that are `naming` only the names that they know."""

    def expect(snapshot: Snapshot, texts: Sequence[str]) -> None:
        for channel in channels:
            if channel.expect:
                channel.expect(snapshot, texts)

    return Channel(
        PLAIN, "what is said, seen or written on the screen", partial(_score, channels, naming), expect=expect
    )
