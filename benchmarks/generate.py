"""Large libraries, made by perturbing the real frames and transcripts of the small ones."""

import json
from collections.abc import Iterator

import numpy as np
from hybrid.store.intake import content_id
from hybrid.store.store import read_record, read_thumbnail, write_record

import hybrid
from benchmarks.bench import Bench
from hybrid.api.settings import LIBRARY_DEFAULTS
from hybrid.base.records import FrameBlock, MediaInfo, Passages, Record, Shot, Transcript, Word
from hybrid.models.encoders import unit
from hybrid.scoring.frames import joined

SHOTS_A_FILE, SHOT_SECONDS = 500, 5.0
_WITH_THUMBNAILS = 100_000


def _records(library: hybrid.Library) -> Iterator[tuple[int, Record]]:
    return ((file.id, read_record(library.database, file.id, LIBRARY_DEFAULTS)) for file in library.files())


class Material:
    def __init__(self, bench: Bench) -> None:
        libraries = [
            bench.library("corel", bench.data / "corel5k", skip="ocr"),
            bench.library("msrvtt", bench.data / "msrvtt200/clips"),
            bench.library("footage", bench.data / "footage"),
        ]
        seen = [(library, file, record) for library in libraries for file, record in _records(library)]
        self.embeddings = np.concatenate([record.embeddings for *_, record in seen]).astype(np.float32)
        self.descriptors = joined(block.descriptors for *_, record in seen for block in record.blocks)
        self.texts = [text for *_, record in seen for text in record.screen_text or [""] * len(record.frame_times)]
        self.thumbnails = [
            read_thumbnail(library.database, file, time)
            for library, file, record in seen
            for time in record.frame_times
        ]
        self.talks = [
            record for _, record in _records(bench.library("tutorials", bench.data / "tutorials/transcripts"))
        ]
        self.vocabulary = sorted({word.text for talk in self.talks for word in talk.transcript.words})

    def record(self, seed: int, thumbnails: bool) -> Record:
        """Each frame is a real one moved part of the way to another. Every other file has speech throughout."""
        chance, count = np.random.default_rng(seed), SHOTS_A_FILE
        own, other = chance.integers(len(self.embeddings), size=(2, count))
        share = chance.uniform(0.1, 0.45, (count, 1)).astype(np.float32)
        mixed = (1 - share) * self.embeddings[own] + share * self.embeddings[other]
        starts = np.arange(count) * SHOT_SECONDS
        looks = {
            name: ((1 - share) * rows[own] + share * rows[other]).astype(np.float16)
            for name, rows in self.descriptors.items()
        }
        record = Record(
            MediaInfo("video", "mp4", count * SHOT_SECONDS, date=f"{2000 + seed % 25}-01-01", frame_rate="25"),
            [Shot(None, at, at + SHOT_SECONDS, at + 2, "cut", at, at) for at in starts.tolist()],
            starts + 2,
            [FrameBlock((starts + 2).tolist(), [self.thumbnails[at] if thumbnails else b"" for at in own], looks)],
            unit(mixed + 0.006 * chance.standard_normal(mixed.shape, np.float32)).astype(np.float16),
            [self.texts[at] for at in own],
        )
        if seed % 2:
            record.transcript, record.passages = self._speech(chance, count * SHOT_SECONDS)
        return record

    def _speech(self, chance: np.random.Generator, seconds: float) -> tuple[Transcript, Passages]:
        words, spans, vectors, at = [], [], [], 0.0
        while at + (talk := self.talks[chance.integers(len(self.talks))]).info.duration < seconds:
            swaps = np.where(
                chance.random(len(talk.transcript.words)) < 0.15,
                chance.integers(len(self.vocabulary), size=len(talk.transcript.words)),
                -1,
            )
            words += [
                Word(word.start + at, word.end + at, word.text if swap < 0 else self.vocabulary[swap])
                for word, swap in zip(talk.transcript.words, swaps.tolist(), strict=True)
            ]
            spans.append(talk.passages.spans + at)
            vectors.append(unit(talk.passages.vectors + 0.01 * chance.standard_normal(talk.passages.vectors.shape)))
            at += talk.info.duration
        return Transcript(words, "en", "subtitles"), Passages(
            np.concatenate(spans), np.concatenate(vectors).astype(np.float16)
        )


def generated(bench: Bench, shots: int) -> hybrid.Library:
    """The files' paths do not exist, so every hit is offline."""
    library = hybrid.Library(bench.work / f"generated-{shots}")
    database, have = library.database, len(library.files())
    if have < shots // SHOTS_A_FILE:
        material = Material(bench)
        recipes = {"picture": LIBRARY_DEFAULTS["picture_model"], "meaning": LIBRARY_DEFAULTS["sentence_model"]}
        database.set_meta("settings", json.dumps(LIBRARY_DEFAULTS))
        for seed in range(have, shots // SHOTS_A_FILE):
            with database.transaction():
                file = content_id(database, str(seed), 0)
                database.rows("INSERT INTO paths VALUES (?, ?, '', '')", f"/archive/tape-{seed:04}.mp4".encode(), file)
                write_record(database, file, material.record(seed, shots <= _WITH_THUMBNAILS), recipes)
    library.index([])
    return library
