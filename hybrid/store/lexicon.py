"""A library's own concepts, in and out of SQLite."""

from hybrid.lexicon.concepts import Concept, Detector, Lexicon
from hybrid.store.database import Database


def read_lexicon(database: Database) -> Lexicon:
    own, gone = [], set()
    for name, description, parent, removed, packed in database.rows("SELECT * FROM concepts ORDER BY name"):
        if removed:
            gone.add(name)
        else:
            own.append(Concept(name, description, parent, packed and Detector.from_bytes(packed)))
    return Lexicon(own, gone)


def write_concept(database: Database, concept: Concept, *, removed: bool = False) -> None:
    detector = concept.detector and concept.detector.to_bytes()
    with database.transaction():
        sql = "INSERT OR REPLACE INTO concepts VALUES (?, ?, ?, ?, ?)"
        database.write(sql, concept.name, concept.description, concept.parent, removed, detector)
        database.changed()
