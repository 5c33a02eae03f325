"""A library's own concepts, in and out of SQLite."""

from hybrid.lexicon.concepts import Concept, Detector, Lexicon
from hybrid.library.database import Database


def read_lexicon(database: Database) -> Lexicon:
    rows = database.rows("SELECT name, description, parent, detector FROM concepts WHERE NOT removed ORDER BY name")
    own = (Concept(name, text, parent, packed and Detector.from_bytes(packed)) for name, text, parent, packed in rows)
    return Lexicon(own, {name for (name,) in database.rows("SELECT name FROM concepts WHERE removed")})


def write_concept(database: Database, concept: Concept, *, removed: bool = False) -> None:
    detector = concept.detector and concept.detector.to_bytes()
    with database.transaction():
        sql = "INSERT OR REPLACE INTO concepts VALUES (?, ?, ?, ?, ?)"
        database.rows(sql, concept.name, concept.description, concept.parent, removed, detector)
        database.changed()
