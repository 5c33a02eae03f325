"""Counting, forgetting and verifying what a library holds."""

import json
import os
from typing import Any

from hybrid.base.errors import HybridError
from hybrid.base.globs import glob_matcher
from hybrid.library.database import Database
from hybrid.library.files import File, read_files
lazy from hybrid.kit import Kit
lazy from hybrid.library.derive import current_columns
lazy from hybrid.library.store import read_part
lazy from indexes.columns import Columns, DamagedIndexError

_PLACED = "revision > 0 AND id IN (SELECT file FROM paths)"


def status(database: Database) -> dict[str, Any]:
    [(files, shots, words, seconds, partial, unseen, unheard)] = database.rows(
        f"""SELECT count(*), total(shots), total(words), total(json_extract(info, '$.duration')),
        total(problems != '[]'),
        total(json_extract(recipes, '$.has_picture') AND json_extract(recipes, '$.picture') IS NULL),
        total(json_extract(recipes, '$.speech.skipped')) FROM files WHERE {_PLACED}"""
    )
    online = {
        file
        for path, file in database.rows("SELECT path, file FROM paths JOIN files ON id = file WHERE revision > 0")
        if os.path.exists(path)
    }
    stored = (os.path.join(folder, name) for folder, _, names in os.walk(database.folder) for name in names)
    return {
        "library": str(database.folder),
        "format": database.format,
        "files": files,
        "shots": int(shots),
        "words": int(words),
        "duration": round(seconds, 3),
        "offline": files - len(online),
        "partial": int(partial),
        "failed": database.value("SELECT count(*) FROM failures"),
        "picture_skipped": int(unseen),
        "speech_skipped": int(unheard),
        "labels": database.value("SELECT count(*) FROM labels"),
        "bytes": sum(os.path.getsize(path) for path in stored if os.path.exists(path)),
    }


def find_files(database: Database, patterns: list[str]) -> list[File]:
    places = tuple(os.path.join(os.path.abspath(os.path.expanduser(pattern)), "") for pattern in patterns)
    # A name that exists here means that file, not its namesakes in other folders.
    globs = [glob_matcher(pattern) for pattern in patterns if not os.path.lexists(os.path.expanduser(pattern))]

    def named(path: str) -> bool:
        return os.path.join(path, "").startswith(places) or any(matches(path) for matches in globs)

    return [file for file in read_files(database) if any(map(named, file.paths))]


def remove(database: Database, files: list[int], *, replaced: bool) -> None:
    with database.transaction():
        database.many("DELETE FROM files WHERE id = ?", [(file,) for file in files])
        if replaced:
            database.rows("DELETE FROM files WHERE id NOT IN (SELECT file FROM paths)")
        database.changed()


def check(database: Database, kit: Kit) -> list[dict[str, Any]]:
    found = [
        {"problem": f"SQLite: {line}", "repaired": False, "advice": "restore library.sqlite from a backup"}
        for (line,) in database.rows("PRAGMA integrity_check")
        if line != "ok"
    ]
    if found:
        return found
    found = _check_records(database)
    if damage := _index_damage(database):
        found.append({"problem": damage, "repaired": True, "advice": "the indexes were rebuilt"})
    current_columns(database, kit, rebuild=bool(found))
    return found


def _check_records(database: Database) -> list[dict[str, Any]]:
    """A damaged part is dropped with its recipe, so that the next `index` makes it again."""
    found = []
    for file, name in database.rows("SELECT file, name FROM parts"):
        try:
            read_part(database, file, name)
        except HybridError:
            with database.transaction():
                recipes = json.loads(database.value("SELECT recipes FROM files WHERE id = ?", file))
                recut = name.startswith(("shots", "frames"))
                recipes.pop("shots" if recut else name, None)
                doomed = ("shots", "frames*", "picture", "ocr") if recut else (name,)
                database.many("DELETE FROM parts WHERE file = ? AND name GLOB ?", [(file, part) for part in doomed])
                database.rows(
                    "UPDATE files SET recipes = ?, revision = ? WHERE id = ?",
                    json.dumps(recipes),
                    database.changed(),
                    file,
                )
            found.append(
                {
                    "problem": f"the {name} of file {file} was damaged",
                    "repaired": False,
                    "advice": "index the file again",
                }
            )
    return found


def _index_damage(database: Database) -> str:
    folder = database.folder / "index"
    if not (folder / "manifest.json").exists():
        return "the indexes were missing" if database.value("SELECT 1 FROM files WHERE revision > 0") else ""
    try:
        damaged = [name for manifest in folder.rglob("manifest.json") for name in Columns(manifest.parent).damaged()]
    except DamagedIndexError:
        return "an index could not be read"
    return f"damaged index columns: {', '.join(damaged[:5])}" if damaged else ""
