import numpy as np
import pytest

from hybrid.base.errors import ModelError
from hybrid.models.defaults import default_model
from hybrid.models.runtime import Model, Runtime, is_ready, make_ready


def test_the_default_sound_model_is_refused_unless_it_is_the_pinned_file(hub, own_cache):
    hub.files = {"lite-model_yamnet_classification_tflite_1.tflite": b"something else"}
    with pytest.raises(ModelError, match="SHA-256"):
        make_ready("sounds", default_model("sounds"))
    assert not is_ready("sounds", default_model("sounds"))


def test_a_model_with_no_network_says_so(hub, own_cache, tmp_path):
    hub.files = {"README.md": b"hello"}
    for name in ("some/model", str(tmp_path)):
        with pytest.raises(ModelError, match=r"no file like \*.onnx"):
            make_ready("speakers", name)


def test_the_defaults_come_from_the_hub_and_run_alike_on_several_streams(hub, own_cache, model_copies):
    hub.files = {
        path.name: path.read_bytes() for folder in ("faces", "sounds") for path in (model_copies / folder).iterdir()
    }
    assert len(Model("sounds", default_model("sounds"), Runtime()).facts["classes"]) == 521
    face = np.random.default_rng(0).uniform(0, 255, (1, 3, 112, 112)).astype(np.float32)
    one, several = (
        Model("faces", default_model("faces"), Runtime(streams=count)).network("network")(face)[0] for count in (0, 2)
    )
    assert several == pytest.approx(one, abs=1e-3)
    hub.asked.clear()
    make_ready("faces", default_model("faces"), "cuda")
    assert (hub.asked, is_ready("faces", default_model("faces"), "cuda")) == ([], True)
