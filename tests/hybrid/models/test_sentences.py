"""Sentence models other than the default. These are tiny, with random weights."""

import json
import os
import shutil

import pytest
import torch
from safetensors.torch import save_file
from transformers import BertConfig, BertModel

from hybrid.base.errors import ModelError
from hybrid.base.progress import silent
from hybrid.models.defaults import E5_PREFIXES, default_model
from hybrid.models.encoders import SentenceEncoder, unit
from hybrid.models.hub import weights_folder
from hybrid.models.networks.blueprint import blueprint
from hybrid.models.runtime import Runtime, make_ready

TOKENS = [101, 4937, 102]  # "cat"


@pytest.fixture
def folder(tmp_path):
    """Its name would pass for an E5's."""
    torch.manual_seed(0)
    config = BertConfig(hidden_size=8, num_hidden_layers=1, num_attention_heads=2, intermediate_size=8)
    BertModel(config).save_pretrained(folder := tmp_path / "e5")
    shutil.copy(weights_folder(default_model("sentences"), silent) / "tokenizer.json", folder)
    return folder


def give_modules(folder, **configs):
    modules = [{"path": kind, "type": f"sentence_transformers.models.{kind}"} for kind in configs]
    (folder / "modules.json").write_text(json.dumps(modules))
    for kind, config in configs.items():
        (folder / kind).mkdir()
        (folder / kind / "config.json").write_text(json.dumps(config))


def states_of(folder, tokens):
    return BertModel.from_pretrained(folder)(torch.tensor([tokens])).last_hidden_state[0].detach()


def test_a_models_own_pooling_projection_and_prompts_are_converted(folder, own_cache):
    dense = {"in_features": 8, "out_features": 4, "bias": False, "activation_function": "torch.nn.Tanh"}
    give_modules(folder, Pooling={"pooling_mode_cls_token": True}, Dense=dense, Normalize={})
    save_file({"linear.weight": (weight := torch.randn(4, 8) / 4)}, folder / "Dense/model.safetensors")
    (folder / "config_sentence_transformers.json").write_text('{"prompts": {"query": "cat "}}')
    encoder = SentenceEncoder(str(folder), Runtime())
    assert encoder.passage("cat") @ unit((weight @ states_of(folder, TOKENS)[0]).tanh().numpy()) > 0.999
    assert encoder.question("cat") == pytest.approx(encoder.passage("cat cat"))


@pytest.mark.parametrize(
    ("config", "pool"),
    [
        ({"pooling_mode_mean_tokens": True, "pooling_mode_cls_token": False}, lambda states: states.mean(0)),
        ({"pooling_mode": "lasttoken"}, lambda states: states[2]),
        ({"pooling_mode": ["max", "cls"]}, lambda states: torch.cat([states.amax(0), states[0]])),
        ({"pooling_mode_weightedmean_tokens": True}, lambda states: torch.tensor([1, 2, 3.0]) @ states / 6),
        ({"pooling_mode_mean_sqrt_len_tokens": True}, lambda states: states.sum(0) / 3**0.5),
    ],
)
def test_each_way_to_pool(folder, config, pool):
    give_modules(folder, Pooling=config)
    pooled = blueprint("sentences", folder).parts["encoder"].module(torch.tensor([TOKENS]))[0]
    assert torch.allclose(pooled, pool(states_of(folder, TOKENS)), atol=1e-5)


def test_prefixes_come_from_the_files_and_not_the_folders_name(folder, tmp_path):
    assert blueprint("sentences", folder).facts["prefixes"] == {}
    (folder / "README.md").write_text('Each input text should start with "query: " or "passage: ".')
    assert blueprint("sentences", folder).facts["prefixes"] == E5_PREFIXES
    (renamed := tmp_path / "meaning").mkdir()
    for name in ("config.json", "model.safetensors"):
        os.symlink(weights_folder(default_model("sentences"), silent) / name, renamed / name)
    assert blueprint("sentences", renamed).facts["prefixes"] == E5_PREFIXES


def test_a_failed_conversion_names_its_cause_and_is_not_repeated(folder, own_cache):
    give_modules(folder, Pooling={}, Router={})
    reported = []
    for steps in (reported, again := []):
        with pytest.raises(ModelError, match="its Router module is not supported"):
            make_ready("sentences", str(folder), report=steps.append)
    assert reported[-1].finished and again == []
