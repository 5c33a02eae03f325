"""Meaning: a sentence vector for each passage of what is said."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import batched, islice
from typing import Any

lazy import numpy as np

from hybrid.base.records import Array, MediaInfo, Word
from hybrid.modalities.meaning.encoders import SENTENCE_MODEL, sentence_encoder
from hybrid.modalities.transcripts import merged_transcripts
from hybrid.pipeline.modality import Bookmark, Inputs, Modality, NewColumns, RowsOf, Stretch
from hybrid.pipeline.options import Options
lazy from hybrid.language.passages import passages
lazy from hybrid.language.scripts import join_words
lazy from hybrid.language.sentences import sentences, with_breath
lazy from hybrid.modalities.meaning.about import ABOUT, small_talk
lazy from hybrid.models.loaded import LoadedModels
lazy from hybrid.pipeline.findings import Findings
lazy from hybrid.pipeline.work import Work
lazy from hybrid.scoring.channel import Channel
lazy from indexes.vectors import encode

_NEAR_SENTENCES = 60  # more than a passage can hold
_STRETCH_PASSAGES = 512


def _in_whole_sentences(times: Array, start: float, end: float) -> tuple[float, float]:
    """From the first to the last of the sentences that lie mostly inside a passage, or else the nearest one."""
    middle = max(int(times[:, 0].searchsorted((start + end) / 2, "right")) - 1, 0)
    near = times[max(middle - _NEAR_SENTENCES, 0) : middle + _NEAR_SENTENCES]
    inside = np.vstack([times[middle], near[(start <= near.mean(1)) & (near.mean(1) <= end)]])
    return inside[:, 0].min(), inside[:, 1].max()


class Meaning(Modality):
    name, finds = "meaning", "meaning vectors"
    kinds = ("video", "audio", "subtitles")
    made_from = Inputs(uses=("subtitles", "speech"))
    options = (SENTENCE_MODEL,)

    def is_missed(self, facts: Mapping[str, Any]) -> bool:
        return bool(facts.get("words"))

    def cost(self, info: MediaInfo, options: Options, sources: Mapping[str, str]) -> float:
        """A subtitle file's length is not known before it is read."""
        return 1.0 if info.kind == "subtitles" else 0.004 * info.duration

    def models(self, options: Options, device: str) -> list[tuple[str, str, str]]:
        return [("meaning", "sentences", options["sentence_model"])]

    def prepare(self, options: Options, models: LoadedModels) -> None:
        small_talk(sentence_encoder(models, options))

    def analyse(self, work: Work) -> Iterator[Stretch | Bookmark]:
        """A stretch's facts are the place of its transcript."""

        def vector_of(run: Sequence[Word]) -> Array:
            vector = sentence_encoder(work.models, work.options).passage(join_words(word.text for word in run))
            work.alive()
            return vector

        stretches = (
            (at, [transcript.words[run.start : run.stop] for run in some])
            for at, transcript in enumerate(merged_transcripts(work))
            for some in batched(passages(sentences(transcript.words)), _STRETCH_PASSAGES, strict=False)
        )
        for done, (at, runs) in islice(enumerate(stretches, 1), work.bookmark[0] if work.bookmark else 0, None):
            spans = np.array([(run[0].start, max(word.end for word in run)) for run in runs])
            vectors = np.array(list(work.models.map(vector_of, runs)), np.float16)
            yield Stretch(at, {"spans": spans, "vectors": vectors}, compress=False)
            yield Bookmark(done)

    def columns(self, findings: Findings) -> Iterator[NewColumns]:
        """Each passage with each shot in which it is heard: how central the shot is to it, and its time there."""
        transcripts = merged_transcripts(findings)
        word_times = [np.sort([word.start for word in one.words]) for one in transcripts]
        sentence_times = [
            np.array(sorted(with_breath(one.words, run) for run in sentences(one.words))) for one in transcripts
        ]
        heard, before = [], 0
        for at, arrays in findings.read(self.name):
            times, shots = word_times[at], findings.timeline.shots_at(word_times[at])
            for passage, (start, end) in enumerate(arrays["spans"].tolist(), before):
                inside = np.arange(times.searchsorted(start - 1e-6), times.searchsorted(end))
                central = 1 - np.abs(2 * (np.arange(len(inside)) + 0.5) / max(len(inside), 1) - 1)
                for shot in np.unique(shots[inside]).tolist():
                    best = int(np.where(shots[inside] == shot, central, -1).argmax())
                    heard.append((shot, passage, central[best], times[inside[best]]))
            before += len(arrays["spans"])
            whole = [_in_whole_sentences(sentence_times[at], *span) for span in arrays["spans"].tolist()]
            yield {
                **encode("passage", arrays["vectors"]),
                "passage.times": np.array(whole),
                "passage.transcript": np.full(len(whole), at, np.int16),
                "passage.shot": RowsOf("shot.file", np.zeros(len(whole), np.int32)),
            }
        shots, which, centrality, times = np.array(sorted(heard)).reshape(-1, 4).T
        yield {
            "heard.shot": RowsOf("shot.file", shots.astype(np.int32)),
            "heard.passage": RowsOf("passage.steps", which.astype(np.int32)),
            "heard.centrality": centrality.astype(np.float32),
            "heard.time": times.astype(np.float32),
        }

    def channels(self) -> list[Channel]:
        return [ABOUT]
