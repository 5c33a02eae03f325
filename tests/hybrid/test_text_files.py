"""Every kind of text file that is read, as `tests/texts/` has it and with any damage."""

import contextlib
import os
import re
import shutil
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import hybrid
from hybrid import evaluation
from hybrid.concepts.labels import labels_from_table
from hybrid.media.subtitles.cues import words_of_cues
from hybrid.media.subtitles.files import read_file
from hybrid.modalities.shots.reference import read_references

TEXTS = Path(__file__).parents[1] / "texts"


def catalogue(path, library):
    library.database.write("UPDATE files SET catalogue = '{}'")
    library.import_catalogue(path)
    return [file.metadata for file in library.files()]


def settings(path, library):
    with mock.patch("hybrid.api.settings.settings_path", lambda: path), mock.patch.dict(os.environ, HYBRID_LIBRARY=""):
        return hybrid.Settings.load().named, hybrid.api.settings.default_library()


READERS = {
    "talk": lambda path, library: [word for track in read_file(str(path)) for word in words_of_cues(track.cues)],
    "topics": lambda path, library: evaluation.read_topics(path),
    "judgements": lambda path, library: evaluation.read_judgements(path, library).relevance,
    "ranking": lambda path, library: evaluation.read_run(path).rankings,
    "shots": lambda path, library: read_references(path),
    "boundaries": lambda path, library: evaluation.score_boundaries(TEXTS / "boundaries.csv", path, 25),
    "catalogue": catalogue,
    "labels": lambda path, library: labels_from_table(library.snapshot(), path),
    "settings": settings,
}
NAMES = sorted(path.name for path in TEXTS.iterdir())
SCRAPS = [
    *"\n\t ,;:.\"'<>{}[]@-#=/\\\0²٣１",
    *("", "0", "-1", "1e999", "nan", "inf", "NaN", "Infinity", "null", "true", "[]", "{}", "9" * 400, "9" * 5000),
]


@pytest.fixture(scope="module")
def shared_library(indexed_samples, tmp_path_factory):
    with hybrid.Library(shutil.copytree(indexed_samples, tmp_path_factory.mktemp("texts") / "library")) as library:
        yield library


@pytest.mark.parametrize("name", NAMES)
def test_windows_gives_the_same_result(shared_library, tmp_path, name):
    read, text = READERS[Path(name).stem], (TEXTS / name).read_text("utf-8")
    (tmp_path / name).write_text(text, "utf-8-sig", newline="\r\n")
    clean = read(TEXTS / name, shared_library)
    assert clean
    assert read(tmp_path / name, shared_library) == clean


@pytest.mark.parametrize(
    ("name", "written", "otherwise"),
    [
        ("boundaries.csv", "1250,1275", '"1,250","1,275"'),
        ("boundaries.csv", "1250,1275", "1.250,1 275"),
        ("shots.tsv", "\n1250", "\n1,250"),
        ("shots.tsv", "\n100\t", "\n100.0\t"),
        ("topics.tsv", "\t", ";"),
        ("topics.txt", "2 un", "2\N{NO-BREAK SPACE}un"),
        ("topics.jsonl", r"(?s)\A(.*)\n(.+)\n", r"[\n  \1,\n  \2\n]"),
    ],
)
def test_another_spelling_gives_the_same_result(shared_library, tmp_path, name, written, otherwise):
    read, text = READERS[Path(name).stem], (TEXTS / name).read_text("utf-8")
    changed = re.sub(written, otherwise, text)
    assert changed != text
    (tmp_path / name).write_text(changed, "utf-8")
    assert read(tmp_path / name, shared_library) == read(TEXTS / name, shared_library)


@pytest.mark.parametrize(
    ("name", "written", "otherwise", "cause"),
    [
        ("boundaries.csv", "1250", "1.000", "two ways"),
        ("shots.msb", "100 ", "n/a ", "line 2"),
        ("ranking.csv", "Q0,shot,", "shot,Q0,", "TREC's order"),
        ("talk.json", '"end": 3.5,', "", "a segment has no 'end'"),
        ("talk.ass", "Effect, Text", "Effect, Txt", "no Text column"),
        ("topics.jsonl", '{"id": "611"', '// exported\n{"id": "611"', "line 1: not a JSON object"),
    ],
)
def test_what_would_be_misread_is_refused(shared_library, tmp_path, name, written, otherwise, cause):
    (tmp_path / name).write_text((TEXTS / name).read_text("utf-8").replace(written, otherwise), "utf-8")
    with pytest.raises(hybrid.HybridError, match=cause):
        READERS[Path(name).stem](tmp_path / name, shared_library)


@example(name="talk.scc", edits=[(111, 0, "٣")])
@given(
    name=st.sampled_from(NAMES),
    edits=st.lists(
        st.tuples(st.integers(0, 999), st.integers(0, 3), st.sampled_from(SCRAPS) | st.text(max_size=3)),
        min_size=1,
        max_size=4,
    ),
)
def test_a_damaged_file_is_read_or_its_mistake_is_named(shared_library, name, edits):
    pieces = re.findall(r"\w+|\W", (TEXTS / name).read_text("utf-8"))
    for place, count, scrap in edits:
        pieces[place % len(pieces) : place % len(pieces) + count] = [scrap]
    (path := shared_library.path.parent / name).write_text("".join(pieces), "utf-8")
    with contextlib.suppress(hybrid.UsageError, hybrid.MediaError):
        found = READERS[path.stem](path, shared_library)
        assert path.stem != "talk" or all(0 <= word.start <= word.end < 1e6 and word.text for word in found)
