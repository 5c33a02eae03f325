"""The words that are said in a hit."""

import numpy as np

from hybrid.language.scripts import join_words
from hybrid.modalities.words.columns import written_words
from hybrid.scoring.channel import Moment, Snippet
from hybrid.scoring.snapshot import Snapshot, members

_MOST_WORDS = 160  # the longest sentence twice over
_LEAST_CLAIM = 0.3  # what is said is shown for any hit, unless another channel has better to show


def snippet(snapshot: Snapshot, moment: Moment) -> Snippet | None:
    """From the transcript that has most of the query there, or else the main one."""
    transcripts = members(snapshot.columns["transcript.shot"], np.array([snapshot.rows_of[moment.file].start]))
    found = filter(None, (_from_transcript(snapshot, transcript, moment) for transcript in transcripts.tolist()))
    return max(found, key=lambda one: len(one.marks), default=None)


def _from_transcript(snapshot: Snapshot, transcript: int, moment: Moment) -> Snippet | None:
    columns, (first, stop) = snapshot.columns, snapshot.columns["transcript.words"][transcript].tolist()
    times, language = columns["word.times"][first:stop], columns["transcript.language"][transcript].decode()
    twice_middle = times[:, 0] + times[:, 1]
    inside = np.flatnonzero((twice_middle >= 2 * moment.start) & (twice_middle <= 2 * moment.end))
    if not len(inside):
        return None
    skipped = int(np.abs(times[inside, 0] - moment.time).argmin()) - _MOST_WORDS // 2
    inside = inside[max(min(skipped, len(inside) - _MOST_WORDS), 0) :][:_MOST_WORDS]
    words = written_words(columns, first + inside)
    text, marks, at = join_words(words), [], 0
    for word in words:
        at = text.find(word, at) + len(word)
        if moment.is_asked_for(word, language):
            marks.append((at - len(word), at))
    # A hit that was found by its picture belongs to no sound track.
    is_heard = bool(marks) or moment.scores.get("about", 0) >= max(moment.scores.values(), default=1)
    track = int(columns["transcript.track"][transcript]) if is_heard else 0
    return Snippet(text, max(moment.scores.get("said", 0), _LEAST_CLAIM), tuple(marks), track or None)
