"""The words that are said around a hit."""

import numpy as np

from hybrid.base.records import Word
from hybrid.language.scripts import join_words
from hybrid.modalities.words.columns import column_text
from hybrid.scoring.channel import Moment, Snippet
from hybrid.scoring.snapshot import Snapshot, members

_WORDS_BEFORE, _WORDS_AFTER = 5, 14
_LEAST_CLAIM = 0.3  # what is said is shown for any hit, unless another channel has better to show


def snippet(snapshot: Snapshot, moment: Moment) -> Snippet | None:
    """From the transcript that has most of the query there, or else the main one."""
    transcripts = members(snapshot.columns["transcript.shot"], np.array([snapshot.rows_of[moment.file].start]))
    found = filter(None, (_from_transcript(snapshot, transcript, moment) for transcript in transcripts.tolist()))
    return max(found, key=lambda one: (one.words is not None, len(one.marks)), default=None)


def _from_transcript(snapshot: Snapshot, transcript: int, moment: Moment) -> Snippet | None:
    columns, (first, stop) = snapshot.columns, snapshot.columns["transcript.words"][transcript].tolist()
    times, letters = columns["word.times"][first:stop], columns["word.letters"][first:stop]
    at = int(np.abs(times[:, 0] - moment.time).argmin())
    if not moment.start - 0.5 <= (middle := times[at, 0]) <= moment.end + 0.5:
        return None
    near, language = slice(max(at - _WORDS_BEFORE, 0), at + _WORDS_AFTER), columns["transcript.language"][transcript]
    shown = [
        Word(start, end, column_text(columns["word.text"][slice(*span)]))
        for (start, end), span in zip(times[near].tolist(), letters[near].tolist(), strict=True)
        if abs(start - middle) < 10
    ]
    text, marks, asked = "", [], []
    for word in shown:
        text = join_words([text, word.text]) if text else word.text
        if moment.is_asked_for(word.text, language.decode()):
            marks.append((len(text) - len(word.text), len(text)))
            asked += [word] if abs(word.start - moment.time) < 3 else []
    # A hit that was found by its picture belongs to no sound track.
    is_heard = bool(marks) or moment.scores.get("about", 0) >= max(moment.scores.values(), default=1)
    track = int(columns["transcript.track"][transcript]) if is_heard else 0
    claim = max(moment.scores.get("said", 0), _LEAST_CLAIM)
    return Snippet(text, claim, tuple(marks), (asked[0].start, asked[-1].end) if asked else None, track or None)
