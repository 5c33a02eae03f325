"""Records in and out of SQLite."""

import bisect
import dataclasses
import itertools
import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from hybrid.base.errors import HybridError, MediaError
from hybrid.base.records import FrameBlock, MediaInfo, Passages, Record, Shot, Transcript, Word
from hybrid.formats.packing import pack, unpack
from hybrid.library.database import Database
lazy from hybrid.language.tokens import forms_of


def write_record(database: Database, file: int, record: Record, recipes: Mapping[str, Any]) -> None:
    """Store the parts that `record` has, in one transaction, and drop those that they outdate."""
    with database.transaction():
        stored = database.value("SELECT recipes FROM files WHERE id = ?", file)
        if stored is None:
            return  # removed while it was being analysed
        kept: dict[str, Any] = json.loads(stored)
        database.upgrade()
        columns: dict[str, object] = {"problems": json.dumps(record.problems)}
        if record.shots is not None:
            _write_picture(database, file, record, kept)
            columns |= {"info": json.dumps(dataclasses.asdict(record.info)), "shots": len(record.shots)}
        else:
            # Damage to the recording itself stays; a subtitle file's problems have been looked at again.
            earlier = json.loads(database.value("SELECT problems FROM files WHERE id = ?", file))
            lasting = [problem for problem in earlier if ": " not in problem or "speech" not in recipes]
            columns["problems"] = json.dumps(list(dict.fromkeys(lasting + record.problems)))
        if (transcript := record.transcript) is not None:
            _write_transcript(database, file, transcript)
            kept.pop("meaning", None)
            columns |= {
                "words": len(transcript.words),
                "language": transcript.language,
                "transcript": transcript.source,
            }
        if record.passages is not None:
            write_part(database, file, "meaning", pack(None, vars(record.passages), compress=False))
        columns |= {"recipes": json.dumps(kept | dict(recipes)), "revision": database.changed()}
        assignments = ", ".join(f"{name} = ?" for name in columns)
        database.rows(f"UPDATE files SET {assignments} WHERE id = ?", *columns.values(), file)


def _write_picture(database: Database, file: int, record: Record, recipes: dict[str, Any]) -> None:
    shots = record.shots or []
    database.rows("DELETE FROM shot_names WHERE file = ?", file)
    for number, shot in enumerate(shots, 1):
        if shot.shot:
            if database.value("SELECT file FROM shot_names WHERE name = ?", shot.shot):
                raise MediaError(f"its shot id {shot.shot} is already used by another file")
            database.rows("INSERT INTO shot_names VALUES (?, ?, ?)", shot.shot, file, number)
    write_part(database, file, "shots", pack(shots))
    if record.frame_times is None:
        return
    times = record.frame_times.tolist()
    if times != _frame_times(database, file):
        database.rows("DELETE FROM parts WHERE file = ? AND name NOT IN ('shots', 'speech', 'meaning')", file)
        for outdated in ("picture", "ocr"):
            recipes.pop(outdated, None)
    database.rows("DELETE FROM thumbnails WHERE file = ?", file)
    database.rows("DELETE FROM parts WHERE file = ? AND name GLOB 'frames*'", file)
    for number, block in enumerate(record.blocks):
        thumbnails = zip(block.times, block.thumbnails, strict=True)
        database.many("INSERT INTO thumbnails VALUES (?, ?, ?)", ((file, *thumbnail) for thumbnail in thumbnails))
        write_part(database, file, _block_name(number), pack(block.times, block.descriptors))
    if record.embeddings is not None:
        write_part(database, file, "picture", pack(None, {"vectors": record.embeddings}, compress=False))
    if record.screen_text is not None:
        write_part(database, file, "ocr", pack(record.screen_text))


def _frame_times(database: Database, file: int) -> list[float]:
    return [time for (time,) in database.rows("SELECT time FROM thumbnails WHERE file = ? ORDER BY time", file)]


def _block_name(number: int) -> str:
    return f"frames {number}" if number else "frames"


