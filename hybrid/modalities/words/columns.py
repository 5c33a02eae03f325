"""A recording's transcripts as index columns."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from hybrid.base.records import Transcript
from hybrid.language.sentences import padded_times, sentences
from hybrid.language.tokens import forms_of, key_of, tokenise
from hybrid.language.windows import windows
from hybrid.modalities.words.speaker import turn_columns
from hybrid.pipeline.modality import NewColumns, RowsOf
from hybrid.pipeline.options import Options
from hybrid.pipeline.timeline import Timeline
from indexes.columns import Columns


def word_columns(transcripts: Sequence[Transcript], timeline: Timeline, options: Options) -> Iterator[NewColumns]:
    """Each transcript is a run of its own, so that no phrase or window mixes two."""
    before = Counter[str]()
    for transcript in transcripts:
        columns = {
            **_shown(transcript),
            **_searched(transcript, timeline, options),
            **_lemmas(transcript),
            **turn_columns(transcript, timeline),
        }
        yield {
            name: values._replace(rows=values.rows + before[values.column]) if isinstance(values, RowsOf) else values
            for name, values in columns.items()
        }
        before.update({name: len(one.rows if isinstance(one, RowsOf) else one) for name, one in columns.items()})


def text_column(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(errors="surrogatepass"), np.uint8)


def column_text(column: np.ndarray) -> str:
    return column.tobytes().decode(errors="surrogatepass")


def written_words(columns: Columns, rows: np.ndarray) -> list[str]:
    text = columns["word.text"]
    return [column_text(text[start:end]) for start, end in columns["word.letters"][rows].tolist()]


def _shown(transcript: Transcript) -> NewColumns:
    """The words as they are written, so that a snippet reads only its own."""
    words, runs = transcript.words, sentences(transcript.words)
    lengths = np.array([len(word.text.encode(errors="surrogatepass")) for word in words], np.int64)
    return {
        "transcript.shot": RowsOf("shot.file", np.array([0])),
        "transcript.words": RowsOf("word.times", np.array([[0, len(words)]])),
        "transcript.track": np.array([transcript.track or 0], np.int32),
        "transcript.language": np.array([transcript.language.encode()], "S16"),
        "sentence.word": RowsOf("word.times", np.array([run.start for run in runs], np.int64)),
        "sentence.times": np.array([padded_times(words, run) for run in runs], np.float64),
        "word.times": np.array([word[:2] for word in words], np.float64),
        "word.letters": RowsOf("word.text", np.column_stack([lengths.cumsum() - lengths, lengths.cumsum()])),
        "word.text": text_column("".join(word.text for word in words)),
    }


def _searched(transcript: Transcript, timeline: Timeline, options: Options) -> NewColumns:
    tokens = tokenise([word.text for word in transcript.words], transcript.language, transcript.lemmas)
    if not tokens:
        return {}
    word_times = np.array([word.start for word in transcript.words])
    word_shots = timeline.shots_at(word_times)
    # An empty token closes the transcript.
    words = np.array([token.word for token in tokens] + [len(word_times) - 1], np.int32)
    terms = np.array([key_of(token.term, transcript.language) for token in tokens] + [0], np.uint64)
    spans = words[:-1].searchsorted(windows(len(word_times), options["window"], options["overlap"]))
    counted = np.append(0, np.cumsum(terms != 0))
    in_window = spans[:, 0].searchsorted(np.arange(len(words)), "right") - 1
    return {
        "token.form": np.array([key_of(token.form) for token in tokens] + [0], np.uint64),
        "token.term": terms,
        "token.shot": RowsOf("shot.file", word_shots[words]),
        "token.word": RowsOf("word.times", words),
        "token.window": RowsOf("window.shot", in_window.astype(np.int32)),
        "window.span": RowsOf("token.form", spans.astype(np.int64)),
        "window.length": (counted[spans[:, 1]] - counted[spans[:, 0]]).astype(np.int32),
        "window.shot": RowsOf("shot.file", word_shots[words[spans[:, 0]]]),
    }


def _lemmas(transcript: Transcript) -> NewColumns:
    """What a tagger made of each form, so that a query's words can be made the same."""
    tagged = zip(transcript.words, transcript.lemmas or (), strict=False)
    pairs = {form: lemma for word, lemma in tagged if lemma for form in forms_of(word.text, transcript.language)[:1]}
    return {"lemma.pairs": text_column("".join(f"{transcript.language}\t{form}\t{pairs[form]}\n" for form in pairs))}
