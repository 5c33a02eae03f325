"""`seen:` what the picture shows, by an image-text model."""

from collections.abc import Sequence

import numpy as np

from hybrid.language.queries import Description
from hybrid.lexicon.directions import sigmoid
from hybrid.modalities.picture.embeddings import Embeddings, embeddings
from hybrid.modalities.picture.leaving_out import description_in, unwanted_odds
from hybrid.modalities.picture.margins import leading_margins, margins, own_margins
from hybrid.modalities.picture.where import PLACES, placed
from hybrid.modalities.words.respelling import mended
from hybrid.scoring import calibration
from hybrid.scoring.by_frame import by_best_frame, candidate_frames
from hybrid.scoring.channel import Channel, Evidence, Judged, QuerySigns, Scoring, choice, no_evidence
from hybrid.scoring.regression import pull_of_keyframes
from hybrid.scoring.snapshot import Snapshot
from hybrid.syntax.tree import Term

_ANY_PICTURE = "a picture"
_FALL = 20.0  # how fast a frame's rating falls with its margin; set on the trial queries of benchmarks/moments.py


def _wanted(snapshot: Snapshot, text: str) -> tuple[str, Description, tuple[str, ...]]:
    """The words for the model, how the text was read, and what was mended in it."""
    text, _, readings = mended(snapshot, text)
    description = description_in(text)
    return (description.wanted or _ANY_PICTURE).translate({ord(mark): None for mark in '"“”'}), description, readings


def expect(snapshot: Snapshot, texts: Sequence[str]) -> None:
    if len((pictures := embeddings(snapshot.frames)).table):
        pictures.encoder.text.expect([_wanted(snapshot, text)[0] for text in texts])


def score(scoring: Scoring, term: Term) -> Evidence:
    snapshot, frames = scoring.snapshot, scoring.snapshot.frames
    pictures, rows = embeddings(frames), candidate_frames(scoring)
    if not len(pictures.table):
        return no_evidence(scoring)
    words, description, readings = _wanted(snapshot, term.text)
    query = pictures.encoder.text(words)

    def doubt(some: np.ndarray | None) -> np.ndarray | float:
        odds = sum(unwanted_odds(pictures, thing, some, exact=scoring.exact) for thing in description.unwanted)
        return odds / calibration.PICTURE_STEEPNESS

    if scoring.only_leaders and rows is None and not description.unwanted:
        values = leading_margins(frames, query)
    else:
        values = margins(frames, query, rows, exact=scoring.exact) - doubt(rows)
    values[pictures.absent if rows is None else ~pictures.present[rows]] = -1

    def showing(places: slice) -> np.ndarray:
        """Rates each frame against its shot's best, without context, which would blur when a thing appears."""
        some = np.arange(places.start, places.stop) if rows is None else rows[places]
        own = own_margins(frames, query, some) - doubt(some)
        return np.asarray(np.exp(_FALL * (own - own.max())))

    evidence = by_best_frame(snapshot, values, rows, -1, showing)
    count = int(np.count_nonzero(frames.live))
    is_seen, odds = evidence.score > -1, calibration.picture_odds(evidence.score, count)
    usual = evidence.score if (counted := is_seen & snapshot.live).all() else evidence.score[counted]
    best = max(float(calibration.picture_odds(usual.max(initial=-2), count)), -60)
    evidence.signs = QuerySigns(best, calibration.standout(usual), _visibility(pictures, query))
    evidence.score = sigmoid(odds)
    evidence.score *= is_seen
    evidence.readings = (*readings, *[str(description)] * bool(description.unwanted))
    place = choice(term, "at", ("anywhere", *PLACES))
    return placed(scoring, evidence, query, place) if place in PLACES else evidence


def _visibility(pictures: Embeddings, query: np.ndarray) -> float:
    """How much nearer the query is to the nearest descriptions of pictures than to the nearest talk."""
    described, talk = pictures.everyday @ query, pictures.talk @ query
    lead = np.sort(described)[-3:].mean() - np.sort(talk)[-3:].mean()
    return float(np.clip(lead / pictures.text_spread, -1, 1.5))


def feedback(scoring: Scoring, judged: Judged) -> np.ndarray | None:
    pictures = embeddings(scoring.snapshot.frames)

    def kernel(rows: np.ndarray, among: np.ndarray | None) -> np.ndarray:
        return np.asarray(
            np.exp(2.5 * (pictures.centred_cosines(pictures.table[rows], among, exact=scoring.exact) - 1))
        )

    return pull_of_keyframes(scoring, judged, pictures.present, kernel)


SEEN = Channel(
    "seen",
    "what the picture shows",
    score,
    side="picture",
    options=("at",),
    reads=("picture",),
    feedback=feedback,
    expect=expect,
    runs_aside=True,
)
