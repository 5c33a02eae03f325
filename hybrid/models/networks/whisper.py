"""Whisper, as an encoder and a decoder step that also tells where in the sound it listened."""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import nn
from whisper.audio import mel_filters
from whisper.model import Linear, ModelDimensions, Whisper
from whisper.tokenizer import get_tokenizer

from hybrid.models.networks.blueprint import Blueprint, Part

# From the hub's tensor names to openai-whisper's, applied in order.
_RENAMES = {
    "model.": "",
    "layers": "blocks",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
    "final_layer_norm": "mlp_ln",
    "self_attn": "attn",
    "encoder_attn": "cross_attn",
    "attn_layer_norm": "attn_ln",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "out_proj": "out",
    "encoder.layer_norm": "encoder.ln_post",
    "decoder.layer_norm": "decoder.ln",
    "embed_tokens": "token_embedding",
    "embed_positions.weight": "positional_embedding",
}


def load_whisper(weights: Path) -> Any:
    """An openai-whisper model holding the hub's tensors."""
    config = json.loads((weights / "config.json").read_text())
    model = Whisper(
        ModelDimensions(
            n_mels=config["num_mel_bins"],
            n_audio_ctx=config["max_source_positions"],
            n_audio_state=config["d_model"],
            n_audio_head=config["encoder_attention_heads"],
            n_audio_layer=config["encoder_layers"],
            n_vocab=config["vocab_size"],
            n_text_ctx=config["max_target_positions"],
            n_text_state=config["d_model"],
            n_text_head=config["decoder_attention_heads"],
            n_text_layer=config["decoder_layers"],
        )
    )
    tensors = {}
    for name, tensor in load_file(weights / "model.safetensors").items():
        for old, new in _RENAMES.items():
            name = name.replace(old, new)
        tensors[name] = tensor
    tensors.pop("proj_out.weight", None)
    model.load_state_dict(tensors)
    if heads := json.loads((weights / "generation_config.json").read_text()).get("alignment_heads"):
        mask = torch.zeros(config["decoder_layers"], config["decoder_attention_heads"], dtype=torch.bool)
        mask[tuple(zip(*heads, strict=True))] = True
        model.alignment_heads = mask.to_sparse()
    return model.eval()


def _by_head(states: torch.Tensor, heads: int) -> torch.Tensor:
    return states.reshape(-1, heads, states.shape[-1] // heads).transpose(0, 1)


class Encoder(nn.Module):
    """Gives each decoder layer its keys and values for the sound."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.encoder = model.encoder
        self.listeners: Any = nn.ModuleList(block.cross_attn for block in model.decoder.blocks)

    def forward(self, spectrogram: torch.Tensor) -> tuple[torch.Tensor, ...]:
        encoder, gelu = self.encoder, nn.functional.gelu
        sound = gelu(encoder.conv2(gelu(encoder.conv1(spectrogram)))).transpose(1, 2)
        sound = sound + encoder.positional_embedding[: sound.shape[1]].to(sound.dtype)
        for block in encoder.blocks:
            sound = block(sound)
        sound = encoder.ln_post(sound)
        return tuple(
            _by_head(project(sound), listener.n_head).contiguous()
            for listener in self.listeners
            for project in (listener.key, listener.value)
        )


class Step(nn.Module):
    """Decodes one token, given the keys and values of the tokens before it and of the sound."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.decoder = model.decoder
        self.aligned: list[list[int]] = model.alignment_heads.to_dense().nonzero().tolist()
        self.vocabulary = nn.Sequential(nn.Linear(model.dims.n_text_state, model.dims.n_vocab, bias=False))
        self.vocabulary[0].weight = model.decoder.token_embedding.weight

    def forward(self, token: torch.Tensor, position: torch.Tensor, past: torch.Tensor, *sound: torch.Tensor) -> Any:
        state = self.decoder.token_embedding(token) + self.decoder.positional_embedding[position]
        unwritten = (torch.arange(past.shape[0] + 1, device=past.device) > position) * -1e4
        written, listened = [], []
        for layer, block in enumerate(self.decoder.blocks):
            normed = block.attn_ln(state)
            new = [block.attn.key(normed), block.attn.value(normed)]
            key, value = (
                _by_head(torch.cat([new[side], past[:, 2 * layer + side]]), block.attn.n_head) for side in (0, 1)
            )
            state = state + self._attend(block.attn, normed, key, value, unwritten)[0]
            heard, weights = self._attend(
                block.cross_attn, block.cross_attn_ln(state), sound[2 * layer], sound[2 * layer + 1], 0.0
            )
            state = state + heard
            state = state + block.mlp(block.mlp_ln(state))
            written += new
            listened += [weights[head] for at, head in self.aligned if at == layer]
        return self.vocabulary(self.decoder.ln(state)), torch.cat(written), torch.cat(listened)

    @staticmethod
    def _attend(layer: Any, state: Any, key: Any, value: Any, mask: Any) -> tuple[Any, Any]:
        query = _by_head(layer.query(state), layer.n_head)
        weights = (query * query.shape[-1] ** -0.5 @ key.transpose(1, 2) + mask).softmax(-1)
        return layer.out((weights @ value).reshape(1, -1)), weights


class LanguageLogits(nn.Module):
    """The first token's logits, which name the language, from less sound than the encoder is made for."""

    def __init__(self, encoder: Encoder, step: Step, opening: tuple[torch.Tensor, ...]) -> None:
        super().__init__()
        self.encoder, self.step, self.opening = encoder, step, opening

    def forward(self, spectrogram: torch.Tensor) -> Any:
        return self.step(*(part.to(spectrogram.device) for part in self.opening), *self.encoder(spectrogram))[0]


def build(weights: Path) -> Blueprint:
    model = load_whisper(weights)
    if not model.is_multilingual:
        raise ValueError("an English-only Whisper cannot tell a file's language")
    for layer in model.modules():
        if isinstance(layer, Linear):
            layer.__class__ = nn.Linear  # Whisper's own would widen half-precision weights at every call
    dims = model.dims
    tokenizer = get_tokenizer(True, num_languages=model.num_languages)
    encoder, step = Encoder(model), Step(model)
    spectrogram = torch.randn(1, dims.n_mels, 2 * dims.n_audio_ctx) * 0.4
    past = torch.zeros(4, 2 * dims.n_text_layer, dims.n_text_state)
    opening = (torch.tensor([tokenizer.sot]), torch.tensor([0]), past)
    heard = (dims.n_text_head, dims.n_audio_ctx, dims.n_text_state // dims.n_text_head)
    sound = [torch.zeros(heard) for _ in range(2 * dims.n_text_layer)]
    return Blueprint(
        parts={
            "encoder": Part(encoder, (spectrogram,), [spectrogram.shape], resident=range(len(sound))),
            "language": Part(
                LanguageLogits(encoder, step, opening), (spectrogram[..., :1000],), [(1, dims.n_mels, 1000)]
            ),
            "step": Part(
                step,
                (*opening, *sound),
                [(1,), (1,), (-1, *past.shape[1:]), *(tensor.shape for tensor in sound)],
                float32=True,
                resident=[1],
            ),
        },
        facts={
            "past": list(past.shape[1:]),
            "languages": {code: tokenizer.to_language_token(code) for code in tokenizer.all_language_codes},
            "non_speech": list(tokenizer.non_speech_tokens),
            **{name: getattr(tokenizer, name) for name in ("sot", "eot", "transcribe", "no_speech", "no_timestamps")},
        },
        arrays={"mel": mel_filters("cpu", dims.n_mels)},
        files=["tokenizer.json"],
    )
