"""The GPU's code, run by torch on the processor. A GPU's failures are raised from inside the real networks."""

import os
import platform
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch

from hybrid.media.sound import RATE
from hybrid.modalities.speech.whisper_steps import Decoding
from hybrid.models.defaults import default_model
from hybrid.models.encoders import SentenceEncoder
from hybrid.models.networks import accelerated
from hybrid.models.runtime import Model, Runtime, choose_device, converted_folder, forget_failures, is_ready, make_ready

E5 = default_model("sentences")


@pytest.fixture
def before_each_layer():
    hooks = []
    yield lambda hook: hooks.append(torch.nn.modules.module.register_module_forward_pre_hook(hook))
    for hook in hooks:
        hook.remove()


def problems(steps):
    return [step.problem for step in steps if step.problem]


def test_a_card_that_torch_cannot_use_gives_way_to_the_processor_with_one_line(monkeypatch):
    def no_kernel(*_):
        raise torch.AcceleratorError("CUDA error: no kernel image is available\nCompile with more flags")

    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    monkeypatch.setattr("shutil.which", lambda name: name)
    monkeypatch.setattr(accelerated, "try_out", no_kernel)
    steps = []
    assert [choose_device(wanted, steps.append) for wanted in ("auto", "cuda")] == ["cpu", "cpu"]
    [problem] = problems(steps)
    assert "no kernel image" in problem and "\n" not in problem


def test_the_processor_takes_over_in_mid_sentence_when_memory_runs_out(before_each_layer):
    steps, name = [], default_model("whisper")
    assert choose_device("torch-cpu") == "torch-cpu"
    on_device, on_processor = (
        Decoding(Model("whisper", name, runtime), np.zeros(RATE, np.float32))
        for runtime in (Runtime("torch-cpu", report=steps.append), Runtime())
    )
    assert all(isinstance(array, accelerated.DeviceArray) for array in (*on_device._sound, on_device._past))

    def run_out(*_):
        raise torch.OutOfMemoryError("CUDA out of memory")

    before_each_layer(run_out)
    for token in (50259, 50359, 50363):
        assert np.corrcoef(on_device.feed(token), on_processor.feed(token))[0, 1] > 0.99
    [problem] = problems(steps)
    assert "out of memory" in problem
    assert choose_device("torch-cpu") == "cpu"
    forget_failures()
    assert choose_device("torch-cpu") == "torch-cpu"


def test_weights_are_half_precision_and_threads_take_turns(before_each_layer):
    encoder, calls, kinds = SentenceEncoder(E5, Runtime("torch-cpu")), [], set()

    def watch(layer, inputs):
        if isinstance(layer, torch.nn.Linear):
            calls.append(inputs[0].shape[1])
            kinds.add(layer.weight.dtype)
            time.sleep(0.001)

    before_each_layer(watch)
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(encoder.passage, ["a " * length for length in (1, 2, 3)]))
    assert kinds == {torch.bfloat16}
    assert np.count_nonzero(np.diff([length for length in calls if length != 384])) == 2


def test_a_copy_of_the_cache_is_all_that_an_offline_gpu_needs(tmp_path, monkeypatch, request):
    make_ready("sentences", E5, "cuda")
    source = converted_folder("sentences", E5)
    expected = SentenceEncoder(E5, Runtime()).passage("a cat")
    hub, _ = request.getfixturevalue("hub"), request.getfixturevalue("own_cache")
    assert not is_ready("sentences", E5)
    copy = shutil.copytree(source, converted_folder("sentences", E5), ignore=shutil.ignore_patterns("weights"))
    assert is_ready("sentences", E5) and not is_ready("sentences", E5, "cuda")
    shutil.copytree(source / "weights", copy / "weights")
    assert is_ready("sentences", E5, "cuda")
    assert SentenceEncoder(E5, Runtime("torch-cpu")).passage("a cat") @ expected > 0.999
    assert hub.asked == []


@pytest.mark.skipif((sys.platform, platform.machine()) != ("linux", "x86_64"), reason="it reads x86 flags from /proc")
@pytest.mark.parametrize("limit", ["AVX2", "AVX512_CORE", "ALL"])
def test_eight_bits_are_used_just_where_there_is_vnni(own_cache, limit):
    script = "from hybrid.models.processor import weight_bits; print(weight_bits())"
    bits = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"ONEDNN_MAX_CPU_ISA": limit})
    assert int(bits) == (8 if limit == "ALL" and "_vnni" in Path("/proc/cpuinfo").read_text() else 7)
