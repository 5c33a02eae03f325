"""8-bit matrix products that keep a transformer's accuracy.

One range for a whole tensor, as in default post-training quantisation, is ruined by the few huge
activations that these models have. Here each token is scaled by its own peak as the network runs,
and channels that are always large hand part of their size to the weights (Xiao et al. 2023).
"""

import torch
from torch import nn

from hybrid.models.networks.blueprint import Part


class Int8Linear(nn.Module):
    weight: torch.Tensor
    step: torch.Tensor
    damping: torch.Tensor
    unshift: torch.Tensor

    def __init__(self, linear: nn.Linear, channel_size: torch.Tensor, bits: int) -> None:
        super().__init__()
        excess = (channel_size / channel_size.median().clamp(min=1e-3)).clamp(min=1).sqrt()
        weight = linear.weight * excess
        step = weight.abs().amax(1, keepdim=True).clamp(min=1e-8) / (2 ** (bits - 1) - 1)
        self.register_buffer("weight", (weight / step).round().to(torch.int8))
        self.register_buffer("step", step)
        self.register_buffer("damping", 1 / excess)
        self.register_buffer("unshift", -(self.weight * step).sum(1))
        self.bias = linear.bias

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        tokens = tokens * self.damping
        peak = tokens.abs().amax(-1, keepdim=True) + 1e-6
        # OpenVINO turns a product of these two dequantised operands into an integer one.
        codes = torch.fake_quantize_per_tensor_affine(tokens / peak, 1 / 127, 0, -128, 127)
        product = nn.functional.linear(codes, self.weight.float() * self.step) * peak
        return product if self.bias is None else product + self.bias


class Int7Convolution(Int8Linear):
    """The same product for processors without VNNI, where OpenVINO's 1x1 convolution is nearly twice as fast."""

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        tokens = tokens * self.damping
        peak = tokens.abs().amax(-1, keepdim=True) + 1e-6
        # Signed inputs would cost the weights another bit, so they are shifted up and the shift is taken off after.
        image = (tokens / peak + 1).unsqueeze(1).permute(0, 3, 1, 2)
        codes, weight = torch.fake_quantize_per_tensor_affine(image, 1 / 127, 0, 0, 255), self.weight[..., None, None]
        product = nn.functional.conv2d(codes, weight.float() * self.step[..., None, None], self.unshift)
        product = product.permute(0, 2, 3, 1).squeeze(1) * peak
        return product if self.bias is None else product + self.bias


def quantise(part: Part, bits: int) -> None:
    """Replace the linear layers under `part.quantised`, measuring channels on the part's example."""
    sizes: dict[nn.Module, torch.Tensor] = {}

    def measure(layer: nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
        tokens = inputs[0].abs().flatten(0, -2)
        sizes[layer] = (tokens / (tokens.amax(1, keepdim=True) + 1e-6)).square().mean(0).sqrt()

    layers = [
        (root, name, layer)
        for root in part.quantised
        for name, layer in root.named_modules()
        if isinstance(layer, nn.Linear)
    ]
    for _, _, layer in layers:
        layer.register_forward_pre_hook(measure)
    part.module(*part.example)
    for root, name, layer in layers:
        if layer in sizes:
            root.set_submodule(name, (Int8Linear if bits == 8 else Int7Convolution)(layer, sizes[layer], bits))
