"""How near passages are to a query in another language than theirs, by the multilingual model."""

import numpy as np

from hybrid.language.scripts import join_words
from hybrid.modalities.meaning.encoders import multilingual_encoder
from hybrid.modalities.words.columns import written_words
from hybrid.scoring.snapshot import Snapshot, members
from indexes.ranking import leaders
from indexes.vectors import VectorTable

# English passages have no multilingual vector, so a foreign query makes those of the likeliest. A few hundredths of a
# second each.
_READ_AGAIN, _ALL_READ_AGAIN = 40, 150


def foreign_cosines(snapshot: Snapshot, text: str, *, exact: bool) -> tuple[np.ndarray, np.ndarray]:
    """The passages that are not in English, and each one's cosine."""
    table, passages = VectorTable(snapshot.columns, "foreign"), snapshot.columns["foreign.passage"]
    if not len(table):
        return passages, np.empty(0)
    return passages, table.products(multilingual_encoder(snapshot.models).question(text), exact=exact)[:, 0]


def english_cosines(snapshot: Snapshot, text: str, leads: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The English passages with the best `leads`, and each one's cosine."""
    encoder, english = multilingual_encoder(snapshot.models), snapshot.live[snapshot.columns["passage.shot"]]
    english[snapshot.columns["foreign.passage"]] = False
    passages = np.flatnonzero(english) if english.sum() <= _ALL_READ_AGAIN else leaders(leads, _READ_AGAIN, english)

    def cosine(passage: int) -> float:
        vector = snapshot.recently_made(("passage", passage), lambda: encoder.passage(_text_of(snapshot, passage)))
        return float(vector @ encoder.question(text))

    return passages, np.array(list(map(cosine, passages.tolist())))


def _text_of(snapshot: Snapshot, passage: int) -> str:
    columns = snapshot.columns
    transcripts = members(columns["transcript.shot"], columns["passage.shot"][[passage]])
    words = slice(*columns["transcript.words"][transcripts[columns["passage.transcript"][passage]]].tolist())
    (start, end), middles = columns["passage.times"][passage], columns["word.times"][words].mean(1)
    return join_words(written_words(columns, words.start + np.flatnonzero((start <= middles) & (middles <= end))))
