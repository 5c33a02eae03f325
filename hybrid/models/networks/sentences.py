"""A BERT-like sentence encoder, pooled and prompted as its own files say."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import nn
from transformers import AutoModel

from hybrid.models.defaults import E5_PREFIXES
from hybrid.models.networks.blueprint import WEIGHTS_ONLY, Blueprint, Part


def _weighted_mean(states: torch.Tensor) -> torch.Tensor:
    places = torch.ones_like(states[..., :1]).cumsum(1)
    return (states * places).sum(1) / places.sum(1)


# sentence-transformers' ways to pool, in the order that it joins them: each one's name, and its older switch.
_POOLINGS: dict[tuple[str, str], Callable[[torch.Tensor], torch.Tensor]] = {
    ("cls", "cls_token"): lambda states: states[:, 0],
    ("max", "max_tokens"): lambda states: states.amax(1),
    ("mean", "mean_tokens"): lambda states: states.mean(1),
    ("mean_sqrt_len_tokens", "mean_sqrt_len_tokens"): lambda s: s.sum(1) / torch.ones_like(s).sum(1).sqrt(),
    ("weightedmean", "weightedmean_tokens"): _weighted_mean,
    ("lasttoken", "lasttoken"): lambda states: states[:, -1],
}
_ACTIVATIONS = {"Identity": nn.Identity, "Tanh": nn.Tanh, "ReLU": nn.ReLU, "GELU": nn.GELU}
_E5_SMALL_V2_SHA256 = "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1"


class Pooling(nn.Module):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        if not config.get("include_prompt", True):
            raise ValueError("pooling that leaves out the prompt is not supported")
        switched = [name for name, switch in _POOLINGS if config.get(f"pooling_mode_{switch}")]
        named = config.get("pooling_mode") or switched or "mean"
        by_name = {name: pool for (name, _), pool in _POOLINGS.items()}
        self.pools = [by_name[name] for name in ([named] if isinstance(named, str) else named)]

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        return torch.cat([pool(states) for pool in self.pools], -1)


class Normalise(nn.Module):
    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        return nn.functional.normalize(vectors, dim=-1)


class Sentences(nn.Module):
    def __init__(self, encoder: Any, head: list[nn.Module]) -> None:
        super().__init__()
        self.encoder, self.head = encoder, nn.Sequential(*head)

    def forward(self, tokens: torch.Tensor) -> Any:
        return self.head(self.encoder(input_ids=tokens).last_hidden_state)


def _settings(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.exists() else {}


def _dense(folder: Path) -> nn.Module:
    config = _settings(folder / "config.json")
    linear = nn.Linear(config["in_features"], config["out_features"], config.get("bias", True))
    tensors = load_file(folder / "model.safetensors")
    linear.load_state_dict({name.removeprefix("linear."): tensor for name, tensor in tensors.items()})
    return nn.Sequential(linear, _ACTIVATIONS[config["activation_function"].rpartition(".")[2]]())


def _head(weights: Path) -> list[nn.Module]:
    """What `modules.json` puts after the transformer. A model without that file is pooled by its mean."""
    head: list[nn.Module] = []
    for module in _settings(weights / "modules.json"):
        match module["type"].rpartition(".")[2]:
            case "Transformer":
                pass
            case "Pooling":
                head.append(Pooling(json.loads((weights / module["path"] / "config.json").read_bytes())))
            case "Dense":
                head.append(_dense(weights / module["path"]))
            case "Normalize":
                head.append(Normalise())
            case other:
                raise ValueError(f"its {other} module is not supported")
    return head or [Pooling({})]


def _prefixes(weights: Path) -> dict[str, str]:
    """What the model was trained to see before a question and a passage. E5 says so only in its model card."""
    prompts = _settings(weights / "config_sentence_transformers.json").get("prompts") or {}
    if any(prompts.values()):
        return {"query": prompts.get("query", ""), "passage": prompts.get("document") or prompts.get("passage", "")}
    card = weights / "README.md"
    if card.exists() and all(f'"{prefix}"'.encode() in card.read_bytes() for prefix in E5_PREFIXES.values()):
        return E5_PREFIXES
    if (tensors := weights / "model.safetensors").exists():
        with tensors.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() == _E5_SMALL_V2_SHA256:
                return E5_PREFIXES
    return {}


def build(weights: Path) -> Blueprint:
    encoder = AutoModel.from_pretrained(weights, **WEIGHTS_ONLY)
    trained_length = _settings(weights / "sentence_bert_config.json").get("max_seq_length") or 510
    return Blueprint(
        parts={"encoder": Part(Sentences(encoder, _head(weights)), (torch.randint(1000, (1, 12)),), [(1, -1)])},
        facts={
            # RoBERTa's kind keeps its first two positions for padding.
            "length": min(encoder.config.max_position_embeddings - 2, trained_length, 510),
            "prefixes": _prefixes(weights),
        },
        files=["tokenizer.json"],
    )
