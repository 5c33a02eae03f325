import shutil
import sqlite3
from contextlib import closing

import pytest

import hybrid
from hybrid.pipeline import current_parts
from tests.made import SAMPLES

OLD = [SAMPLES.parent / f"tests/stored/format-{number}.sqlite" for number in (1, 2)]


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone(), list(connection.iterdump())


@pytest.mark.parametrize("stored", OLD, ids=["1", "2"])
def test_an_interrupted_migration_leaves_the_old_library(stored, tmp_path, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    before = dump(path := shutil.copy(stored, tmp_path / "library.sqlite"))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(current_parts, "choose_current_parts", interrupt)  # the last step
        hybrid.Library(tmp_path)
    assert dump(path) == before
    with hybrid.Library(tmp_path) as library:
        assert len(library.search("said:ristretto")) == 1


@pytest.mark.parametrize("stored", OLD, ids=["1", "2"])
def test_a_migrated_recording_is_known_again_and_gains_only_what_is_new(stored, tmp_path):
    def parts():
        return set(library.database.rows("SELECT name, id FROM parts"))

    shutil.copy(stored, tmp_path / "library.sqlite")
    with hybrid.Library(tmp_path) as library:
        before = parts()
        assert not library.index(SAMPLES / "morning.mp4").failed
        assert [(file.id, file.offline) for file in library.files()] == [(1, False)]
        assert before <= parts()
        assert {name for name, _ in parts() - before} <= {"alphabets", "languages", "camera"}
