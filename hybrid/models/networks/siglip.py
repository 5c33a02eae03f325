"""SigLIP's two towers."""

from pathlib import Path
from typing import Any

import torch
from torch import nn
from transformers import AutoModel

from hybrid.models.networks.blueprint import WEIGHTS_ONLY, Blueprint, Part


class PictureTower(nn.Module):
    def __init__(self, tower: Any) -> None:
        super().__init__()
        self.tower = tower

    def forward(self, pictures: torch.Tensor) -> Any:
        pixels = pictures.permute(0, 3, 1, 2).float() / 127.5 - 1
        return self.tower(pixel_values=pixels).pooler_output


class TextTower(nn.Module):
    """Takes token vectors, so that the huge vocabulary stays on disk and a search reads a few rows."""

    def __init__(self, tower: Any) -> None:
        super().__init__()
        self.positions = tower.embeddings.position_embedding.weight
        self.encoder, self.norm, self.head = tower.encoder, tower.final_layer_norm, tower.head

    def forward(self, tokens: torch.Tensor) -> Any:
        states = self.encoder(inputs_embeds=tokens + self.positions).last_hidden_state
        return self.head(self.norm(states[:, -1]))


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
        files=["tokenizer.model"],
    )
