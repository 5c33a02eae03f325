"""From formats 1 and 2 to the present one. Nothing else knows what those looked like.

Format 1 is format 2 with each file's frames in one block. Parts come out with no recipe, and with the options that
they were made with; the caller, who knows the modalities, completes them in the same transaction.
"""

import json
import zlib
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

from hybrid.base.records import Problem
from hybrid.formats.packing import pack, unpack
from hybrid.store.database import Database
from hybrid.store.parts import add_stretch, begin_part, finish_part

_TABLES = (
    "meta files paths failures parts thumbnails shot_names learned_lemmas corrections labels concepts basket "
    "searches history"
).split()
_AS_THEY_ARE = ("meta", "failures", "shot_names", "labels", "concepts", "searches", "history")
_SPEECH_OPTIONS = ("asr", "language", "subtitles", "audio_track", "nlp", "parakeet_model", "whisper_model")
_STILLS_AT_ONCE = 256


def migrate(database: Database) -> None:
    for table in _TABLES:
        database.write(f"ALTER TABLE {table} RENAME TO old_{table}")
    database.create_tables()
    database.write(
        """INSERT INTO files (id, revision, info, catalogue)
        SELECT id, CASE WHEN revision THEN random() | 1 ELSE 0 END, info, catalogue FROM old_files"""
    )
    # The numbers of removed files stay used.
    database.write("DELETE FROM sqlite_sequence WHERE name = 'files'")
    database.write("INSERT INTO sqlite_sequence SELECT 'files', seq FROM sqlite_sequence WHERE name = 'old_files'")
    for table in _AS_THEY_ARE:
        order = "ORDER BY rowid" if table in ("labels", "history") else ""
        database.write(f"INSERT OR REPLACE INTO {table} SELECT * FROM old_{table} {order}")
    database.write("INSERT INTO contents (digest, file, size) SELECT digest, id, size FROM old_files")
    database.write(
        """INSERT INTO copies (path, file, digest, stamp)
        SELECT path, file, digest, substr(stamp, 1, instr(stamp || ' ', ' ') - 1)
        FROM old_paths JOIN old_files ON id = file"""
    )
    database.write(
        """INSERT INTO moments (basket, position, file, start, end, time)
        SELECT 1, rowid, * FROM old_basket ORDER BY rowid"""
    )
    # They matched in any case, and go on doing so, unless they are of a name in capitals such as US.
    database.write(
        "INSERT INTO corrections SELECT *, wrong != upper(wrong) OR wrong = lower(wrong) FROM old_corrections"
    )
    for file, digest, *texts in database.rows(
        "SELECT id, digest, info, recipes, problems FROM old_files WHERE revision"
    ):
        _Converter(database, file).convert(digest, *map(json.loads, texts))
    for table in reversed(_TABLES):
        database.write(f"DROP TABLE old_{table}")
    database.changed()


class _Converter:
    """A part that cannot be read is left out, so that the next `index` makes it again."""

    def __init__(self, database: Database, file: int) -> None:
        self._database, self._file = database, file

    def convert(self, digest: str, info: dict[str, Any], recipes: dict[str, Any], problems: list[str]) -> None:
        heard = recipes.get("speech") or {}
        sources = {"picture": digest, "sound": digest, "text": digest, "sidecars": heard.get("beside", "")}
        self._database.write("UPDATE files SET sources = ? WHERE id = ?", json.dumps(sources), self._file)
        # The problems of subtitle files begin with the file's name.
        typed = [Problem(text, text) for text in problems]
        self._picture(info["duration"], recipes, [one for one in typed if ": " not in one.message])
        self._words(info, recipes, heard, [one for one in typed if ": " in one.message])
        for table in ("old_parts", "old_thumbnails"):  # so that the next file's parts take their pages
            self._database.write(f"DELETE FROM {table} WHERE file = ?", self._file)

    def _read(self, name: str) -> tuple[Any, dict[str, Any]] | None:
        data = self._database.value("SELECT data FROM old_parts WHERE file = ? AND name = ?", self._file, name)
        try:
            return None if data is None else unpack(data)
        except zlib.error, ValueError, TypeError:
            return None

    def _write(
        self, name: str, options: dict[str, Any], stretches: Iterable[bytes], problems: Iterable[Problem] = ()
    ) -> int:
        part = begin_part(self._database, self._file, name, "", json.dumps(options))
        assert part
        number = 0
        for number, data in enumerate(stretches, 1):
            add_stretch(self._database, part, number - 1, data, ())
        finish_part(self._database, part, number, list(problems))
        return part

    def _picture(self, duration: float, recipes: dict[str, Any], problems: list[Problem]) -> None:
        if not (shots := self._read("shots")):
            return
        sql = "SELECT time FROM old_thumbnails WHERE file = ? ORDER BY time"
        times = [time for (time,) in self._database.rows(sql, self._file)]
        given = [(name, start) for name, start, *_ in shots[0]]
        reference = (
            {} if recipes.get("shots", "detected") == "detected" else {"shots": [recipes["shots"], given, False]}
        )
        self._write("shots", reference, [pack({"shots": shots[0], "kept": times, "duration": duration})], problems)
        if not times:
            return
        part = self._write("thumbnails", {}, [pack(len(times))])
        for first in range(0, len(times), _STILLS_AT_ONCE):
            sql = "SELECT time, image FROM old_thumbnails WHERE file = ? AND time >= ? ORDER BY time LIMIT ?"
            stills = self._database.rows(sql, self._file, times[first], _STILLS_AT_ONCE)
            add_stretch(self._database, part, 0, pack(len(times)), stills)
        if sum(len(block_times) for block_times, _ in self._blocks()) == len(times):
            self._write("descriptors", {}, (pack(len(some), arrays) for some, arrays in self._blocks()))
        if recipes.get("picture") and (picture := self._read("picture")):
            vectors = picture[1]["vectors"]
            blocks = (vectors[first : first + 1024] for first in range(0, len(vectors), 1024))
            stretches = (pack(len(block), {"vectors": block}, compress=False) for block in blocks)
            self._write("picture", {"picture_model": recipes["picture"]}, stretches)
        if recipes.get("ocr") and (ocr := self._read("ocr")):
            self._write("ocr", {}, [pack(ocr[0])])

    def _blocks(self) -> Iterator[tuple[Any, dict[str, Any]]]:
        blocks = (self._read(f"frames {number}" if number else "frames") for number in count())
        while block := next(blocks):
            yield block

    def _words(
        self, info: dict[str, Any], recipes: dict[str, Any], heard: dict[str, Any], problems: list[Problem]
    ) -> None:
        options = {name: heard[name] for name in _SPEECH_OPTIONS if heard.get(name)}
        if heard.get("skipped"):
            self._write("subtitles", options, [], problems)
            self._write("words", options, [])
        if not (speech := self._read("speech")):
            return
        (texts, language, source, lemmas), arrays = speech
        is_written = source in ("subtitles", "embedded")
        track = None if is_written else heard.get("audio_track")
        transcript = {"texts": texts, "language": language, "source": source, "track": track, "spoken": True}
        words = [pack({"transcripts": [transcript]}, arrays)] if texts else []
        self._write("subtitles", options, words if is_written else [], problems)
        if info["has_sound"]:
            self._write("speech", options, [] if is_written else words)
        self._write("words", options, [pack([lemmas])] if lemmas else [])
        if recipes.get("meaning") and (meaning := self._read("meaning")):
            passages = [pack(0, meaning[1], compress=False)] if len(meaning[1]["spans"]) else []
            self._write("meaning", {"sentence_model": recipes["meaning"]}, passages)
