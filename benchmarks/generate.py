"""Large libraries, made by perturbing the real frames and transcripts of the small ones."""

import numpy as np

import hybrid
from benchmarks.bench import Bench
from benchmarks.storing import findings_of, store
from hybrid.base.records import MediaInfo, Shot, Transcript, Word
from hybrid.modalities.transcripts import merged_transcripts, stretch_of
from hybrid.models.encoders import unit
from hybrid.pipeline.modality import Stretch
from hybrid.scoring.frames import joined
from hybrid.store.switches import set_switches

SHOTS_A_FILE, SHOT_SECONDS = 500, 5.0
_WITH_THUMBNAILS = 100_000


class Material:
    def __init__(self, bench: Bench) -> None:
        libraries = [
            bench.library("corel-quarter", *sorted((bench.data / "corel5k").rglob("*.jpeg"))[::4], skip="ocr"),
            bench.library("msrvtt", bench.data / "msrvtt200/clips"),
            bench.library("footage", bench.data / "footage"),
        ]
        seen = [one for library in libraries for one in findings_of(library) if one.timeline.kept]
        self.embeddings = joined(arrays for one in seen for _, arrays in one.read("picture"))["vectors"].astype("f4")
        self.descriptors = joined(arrays for one in seen for _, arrays in one.read("descriptors"))
        self.texts = [
            text
            for one in seen
            for text in [text for texts, _ in one.read("ocr") for text in texts] or [""] * len(one.timeline.kept)
        ]
        self.thumbnails = [one.still("thumbnails", time) for one in seen for time in one.timeline.kept]
        self.talks = [
            (one.timeline.duration, merged_transcripts(one)[0].words, joined(found for _, found in one.read("meaning")))
            for one in findings_of(bench.library("tutorials", bench.data / "tutorials/transcripts"))
        ]
        self.vocabulary = sorted({word.text for _, words, _ in self.talks for word in words})

    def parts(self, seed: int, thumbnails: bool) -> dict[str, list[Stretch]]:
        """Each frame is a real one moved part of the way to another. Every other file has speech throughout."""
        chance, count = np.random.default_rng(seed), SHOTS_A_FILE
        own, other = chance.integers(len(self.embeddings), size=(2, count))
        share = chance.uniform(0.1, 0.45, (count, 1)).astype(np.float32)
        mixed = (1 - share) * self.embeddings[own] + share * self.embeddings[other]
        vectors = unit(mixed + 0.006 * chance.standard_normal(mixed.shape, np.float32)).astype(np.float16)
        looks = {
            name: ((1 - share) * rows[own] + share * rows[other]).astype(np.float16)
            for name, rows in self.descriptors.items()
        }
        shots = [Shot(None, at, at + SHOT_SECONDS, at + 2, "cut", at, at) for at in np.arange(count) * SHOT_SECONDS]
        kept = [shot.start + 2 for shot in shots]
        stills = [(time, self.thumbnails[at]) for time, at in zip(kept, own, strict=True) if thumbnails]
        return {
            "shots": [Stretch({"shots": shots, "kept": kept, "duration": count * SHOT_SECONDS})],
            "thumbnails": [Stretch(count, stills=stills)],
            "picture": [Stretch(count, {"vectors": vectors}, compress=False)],
            "ocr": [Stretch([self.texts[at] for at in own])],
            "descriptors": [Stretch(count, looks)],
            **(self._speech(chance, count * SHOT_SECONDS) if seed % 2 else {}),
            **(_people_and_sounds(chance, count, has_speech=bool(seed % 2)) if thumbnails else {}),
        }

    def _speech(self, chance: np.random.Generator, seconds: float) -> dict[str, list[Stretch]]:
        words, spans, vectors, at = [], [], [], 0.0
        while at + (talk := self.talks[chance.integers(len(self.talks))])[0] < seconds:
            duration, said, passages = talk
            swaps = np.where(chance.random(len(said)) < 0.15, chance.integers(len(self.vocabulary), size=len(said)), -1)
            words += [
                Word(word.start + at, word.end + at, word.text if swap < 0 else self.vocabulary[swap])
                for word, swap in zip(said, swaps.tolist(), strict=True)
            ]
            spans.append(passages["spans"] + at)
            vectors.append(unit(passages["vectors"] + 0.01 * chance.standard_normal(passages["vectors"].shape)))
            at += duration
        passages = {"spans": np.concatenate(spans), "vectors": np.concatenate(vectors).astype(np.float16)}
        return {
            "subtitles": [stretch_of([Transcript(words, "en", "subtitles")])],
            "meaning": [Stretch(0, passages, compress=False)],
        }


def _people_and_sounds(chance: np.random.Generator, count: int, *, has_speech: bool) -> dict[str, list[Stretch]]:
    """A face in three frames of ten, of 20 people among 2,000; three voices; five classes in each window."""
    everyone, seconds = unit(np.random.default_rng(0).normal(size=(2000, 128))), count * SHOT_SECONDS
    has_face, windows = chance.random(count) < 0.3, int(2 * seconds)
    who = chance.choice(chance.integers(len(everyone), size=20), has_face.sum())
    faces = unit(everyone[who] + chance.normal(0, 0.06, (len(who), 128))).astype(np.float16)
    starts = np.arange(0, seconds, 2.5)
    phrases = np.column_stack(
        [0 * starts, starts, starts + 2.5, np.repeat(chance.integers(3, size=len(starts) // 8), 8)]
    )
    levels = (255 * chance.random((windows, 5)) ** 6).astype(np.uint8)
    times, speeds = np.arange(0, seconds, 0.2), np.repeat(chance.normal(0, 0.002, (count, 3)), 25, 0)
    return {
        "faces": [Stretch([[[0.4, 0.2, 0.6, 0.6]] * int(one) for one in has_face], {"vectors": faces})],
        "speakers": [Stretch(None, {"phrases": phrases, "vectors": unit(chance.normal(size=(3, 192)))})] * has_speech,
        "sounds": [Stretch(0, {"classes": chance.integers(521, size=levels.shape, dtype=np.uint16), "levels": levels})],
        "camera": [Stretch(None, {"steps": np.column_stack([times, times + 0.2, speeds])})],
    }


def generated(bench: Bench, shots: int) -> hybrid.Library:
    library = hybrid.Library(bench.work / f"generated-{shots}")
    if (have := len(library.files())) < shots // SHOTS_A_FILE:
        material = Material(bench)
        if shots <= _WITH_THUMBNAILS:
            set_switches(library.database, library.holdings.modalities.optional)
            library.index([], **bench.model_copies)
        for seed in range(have, shots // SHOTS_A_FILE):
            info = MediaInfo(
                "video", "mp4", SHOTS_A_FILE * SHOT_SECONDS, date=f"{2000 + seed % 25}-01-01", frame_rate="25"
            )
            store(library, f"tape-{seed:04}", info, material.parts(seed, shots <= _WITH_THUMBNAILS))
    library.index([])
    return library
