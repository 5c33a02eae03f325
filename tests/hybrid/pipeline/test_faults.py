import os
import random
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
lazy from distributed import LocalCluster

import hybrid
from hybrid.base import limits
from hybrid.pipeline import workers
from tests.made import MODELS, SAMPLES, SOUND_RATE, scenery, scores, sound_of, take, write_subtitles, write_video

GARBLE = "UPDATE stretches SET data = x'00' WHERE part = (SELECT id FROM parts WHERE file = ? AND name = ?)"


@pytest.fixture
def films(media):
    for seed in range(6):
        write_video(media / f"{seed}.mp4", take(seed, 40) + take(seed + 10, 40))
        write_subtitles(media / f"{seed}.srt", f"film number {seed} about rivers")
    return media


def contents(folder):
    with hybrid.Library(folder) as library:
        assert library.check() in (
            [],
            [{"problem": "the indexes were missing", "repaired": True, "advice": "the indexes were rebuilt"}],
        )
        files = [(file, library.shots(file.id), library.transcript(file.id)) for file in library.files()]
        return files, scores(library, "said:rivers"), files and scores(library, f"looks:shot{files[0][0].id}_1")


def indexing(folder, films, skip=MODELS, **options):
    words = [sys.executable, "-m", "tui", "index", str(films), "--library", str(folder), "--skip", skip]
    return subprocess.Popen(words, stderr=subprocess.PIPE, start_new_session=True, **options)


def test_a_kill_or_an_interrupt_at_any_point_ends_in_the_same_library(films, tmp_path):
    began = time.monotonic()
    indexing(tmp_path / "unbroken", films).communicate()
    seconds, expected = time.monotonic() - began, contents(tmp_path / "unbroken")
    for seed, kill in enumerate([signal.SIGKILL, signal.SIGINT, signal.SIGKILL]):
        with indexing(folder := tmp_path / f"broken-{seed}", films) as process:
            time.sleep(seconds * random.Random(seed).uniform(0.4, 1))
            os.killpg(process.pid, kill)
            assert b"Traceback" not in process.communicate()[1]
        assert all(file in expected[0] for file in contents(folder)[0])
        indexing(folder, films).communicate()
        assert contents(folder)[:2] == expected[:2]


def test_a_full_disk_is_named_and_the_next_run_completes(films, tmp_path):
    resource = pytest.importorskip("resource")

    def little_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (140_000, 140_000))

    process = indexing(tmp_path / "full", films, preexec_fn=little_room)
    assert b"cannot be" in process.communicate()[1]
    assert process.returncode == 1
    indexing(tmp_path / "full", films).communicate()
    assert len(contents(tmp_path / "full")[1]) == 6


def test_two_indexers_and_a_reader_at_once(films, tmp_path):
    both = [indexing(tmp_path / "shared", films) for _ in range(2)]
    with hybrid.Library(tmp_path / "shared") as reader:
        while any(process.poll() is None for process in both):
            assert all(hit.snippet for hit in reader.search("said:rivers"))
            time.sleep(0.05)
    assert [(process.communicate(), process.returncode)[1] for process in both] == [0, 0]
    assert sorted(contents(tmp_path / "shared")[1]) == [f"shot{file}_2" for file in range(1, 7)]


@pytest.mark.parametrize(("mishap", "cause"), [("os.abort()", "crashed"), ("time.sleep(999)", "hung")])
def test_a_decoder_that_crashes_or_hangs_costs_one_file(bare, films, tmp_path, monkeypatch, mishap, cause):
    (tmp_path / "faulty.py").write_text(
        "import os, time, av\nfrom hybrid.pipeline import worker\nreal = av.open\n"
        f"av.open = lambda path, **options: {mishap} if path.endswith('2.mp4') else real(path, **options)\n"
        "worker.main()"
    )
    workers.dismiss_idle_workers()
    start = workers.Helper
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(workers, "Helper", lambda _, *rest, **options: start("faulty", *rest, **options))
    monkeypatch.setattr(limits, "STALL_SECONDS", 15)  # a worker on a busy machine takes seconds to start
    report = bare.index(films)
    workers.dismiss_idle_workers()
    assert report.failed == {str(films / "2.mp4"): f"the decoder {cause} on it"}
    assert len(report.indexed) == 5


def test_damaged_or_lost_indexes_are_rebuilt_without_the_media(bare, films):
    bare.index(films)
    expected = scores(bare, "said:rivers looks:shot1_1")
    shutil.rmtree(films)
    [column] = bare.path.glob("index/**/token.term.column")
    column.write_bytes(bytes(column.stat().st_size))
    assert [problem["repaired"] for problem in bare.check()] == [True]
    assert scores(bare, "said:rivers looks:shot1_1") == pytest.approx(expected)
    shutil.rmtree(bare.path / "index")
    with hybrid.Library(bare.path) as again:
        assert scores(again, "said:rivers looks:shot1_1") == pytest.approx(expected)


def test_a_damaged_record_is_found_and_made_again(bare, films):
    bare.index(films)
    bare.database.rows(GARBLE, 2, "subtitles")
    assert bare.check()[0]["problem"] == f"the subtitles part of {films / '1.mp4'} was damaged"
    assert bare.index(films).indexed == [str(films / "1.mp4")]
    assert len(bare.search("said:rivers")) == 6


