"""`sound:` the stretches in which something is heard."""

from collections.abc import Iterable
from functools import reduce

import numpy as np

from hybrid.base.errors import QueryError, suggestion
from hybrid.lexicon.directions import sigmoid
from hybrid.modalities.sounds.earshots import SECONDS, Earshots, earshots
from hybrid.modalities.sounds.vocabulary import classes_named
from hybrid.scoring.channel import (
    MATCH,
    Channel,
    Evidence,
    Judged,
    Mention,
    Scoring,
    Span,
    best_by_shot,
    best_times,
    no_evidence,
)
from hybrid.scoring.regression import pull_of_finds
from hybrid.scoring.snapshot import Snapshot, members
from hybrid.store.names import Naming, read_names
from hybrid.syntax.tree import Term

# Set by hand, not by a script. benchmarks/sounds.py measures the outcome.
_EVEN_CHANCE = 0.25  # the model's own chances are low, since its training marked only the plainest sounds
_EVEN_COSINE, _STEEPNESS = 0.72, 14.0
_GAP = 3  # windows from one that matches to the next, within one stretch
_EDGE = 0.2  # seconds at each end of a window, in which a sound hardly counts


def _taught(snapshot: Snapshot) -> dict[str, list[Naming]]:
    def make() -> dict[str, list[Naming]]:
        by_name: dict[str, list[Naming]] = {}
        for naming in read_names(snapshot.database, "sounds"):
            by_name.setdefault(naming.name.casefold(), []).append(naming)
        return by_name

    return snapshot.once("taught sounds", make)


def _likeness(heard: Earshots, examples: Iterable[np.ndarray]) -> np.ndarray:
    """How like the nearest example each window is. An example is an array of windows."""
    cosines = reduce(np.maximum, (heard.cosines(heard.vector(windows)) for windows in examples))
    return np.asarray(sigmoid(_STEEPNESS * (cosines - _EVEN_COSINE)) * (cosines > 0))


def _by_window(snapshot: Snapshot, text: str) -> tuple[np.ndarray, tuple[str, ...], tuple[str, ...]]:
    """The scores, how the words were read, and what was left out."""
    heard = earshots(snapshot)
    if examples := _taught(snapshot).get(text.casefold()):
        return _likeness(heard, (heard.between(*one[:3]) for one in examples)), (), ()
    groups, unknown = classes_named(text, heard.classes)
    if not groups:
        hint = suggestion(text, list(known_sounds(snapshot)))
        hint = hint if "mean" in hint else " `hybrid sounds list` shows the known ones."
        raise QueryError(f"The sound {text!r} is not known.{hint} `hybrid sounds teach` adds one.", text)
    each = [heard.chances(group) for group in groups]
    chances = (np.max(each, 0) + np.mean(each, 0)) / 2
    odds = chances / _EVEN_CHANCE * (1 - _EVEN_CHANCE)
    names = "; ".join(heard.classes[number].lower() for group in groups for number in group[:4])
    notes = (f"No known sound is called {', '.join(unknown)}, so that was left out",) * bool(unknown)
    return odds / (odds + 1.01 - chances), (f"the sound of {names}",) * (names != text.lower()), notes


def _score(scoring: Scoring, term: Term) -> Evidence:
    snapshot, heard = scoring.snapshot, earshots(scoring.snapshot)
    if not len(heard.start):
        return no_evidence(scoring)
    scores, readings, notes = _by_window(snapshot, term.text)
    # A file's outdated windows may lie just before its present ones, and must not join their stretches.
    matching = np.flatnonzero((scores >= MATCH) & snapshot.live[heard.shot])
    is_new = (np.diff(matching, prepend=-_GAP - 1) > _GAP) | (
        np.diff(snapshot.file[heard.shot[matching]], prepend=-1) != 0
    )
    firsts, lasts = matching[is_new], matching[np.roll(is_new, -1)]

    def span(first: int, last: int, best: int) -> Span:
        start = float(heard.start[first])
        return Span(
            start + _EDGE * (start > 0), float(heard.start[last]) + SECONDS - _EDGE, float(heard.start[best]) + _EDGE
        )

    def spans(row: int) -> list[Span]:
        windows = members(heard.shot, np.array([row]))
        best_first, found = windows[np.argsort(-scores[windows], kind="stable")].tolist(), dict[int, Span]()
        for window in (window for window in best_first if scores[window] >= MATCH):
            run = int(firsts.searchsorted(window, "right")) - 1
            found.setdefault(run, span(firsts[run], lasts[run], window))
        return list(found.values()) or [span(window, window, window) for window in best_first[:1]]

    def locate(rows: np.ndarray) -> np.ndarray:
        windows = members(heard.shot, rows)
        return best_times(rows, heard.shot[windows], scores[windows], heard.start[windows] + _EDGE)

    def feedback(judged: Judged) -> np.ndarray | None:
        return pull_of_finds(scoring, judged, heard.shot, scores, lambda windows: _likeness(heard, windows[:, None]))

    best = best_by_shot(snapshot.size, heard.shot, scores)
    return Evidence(best, best > 0, locate=locate, spans=spans, readings=readings, notes=notes, feedback=feedback)


def known_sounds(snapshot: Snapshot) -> dict[str, str]:
    classes = earshots(snapshot).classes if snapshot.columns.rows("earshot.start") else []
    taught = {examples[0].name: "taught" for examples in _taught(snapshot).values()}
    return taught | {
        label.lower().partition(", ")[0]: label.partition(", ")[2] for label in classes if label.lower() not in taught
    }


def _sound_in(snapshot: Snapshot, text: str) -> Mention | None:
    """Plain text counts as naming a sound only if all of its words do."""
    if not snapshot.columns.rows("earshot.start"):
        return None
    groups, unknown = classes_named(text, earshots(snapshot).classes)
    return Mention(text) if text.casefold() in _taught(snapshot) or (groups and not unknown) else None


SOUND = Channel(
    "sound", "a sound, such as applause", _score, "name", "sound", reads=("sounds",), label="sound",
    values=known_sounds, mention=_sound_in,
)  # fmt: skip
