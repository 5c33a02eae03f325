"""A record's spoken and written words as index columns, numbered from the file's own start."""

import numpy as np

from hybrid.base.records import Passages, Record
from hybrid.language.tokens import forms_of, key_of, tokenise
from hybrid.language.windows import windows
from hybrid.settings import LIBRARY_DEFAULTS, Settings
from indexes.vectors import encode


def speech_columns(record: Record, settings: Settings) -> dict[str, np.ndarray]:
    transcript = record.transcript
    if not transcript or not transcript.words or not record.shots:
        return {}
    tokens = tokenise([word.text for word in transcript.words], transcript.language, transcript.lemmas)
    if not tokens:
        return {}
    starts = np.array([shot.start for shot in record.shots])
    word_times = np.array([word.start for word in transcript.words])
    word_shots = np.maximum(starts.searchsorted(word_times, "right") - 1, 0).astype(np.int32)
    # An empty token closes the file, so that no phrase runs on into the next.
    words = np.array([token.word for token in tokens] + [len(word_times) - 1], np.int32)
    terms = np.array([key_of(token.term, transcript.language) for token in tokens] + [0], np.uint64)
    overlap = LIBRARY_DEFAULTS["overlap"] if settings.overlap is None else settings.overlap
    spans = words[:-1].searchsorted(windows(len(word_times), settings.window or LIBRARY_DEFAULTS["window"], overlap))
    counted = np.append(0, np.cumsum(terms != 0))
    columns = {
        "token.form": np.array([key_of(token.form) for token in tokens] + [0], np.uint64),
        "token.term": terms,
        "token.shot": word_shots[words],
        "token.time": word_times[words].astype(np.float32),
        "token.window": (spans[:, 0].searchsorted(np.arange(len(words)), "right") - 1).astype(np.int32),
        "window.span": spans.astype(np.int64),
        "window.length": (counted[spans[:, 1]] - counted[spans[:, 0]]).astype(np.int32),
        "window.shot": word_shots[words[spans[:, 0]]],
    }
    return columns | (_passage_columns(record.passages, word_times, word_shots) if record.passages else {})


def _passage_columns(passages: Passages, word_times: np.ndarray, word_shots: np.ndarray) -> dict[str, np.ndarray]:
    """Each passage with each shot in which it is heard: how central the shot is to it, and its time there."""
    order = word_times.argsort(kind="stable")
    times, shots, heard = word_times[order], word_shots[order], []
    for passage, (start, end) in enumerate(passages.spans.tolist()):
        first, last = times.searchsorted(start - 1e-6), times.searchsorted(end)
        inside = np.arange(first, last)
        central = 1 - np.abs(2 * (inside - first + 0.5) / max(len(inside), 1) - 1)
        for shot in np.unique(shots[inside]).tolist():
            best = int(np.where(shots[inside] == shot, central, -1).argmax())
            heard.append((shot, passage, central[best], times[first + best]))
    if not heard:
        return {}
    shot, passage, centrality, time = np.array(sorted(heard)).T
    return {
        **encode("passage", passages.vectors),
        "heard.shot": shot.astype(np.int32),
        "heard.passage": passage.astype(np.int32),
        "heard.centrality": centrality.astype(np.float32),
        "heard.time": time.astype(np.float32),
    }


def screen_columns(record: Record) -> dict[str, np.ndarray]:
    read = [(frame, form) for frame, text in enumerate(record.screen_text or ()) for form in screen_words(text)]
    vocabulary = "".join(f"{form}\n" for form in sorted({form for _, form in read}))
    return {
        "screen.word": np.array([key_of(form) for _, form in read], np.uint64),
        "screen.frame": np.array([frame for frame, _ in read], np.int32),
        "screen.vocabulary": np.frombuffer(vocabulary.encode(), np.uint8),
    }


def screen_words(text: str) -> list[str]:
    return list(dict.fromkeys(form for word in text.split() for form in forms_of(word)))
