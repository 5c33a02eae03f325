import random
import subprocess
import sys
import threading
import time

import pytest

from hybrid.base.errors import ModelError
from hybrid.base.progress import silent
from hybrid.models import preparing
from hybrid.models.defaults import REVISIONS, default_model
from hybrid.models.hub import weights_folder
from hybrid.models.preparing import prepared_once
from hybrid.models.runtime import forget_failures, is_ready, make_ready

WEIGHTS = random.Random(0).randbytes(3_000_000)


def size_of(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def killed_half_way(hub, tmp_path):
    hub.files, hub.most = {"config.json": b"{}", "model.safetensors": WEIGHTS}, 2_000_000
    hub.flowing.clear()
    script = "from hybrid.models.hub import weights_folder; weights_folder('some/model', id)"
    with subprocess.Popen([sys.executable, "-c", script]) as fetcher:
        try:
            until(lambda: size_of(tmp_path) > 1_500_000)
        finally:
            fetcher.kill()
    hub.most = len(WEIGHTS)


def test_a_killed_download_goes_on_where_it_was_and_strands_nothing(hub, tmp_path):
    killed_half_way(hub, tmp_path)
    steps = []
    assert (weights_folder("some/model", steps.append) / "model.safetensors").read_bytes() == WEIGHTS
    assert max(int(span[6:-1]) for _, span in hub.asked if span) > 1_500_000
    assert size_of(tmp_path) < len(WEIGHTS) + 2000
    assert steps[-1].finished
    hub.asked.clear()
    weights_folder("some/model", silent)
    assert hub.asked == []


@pytest.mark.parametrize("trouble", ["spoilt part", "no ranges"])
def test_a_download_that_cannot_be_gone_on_with_starts_again(hub, tmp_path, trouble):
    killed_half_way(hub, tmp_path)
    hub.takes_ranges = trouble != "no ranges"
    if trouble == "spoilt part":
        next(tmp_path.rglob("*.hybrid-part")).write_bytes(bytes(len(WEIGHTS)))
    assert (weights_folder("some/model", silent) / "model.safetensors").read_bytes() == WEIGHTS


def test_a_connection_that_keeps_breaking_still_brings_the_file(hub):
    hub.files, hub.most = {"model.safetensors": WEIGHTS}, 400_000
    assert (weights_folder("some/model", silent) / "model.safetensors").read_bytes() == WEIGHTS


def test_a_file_with_another_hash_is_not_kept(hub, tmp_path):
    hub.files, hub.served = {"model.safetensors": WEIGHTS}, {"model.safetensors": WEIGHTS[::-1]}
    with pytest.raises(ModelError, match="SHA-256 differs"):
        weights_folder("some/model", silent)
    assert size_of(tmp_path) == 0


@pytest.mark.parametrize("family", ["siglip", "sentences", "parakeet", "whisper"])
@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_a_default_model_is_fetched_at_its_pin_whatever_the_hub_now_calls_main(hub, family, device):
    hub.files, name = {"model.safetensors": b"weights"}, default_model(family, device)
    assert weights_folder(name, silent).name == REVISIONS[name]
    assert all(REVISIONS[name] in path for path, _ in hub.asked)


def test_a_failed_fetch_is_tried_once_in_a_run(hub, own_cache):
    hub.files = {"pytorch_model.bin": b"a pickle"}
    asked = []
    for begin in (silent, silent, lambda _: forget_failures()):
        begin(None)
        with pytest.raises(ModelError, match="no safetensors"):
            make_ready("sentences", "some/model")
        asked.append(len(hub.asked))
    assert asked[0] == asked[1] < asked[2]
    assert not is_ready("sentences", "some/model")


def test_one_who_waits_for_another_process_keeps_reporting_and_takes_its_failure(tmp_path, monkeypatch):
    monkeypatch.setattr(preparing, "_BEAT_SECONDS", 0.01)
    script = """if True:
        import pathlib, sys
        from hybrid.models.preparing import ModelError, prepared_once
        def make(draft, report):
            print(flush=True)
            raise ModelError(sys.stdin.read())
        prepared_once(pathlib.Path(sys.argv[1]), make, "it", id)"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    steps = []
    with subprocess.Popen([sys.executable, "-c", script, tmp_path / "model"], **pipes) as other:
        other.stdout.readline()
        ending = threading.Thread(target=lambda: (until(lambda: len(steps) > 5), other.communicate(b"the true cause")))
        ending.start()
        with pytest.raises(ModelError, match="the true cause"):
            prepared_once(tmp_path / "model", lambda *_: pytest.fail("it was tried again"), "it", steps.append)
        ending.join()
    assert [step.finished for step in steps] == [False] * (len(steps) - 1) + [True]
    forget_failures()
    assert prepared_once(tmp_path / "model", lambda *_: None, "it", silent).is_dir()


def test_a_part_of_a_model_that_another_program_fetched_is_not_taken_for_the_whole(hub, tmp_path):
    hub.files = {"config.json": b"{}", "model.safetensors": b"weights"}
    (snapshot := tmp_path / "hub/models--some--model/snapshots" / ("c" * 40)).mkdir(parents=True)
    (snapshot / "config.json").write_text("{}")
    (snapshot.parents[1] / "refs").mkdir()
    (snapshot.parents[1] / "refs/main").write_text(snapshot.name)
    assert (weights_folder("some/model", silent) / "model.safetensors").read_bytes() == b"weights"