def test_a_cluster_that_loses_a_worker_makes_the_same_library(bare, films, tmp_path):
    bare.index(films)
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, hybrid.Library(tmp_path / "by-cluster", skip=MODELS) as library:
        kill = threading.Thread(target=os.kill, args=(next(iter(cluster.workers.values())).pid, signal.SIGKILL))
        library.progress = lambda step: step.task == "Indexing" and not kill.ident and kill.start()
        report = library.index(films, cluster=cluster.scheduler_address)
        assert (report.failed, report.partial, len(report.indexed)) == ({}, {}, 6)
        assert kill.ident
    ours, theirs = contents(tmp_path / "by-cluster"), contents(bare.path)
    assert ours[:2] == theirs[:2]
    assert ours[2] == pytest.approx(theirs[2])


def test_nothing_in_a_library_is_unpickled():
    sources = [path for package in ("hybrid", "indexes") for path in Path(package).rglob("*.py")]
    between_own_processes = {"processes.py", "dask_workers.py"}
    assert {path.name for path in sources if "import pickle" in path.read_text("utf-8")} == between_own_processes
    assert not any("allow_pickle=True" in path.read_text("utf-8") for path in sources)


def test_unreadable_files_and_folders_are_named_and_the_rest_is_indexed(command, films, ordinary):
    (films / "closed").mkdir()
    for name in ("closed", "1.mp4", "2.srt"):
        (films / name).chmod(0)
    complaints = command("index", films, "--skip", MODELS, status=1, before=ordinary).stderr
    assert all(f"{name}: Permission denied" in complaints for name in ("closed", "1.mp4", "2.srt"))
    for name in ("closed", "1.mp4", "2.srt"):
        (films / name).chmod(0o500)
    command("index", films, "--skip", MODELS, before=ordinary)
    assert command("search", "said:rivers", "--format", "jsonl").stdout.count("\n") == 6


def test_a_long_recording_is_stored_and_repaired_stretch_by_stretch(bare, media):
    frames = [scenery(seed, (64, 48)) for seed in range(300) for _ in range(2)]
    path = write_video(media / "long.mp4", frames, times=[1.5 * at for at in range(600)])
    bare.index(path)
    last = bare.shots(1)[-1].shot
    assert len(bare.snapshot().frames) > 256
    assert bare.search(f"looks[grid=1]:{last}", 1)[0].shot == last
    bare.database.rows(f"{GARBLE} AND number = 3", 1, "descriptors")
    assert "damaged" in bare.check()[0]["problem"]
    assert bare.index(path).indexed
    assert bare.search(f"looks[grid=1]:{last}", 1)[0].shot == last


def test_kills_inside_a_long_recording_with_the_models_on_lose_little(tmp_path, media):
    def progress(folder):
        with hybrid.Library(folder) as library:
            return dict(
                library.database.rows("SELECT name, count(*) FROM stretches JOIN parts ON id = part GROUP BY 1")
            )

    def held(folder):
        with hybrid.Library(folder) as library:
            assert library.check() == []
            return library.shots(1), library.transcript(1), scores(library, "seen:hills looks:shot1_9")

    frames = [scenery(seed, (64, 48)) for seed in range(110) for _ in range(2)]
    speech = np.zeros(660 * SOUND_RATE, np.float32)
    for second in range(5, 650, 80):
        speech[second * SOUND_RATE :][: 4 * SOUND_RATE] = sound_of(SAMPLES / "morning.mp4", 0, 4)
    write_video(media / "long.mkv", frames, times=[3 * at for at in range(220)], sounds=[speech])
    indexing(tmp_path / "unbroken", media, skip="ocr").communicate()
    folder = tmp_path / "broken"
    for stretches in (1, 2):
        with indexing(folder, media, skip="ocr") as process:
            while progress(folder).get("picture", 0) < stretches:
                assert process.poll() is None
                time.sleep(0.1)
            os.killpg(process.pid, signal.SIGKILL)
    kept = "SELECT stretches.rowid, data FROM stretches JOIN parts ON id = part WHERE name = 'picture' AND number < 1"
    with hybrid.Library(folder) as library:
        before = library.database.rows(kept)
        assert not library.index(media, skip="ocr").partial
        assert library.database.rows(kept) == before
    ours, theirs = held(folder), held(tmp_path / "unbroken")
    assert ours[:2] == theirs[:2]
    assert ours[2] == pytest.approx(theirs[2], abs=1e-3)


def test_adding_words_on_screen_embeds_nothing_again(tmp_path):
    with hybrid.Library(tmp_path / "library", skip="ocr,speech") as library:
        library.index(SAMPLES / "museum.mp4")
        before = set(library.database.rows("SELECT name, id FROM parts"))
        assert library.query("text:coins").notes == ["1 of 1 file has no words on screen; `hybrid index` adds them"]
        assert library.search("said:x | any seen:coins | not text:coins") == []
        library.index(skip="speech")
        assert {name for name, _ in set(library.database.rows("SELECT name, id FROM parts")) ^ before} == {
            "ocr",
            "alphabets",
        }
        assert library.query("text:coins").notes == []
