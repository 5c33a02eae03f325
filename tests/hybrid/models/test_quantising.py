"""Both kinds of 8-bit product, whichever this processor would choose, on a small network with random weights."""

import os
import platform
import subprocess
import sys

import numpy as np
import openvino
import pytest
import torch
from torch import nn

from hybrid.models.encoders import unit
from hybrid.models.networks.blueprint import Part
from hybrid.models.networks.convert import graph_of
from hybrid.models.networks.quantise import FeedForward, Int7Convolution, Int8Linear, quantise
from hybrid.models.processor import weight_bits

RUN = """
import pathlib, sys, numpy
from hybrid.models.processor import compile_network
folder = pathlib.Path(sys.argv[1])
numpy.save(folder / "out.npy", compile_network(folder / "net.xml", 0)(numpy.load(folder / "in.npy"))[0])
"""


def tokens(count):
    """As in a real transformer, a few channels are always huge, and so are a few tokens."""
    values = torch.randn(1, count, 128)
    values[..., :2] *= 30
    values[:, 0] *= 100
    return values


@torch.no_grad()
def quantised(bits):
    """The part, an input that it was not measured on, and what floats make of that."""
    torch.manual_seed(0)
    network = nn.Sequential(nn.Linear(128, 128), FeedForward(nn.Linear(128, 256), nn.GELU(), nn.Linear(256, 64)))
    part, given = Part(network, (tokens(50),), [(1, -1, 128)], [network]), tokens(37)
    expected = network(given).numpy()
    quantise(part, bits)
    return part, given, expected


def worst_cosine(found, expected):
    assert np.linalg.norm(found, axis=-1) == pytest.approx(np.linalg.norm(expected, axis=-1), rel=0.03)
    return (unit(found) * unit(expected)).sum(-1).min()


@pytest.mark.parametrize(("bits", "kind"), [(7, Int7Convolution), (8, Int8Linear)])
def test_every_layer_is_replaced_and_gives_what_floats_do(bits, kind):
    part, given, expected = quantised(bits)
    assert [type(one) for one in part.module.modules() if hasattr(one, "weight")] == [kind] * 3
    assert worst_cosine(part.module(given).detach().numpy(), expected) > 0.997


@pytest.mark.skipif(platform.machine().lower() not in ("x86_64", "amd64"), reason="other processors keep their floats")
@pytest.mark.parametrize(("bits", "instructions"), [(7, "AVX2"), (7, "ALL"), (8, "ALL")])
def test_the_processor_gives_what_floats_do(own_cache, tmp_path, bits, instructions):
    if bits > weight_bits():
        pytest.skip("this processor has no VNNI")
    part, given, expected = quantised(bits)
    with torch.no_grad():
        openvino.save_model(graph_of(part), tmp_path / "net.xml", compress_to_fp16=False)
    np.save(tmp_path / "in.npy", given.numpy())
    subprocess.check_call([sys.executable, "-c", RUN, tmp_path], env=os.environ | {"ONEDNN_MAX_CPU_ISA": instructions})
    assert worst_cosine(np.load(tmp_path / "out.npy"), expected) > 0.997
