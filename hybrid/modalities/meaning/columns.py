"""A recording's passages as index columns."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from hybrid.base.records import Transcript
from hybrid.language.sentences import padded_times, sentences
from hybrid.pipeline.modality import NewColumns, RowsOf
from hybrid.pipeline.timeline import Stored, Timeline
from hybrid.scoring.snapshot import ranges
from indexes.vectors import encode

_NEAR_SENTENCES = 60  # more than a passage can hold


def passage_columns(
    transcripts: Sequence[Transcript], stretches: Iterable[Stored], timeline: Timeline
) -> Iterator[NewColumns]:
    """The `heard` columns pair each passage with each shot in which it is heard, in the order of the shots."""
    word_times = [np.sort([word.start for word in one.words]) for one in transcripts]
    sentence_times = [
        np.array(sorted(padded_times(one.words, run) for run in sentences(one.words))) for one in transcripts
    ]
    heard, before = [np.empty((4, 0))], 0
    for at, arrays in stretches:
        spans = arrays["spans"]
        heard.append(_heard_in_shots(word_times[at], spans, timeline, before))
        before += len(spans)
        yield {
            **encode("passage", arrays["vectors"]),
            "passage.times": _in_whole_sentences(sentence_times[at], spans),
            "passage.transcript": np.full(len(spans), at, np.int16),
            "passage.shot": RowsOf("shot.file", np.zeros(len(spans), np.int32)),
        }
    pairs = np.hstack(heard)
    shots, passages, centrality, times = pairs[:, pairs[0].argsort(kind="stable")]
    yield {
        "heard.shot": RowsOf("shot.file", shots.astype(np.int32)),
        "heard.passage": RowsOf("passage.steps", passages.astype(np.int32)),
        "heard.centrality": centrality.astype(np.float32),
        "heard.time": times.astype(np.float32),
    }


def _heard_in_shots(word_times: np.ndarray, spans: np.ndarray, timeline: Timeline, before: int) -> np.ndarray:
    """Four rows: the shot, the passage, how near its middle the shot's nearest word is, and that word's time."""
    firsts, stops = word_times.searchsorted(spans[:, 0] - 1e-6), word_times.searchsorted(spans[:, 1])
    words, passages = ranges(firsts, stops), np.repeat(np.arange(len(spans)), stops - firsts)
    centrality = 1 - np.abs(2 * (words - firsts[passages] + 0.5) / (stops - firsts)[passages] - 1)
    shots = timeline.shots_at(word_times[words])
    order = np.lexsort((-centrality, shots, passages))
    best = order[(np.diff(passages[order], prepend=-1) != 0) | (np.diff(shots[order], prepend=-1) != 0)]
    return np.array([shots[best], before + passages[best], centrality[best], word_times[words[best]]])


def _in_whole_sentences(times: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """From the first to the last of the sentences that lie mostly inside each passage, or else the nearest one."""
    middles = np.maximum(times[:, 0].searchsorted(spans.mean(1), "right") - 1, 0)
    near = times.take(middles[:, None] + np.arange(-_NEAR_SENTENCES, _NEAR_SENTENCES), 0, mode="clip")
    inside = (spans[:, :1] <= (centres := near.sum(2) / 2)) & (centres <= spans[:, 1:])
    inside[:, _NEAR_SENTENCES] = True
    return np.column_stack(
        [near[..., 0].min(1, initial=np.inf, where=inside), near[..., 1].max(1, initial=0, where=inside)]
    )
