"""A BERT-like sentence encoder with mean pooling."""

from pathlib import Path
from typing import Any

import torch
from torch import nn
from transformers import AutoModel

from hybrid.models.networks.blueprint import WEIGHTS_ONLY, Blueprint, Part


class MeanPooled(nn.Module):
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, tokens: torch.Tensor) -> Any:
        return self.encoder(input_ids=tokens).last_hidden_state.mean(1)


def build(weights: Path) -> Blueprint:
    encoder = AutoModel.from_pretrained(weights, **WEIGHTS_ONLY)
    return Blueprint(
        parts={"encoder": Part(MeanPooled(encoder), (torch.randint(1000, (1, 12)),), [(1, -1)])},
        facts={"length": min(encoder.config.max_position_embeddings - 2, 510)},
        files=["tokenizer.json"],
    )
