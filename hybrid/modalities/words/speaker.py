"""`speaker:` the turns of one who speaks. Words that are asked for beside it count only where they say them."""

from itertools import groupby

import numpy as np

from hybrid.base.errors import QueryError, suggestion
from hybrid.base.records import Transcript
from hybrid.language.names import names_fitting
from hybrid.language.sentences import padded_times
from hybrid.pipeline.modality import NewColumns, RowsOf
from hybrid.pipeline.timeline import Timeline
from hybrid.scoring.channel import Channel, Evidence, Scoring, Span
from hybrid.scoring.snapshot import Snapshot, ranges
from hybrid.store.switches import switched_on
from hybrid.syntax.tree import Term


def turn_columns(transcript: Transcript, timeline: Timeline) -> NewColumns:
    words, runs, names, first = transcript.words, list[range](), list[bytes](), 0
    for speaker, own in groupby(word.speaker for word in words):
        run = range(first, first := first + sum(1 for _ in own))
        if speaker:
            runs.append(run)
            names.append(" ".join(speaker.split()).encode(errors="replace") + b"\n")
    if not runs:
        return {}
    shots = timeline.shots_at(np.array([(words[run.start].start, words[run[-1]].start) for run in runs]))
    return {
        "turn.words": RowsOf("word.times", np.array([(run.start, run.stop) for run in runs], np.int64)),
        "turn.shots": RowsOf("shot.file", np.sort(shots)),
        "turn.times": np.array([padded_times(words, run) for run in runs]),
        "turn.speakers": np.frombuffer(b"".join(names), np.uint8),
    }


def _turns(snapshot: Snapshot) -> dict[str, list[int]]:
    def make() -> dict[str, list[int]]:
        by_speaker: dict[str, list[int]] = {}
        names, shots = snapshot.columns["turn.speakers"].tobytes().decode().split("\n"), snapshot.columns["turn.shots"]
        for turn in np.flatnonzero(snapshot.live[shots[:, 0]]).tolist() if len(shots) else ():
            by_speaker.setdefault(names[turn], []).append(turn)
        return by_speaker

    return snapshot.once("turns", make)


def _unknown(snapshot: Snapshot, name: str, known: list[str]) -> QueryError:
    hint = suggestion(name, known) if known else ""
    if "speakers" not in switched_on(snapshot.database):
        hint += " `hybrid index --with speakers` tells voices apart where the subtitles name nobody."
    return QueryError(f"No speaker is called {name}.{hint}", name)


def _score(scoring: Scoring, term: Term) -> Evidence:
    snapshot, by_speaker = scoring.snapshot, _turns(scoring.snapshot)
    if not (names := names_fitting(term.text, by_speaker)):
        raise _unknown(snapshot, term.text, list(by_speaker))
    turns = sorted(turn for name in names for turn in by_speaker[name])
    words, shots, times = (snapshot.columns[f"turn.{name}"][turns] for name in ("words", "shots", "times"))
    kept, said = np.zeros(snapshot.size, bool), np.zeros(snapshot.columns.rows("word.times"), bool)
    kept[ranges(shots[:, 0], shots[:, 1] + 1)] = said[ranges(*words.T)] = True

    def spans(row: int) -> list[Span]:
        return [Span(start, end, start) for start, end in times[(shots[:, 0] <= row) & (row <= shots[:, 1])].tolist()]

    return Evidence(kept.astype(np.float32), kept, kept, access="turns", spans=spans, words=said)


SPEAKER = Channel(
    "speaker", "where someone speaks", _score, "name", reads=("words", "speakers"), is_filter=True, narrows_words=True,
    values=lambda snapshot: dict.fromkeys(sorted(_turns(snapshot)), ""),
)  # fmt: skip