def _write_transcript(database: Database, file: int, transcript: Transcript) -> None:
    texts = [word.text for word in transcript.words]
    facts = [texts, transcript.language, transcript.source, transcript.lemmas]
    times = np.array([word[:2] for word in transcript.words], np.float64).reshape(-1, 2)
    write_part(database, file, "speech", pack(facts, {"times": times}))
    database.rows("DELETE FROM parts WHERE file = ? AND name = 'meaning'", file)
    if transcript.lemmas:
        language = transcript.language
        pairs = {
            (form, lemma)
            for text, lemma in zip(texts, transcript.lemmas, strict=True)
            for form in forms_of(text, language)[:1]
        }
        database.many(
            "INSERT OR IGNORE INTO learned_lemmas VALUES (?, ?, ?)", ((language, *pair) for pair in pairs if pair[1])
        )


def write_part(database: Database, file: int, name: str, data: bytes) -> None:
    database.rows("INSERT OR REPLACE INTO parts VALUES (?, ?, ?)", file, name, data)


def read_part(database: Database, file: int, name: str) -> tuple[Any, dict[str, np.ndarray]] | None:
    data = database.value("SELECT data FROM parts WHERE file = ? AND name = ?", file, name)
    try:
        return None if data is None else unpack(data)
    except (zlib.error, ValueError) as error:
        raise HybridError(f"The stored {name} of file {file} is damaged. Run `hybrid check`.") from error


def read_shots(database: Database, file: int) -> list[Shot]:
    rows, _ = read_part(database, file, "shots") or ([], {})
    return [Shot(name or f"shot{file}_{number}", *rest) for number, (name, *rest) in enumerate(rows, 1)]


class _StoredWords(Sequence[Word]):
    """Words are made as they are asked for, since a hit needs twenty of a transcript's thousands."""

    def __init__(self, times: np.ndarray, texts: list[str]) -> None:
        self._times, self._texts = times, texts

    def __len__(self) -> int:
        return len(self._texts)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return list(map(Word, *self._times[at].T.tolist(), self._texts[at]))
        return Word(self._times.item(at, 0), self._times.item(at, 1), self._texts[at])

    def __iter__(self) -> Iterator[Word]:
        yield from self[:]


def read_transcript(database: Database, file: int) -> Transcript | None:
    """The transcript as it was heard, without corrections."""
    if (part := read_part(database, file, "speech")) is None:
        return None
    (texts, language, source, lemmas), arrays = part
    return Transcript(_StoredWords(arrays["times"], texts), language, source, lemmas)


@dataclasses.dataclass
class _StoredBlocks:
    database: Database
    file: int

    def __iter__(self) -> Iterator[FrameBlock]:
        parts = (read_part(self.database, self.file, _block_name(number)) for number in itertools.count())
        while part := next(parts):
            yield FrameBlock(part[0], [], part[1])


def read_record(database: Database, file: int, models: Mapping[str, str]) -> Record:
    """A file's record, less its thumbnails and any vectors that are not from `models`. Blocks are read when used."""
    info, recipes = map(json.loads, database.rows("SELECT info, recipes FROM files WHERE id = ?", file)[0])
    record = Record(MediaInfo(**info), read_shots(database, file), transcript=read_transcript(database, file))
    if database.value("SELECT 1 FROM parts WHERE file = ? AND name = 'frames'", file):
        record.blocks = _StoredBlocks(database, file)
        record.frame_times = np.array(_frame_times(database, file))
    if recipes.get("picture") == models["picture_model"] and (picture := read_part(database, file, "picture")):
        record.embeddings = picture[1]["vectors"]
    if text := read_part(database, file, "ocr"):
        record.screen_text = text[0]
    if recipes.get("meaning") == models["sentence_model"] and (meaning := read_part(database, file, "meaning")):
        record.passages = Passages(**meaning[1])
    return record


def read_thumbnail(database: Database, file: int, time: float) -> bytes | None:
    """The kept frame at `time`, or else the nearest one in the same shot."""
    sql = "SELECT image FROM thumbnails WHERE file = ? AND time >= ? AND time <= ? ORDER BY abs(time - ?) LIMIT 1"
    image: bytes | None = database.value(sql, file, time - 1e-3, time + 1e-3, time)
    if image is None and (shots := read_shots(database, file)):
        shot = shots[max(bisect.bisect_right(shots, time + 1e-3, key=lambda shot: shot.start) - 1, 0)]
        image = database.value(sql, file, shot.start, max(shot.end - 1e-6, shot.start), time)
    return image
