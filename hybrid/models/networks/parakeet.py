"""Parakeet's conformer encoder and token-and-duration decoder, laid out for fast inference."""

from pathlib import Path
from typing import Any

import torch
from torch import nn
from torch.nn import functional
from transformers import AutoFeatureExtractor, AutoModelForTDT

from hybrid.models.networks.blueprint import WEIGHTS_ONLY, Blueprint, Part
from hybrid.models.networks.quantise import FeedForward

LONGEST = 400  # encoder frames of 80 ms in one piece
LOOKAHEAD = 8  # frames that one decoder step scores


def _linear(*weights: torch.Tensor, bias: torch.Tensor | None = None, across: int = 0) -> nn.Linear:
    weight = torch.cat(weights, across) if len(weights) > 1 else weights[0]
    layer = nn.Linear(weight.shape[1], weight.shape[0], bias=False, device="meta")
    layer.weight = nn.Parameter(weight)
    if bias is not None:
        layer.bias = nn.Parameter(bias)
    return layer


class Block(nn.Module):
    """A conformer block whose 1x1 convolutions are matrix products and whose position keys are stored."""

    position_keys: torch.Tensor

    def __init__(self, block: Any, positions: torch.Tensor) -> None:
        super().__init__()
        self.block = block
        attention, conv = block.self_attn, block.conv
        self.heads = attention.bias_u.shape[0]
        self.qkv = _linear(attention.q_proj.weight, attention.k_proj.weight, attention.v_proj.weight)
        self.widen = _linear(conv.pointwise_conv1.weight[..., 0], bias=conv.pointwise_conv1.bias)
        self.mix = _linear(conv.pointwise_conv2.weight[..., 0], bias=conv.pointwise_conv2.bias)
        self.first, self.last = (
            FeedForward(half.linear1, half.activation, half.linear2)
            for half in (block.feed_forward1, block.feed_forward2)
        )
        keys = attention.relative_k_proj(positions).view(1, -1, self.heads, attention.head_dim)
        self.register_buffer("position_keys", keys.transpose(1, 2).contiguous() * attention.scaling)
        # What was replaced would otherwise take room on a GPU.
        del block.feed_forward1, block.feed_forward2, conv.pointwise_conv1, conv.pointwise_conv2
        del attention.q_proj, attention.k_proj, attention.v_proj, attention.relative_k_proj

    def attend(self, states: torch.Tensor) -> Any:
        attention, length = self.block.self_attn, states.shape[1]
        query, key, value = (
            part.reshape(1, -1, self.heads, attention.head_dim).transpose(1, 2)
            for part in self.qkv(states).chunk(3, -1)
        )
        keys = self.position_keys[:, :, LONGEST - length : LONGEST + length]
        by_offset = (query + attention.bias_v[:, None]) @ keys.transpose(2, 3)
        # Read with rows one shorter, row i of the table by offset starts at the offset of column 0.
        flat = by_offset.flatten(2)[..., length - 1 : -1]
        by_position = flat.reshape(1, self.heads, length, 2 * length - 1)[..., :length]
        scores = (query + attention.bias_u[:, None]) * attention.scaling @ key.transpose(2, 3)
        mixed = (scores + by_position).softmax(-1) @ value
        return attention.o_proj(mixed.transpose(1, 2).flatten(2))

    def forward(self, states: torch.Tensor) -> Any:
        block, conv = self.block, self.block.conv
        states = states + 0.5 * self.first(block.norm_feed_forward1(states))
        states = states + self.attend(block.norm_self_att(states))
        gated = functional.glu(self.widen(block.norm_conv(states))).transpose(1, 2)
        states = states + self.mix(conv.activation(conv.norm(conv.depthwise_conv(gated))).transpose(1, 2))
        return block.norm_out(states + 0.5 * self.last(block.norm_feed_forward2(states)))


class Encoder(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        encoder = model.encoder
        positions = encoder.encode_positions(torch.zeros(1, LONGEST, 1))
        positions = functional.pad(positions, (0, 0, 0, 1))
        self.subsampling, self.scale = encoder.subsampling, encoder.input_scale
        self.blocks = nn.Sequential(*(Block(layer, positions) for layer in encoder.layers))
        self.projector = model.encoder_projector

    def forward(self, features: torch.Tensor) -> Any:
        return self.projector(self.blocks(self.subsampling(features) * self.scale))


class Step(nn.Module):
    """Feeds one token to the predictor, then picks a token and a duration for each of a few frames."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.tokens = model.config.vocab_size
        self.embedding, self.projector = model.decoder.embedding, model.decoder.decoder_projector
        self.cells = nn.ModuleList(
            _linear(w_in, w_state, bias=b_in + b_state, across=1)
            for w_in, w_state, b_in, b_state in model.decoder.lstm.all_weights
        )
        self.joint = model.joint

    def forward(self, token: torch.Tensor, state: torch.Tensor, frames: torch.Tensor) -> Any:
        output, states = self.embedding(token), []
        for layer, cell in enumerate(self.cells):
            gates = cell(torch.cat([output, state[2 * layer]], -1)[None])[0]
            enter, keep, candidate, leave = gates.chunk(4, -1)
            memory = keep.sigmoid() * state[2 * layer + 1] + enter.sigmoid() * candidate.tanh()
            output = leave.sigmoid() * memory.tanh()
            states += [output, memory]
        logits = self.joint(self.projector(output), frames[None])[0]
        return torch.stack(states), logits[:, : self.tokens], logits[:, self.tokens :]


def build(weights: Path) -> Blueprint:
    model = AutoModelForTDT.from_pretrained(weights, **WEIGHTS_ONLY).eval()
    extractor = AutoFeatureExtractor.from_pretrained(weights, trust_remote_code=False)
    config, bands = model.config, extractor.feature_size
    encoder, step = Encoder(model), Step(model)
    # Noise that is smooth over time and frequency stands in for a spectrogram.
    sound = functional.interpolate(torch.randn(1, 1, 150, 16), (1200, bands), mode="bicubic")[0]
    state = torch.zeros(2 * config.num_decoder_layers, 1, config.decoder_hidden_size)
    frames = torch.randn(LOOKAHEAD, config.decoder_hidden_size)
    for token in torch.randint(config.vocab_size - 1, (5, 1)):
        step_example, state = (token, state, frames), step(token, state, frames)[0]
    return Blueprint(
        parts={
            "encoder": Part(encoder, (sound + 0.4 * torch.randn_like(sound),), [(1, -1, bands)], [encoder.blocks]),
            "step": Part(step, step_example, [tensor.shape for tensor in step_example], [step.cells, step.joint]),
        },
        facts={
            "blank": config.blank_token_id,
            "durations": list(config.durations),
            "state": list(state.shape),
            "lookahead": LOOKAHEAD,
        },
        arrays={"mel": extractor.mel_filters},
        files=["tokenizer.json"],
    )
