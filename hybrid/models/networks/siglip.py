"""SigLIP's two towers."""

from pathlib import Path
from typing import Any

import torch
from torch import nn
from transformers import AutoModel

from hybrid.models.networks.blueprint import WEIGHTS_ONLY, Blueprint, Part


class SigmoidGelu(nn.Module):
    """GELU's tanh form, written with the sigmoid that it equals, which OpenVINO runs three times as fast."""

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        return values * torch.sigmoid(values * (1.5957691216 + 0.0713548163 * values * values))


class PictureTower(nn.Module):
    def __init__(self, tower: Any) -> None:
        super().__init__()
        self.tower = tower

    def forward(self, pictures: torch.Tensor) -> Any:
        tower, head = self.tower, self.tower.head
        patches = tower.embeddings(pictures.permute(0, 3, 1, 2).float() / 127.5 - 1)
        pooled = self._pooled(tower.post_layernorm(tower.encoder(inputs_embeds=patches).last_hidden_state))
        return pooled + head.mlp(head.layernorm(pooled))

    def _pooled(self, states: torch.Tensor) -> Any:
        """The head's attention. It has one fixed query, so no patch needs a key or a value of its own."""
        attention, probe = self.tower.head.attention, self.tower.head.probe.flatten()
        shape = (3, attention.num_heads, attention.head_dim, -1)
        (to_query, to_key, to_value), bias = attention.in_proj_weight.view(shape), attention.in_proj_bias.view(shape)
        query = (to_query @ probe[:, None] + bias[0]) * attention.head_dim**-0.5
        mixed = ((query * to_key).sum(1) @ states.transpose(1, 2)).softmax(-1) @ states
        return attention.out_proj(((mixed[:, :, None] * to_value).sum(-1) + bias[2, ..., 0]).flatten(1))


class TextTower(nn.Module):
    """Takes token vectors, so that the huge vocabulary stays on disk and a search reads a few rows."""

    def __init__(self, tower: Any) -> None:
        super().__init__()
        self.positions = tower.embeddings.position_embedding.weight
        self.encoder, self.norm, self.head = tower.encoder, tower.final_layer_norm, tower.head

    def forward(self, tokens: torch.Tensor) -> Any:
        states, (*earlier, last) = tokens + self.positions, self.encoder.layers
        for layer in earlier:
            states = layer(states, None)
        # Only the last token is read, so the others stop here.
        states = (states + last.self_attn(last.layer_norm1(states))[0])[:, -1:]
        return self.head(self.norm(states + last.mlp(last.layer_norm2(states)))[:, 0])


def _collage(count: int, side: int) -> torch.Tensor:
    """Overlapping shaded discs, whose statistics are those of photographs (the dead-leaves model)."""
    grid = torch.stack(torch.meshgrid(*[torch.linspace(0, 1, side)] * 2, indexing="ij"), -1)
    pictures = torch.rand(count, 1, 1, 3).repeat(1, side, side, 1)
    for picture in pictures:
        for radius in (0.01 / torch.rand(150).clamp(min=0.02)).sort(descending=True).values:
            inside = (grid - torch.rand(2)).norm(dim=-1) < radius
            picture[inside] = torch.rand(1) * 0.6 + torch.rand(3) * 0.3 + grid[inside][:, :1] * 0.1
    return (pictures * 255).to(torch.uint8)


def _sentences(length: int, vocabulary: nn.Embedding) -> torch.Tensor:
    """Runs of common tokens, each followed by the end mark and padding."""
    tokens, ends = torch.randint(500, min(30_000, vocabulary.num_embeddings), (8, length)), torch.randint(2, 16, (8, 1))
    return torch.where(torch.arange(length) < ends, tokens, (torch.arange(length) == ends).long())


def build(weights: Path) -> Blueprint:
    model = AutoModel.from_pretrained(weights, **WEIGHTS_ONLY)
    for tower in (model.vision_model, model.text_model):
        if tower.config.hidden_act == "gelu_pytorch_tanh":
            for layer in tower.encoder.layers:
                layer.mlp.activation_fn = SigmoidGelu()
    side = model.config.vision_config.image_size
    text = TextTower(model.text_model)
    (length, width), vocabulary = text.positions.shape, model.text_model.embeddings.token_embedding
    return Blueprint(
        parts={
            "picture": Part(
                PictureTower(model.vision_model),
                (_collage(4, side),),
                [(1, side, side, 3)],
                quantised=[model.vision_model.encoder],
            ),
            "text": Part(text, (vocabulary(_sentences(length, vocabulary)),), [(1, length, width)], [text.encoder]),
        },
        facts={"side": side, "length": length},
        arrays={"vocabulary": vocabulary.weight.half()},
        files=["spiece.model" if (weights / "spiece.model").exists() else "tokenizer.model"],
    )
