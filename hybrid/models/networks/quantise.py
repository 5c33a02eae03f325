"""8-bit matrix products that keep a transformer's accuracy.

One range for a whole tensor, as in default post-training quantisation, is ruined by the few huge
activations that these models have. Here each token is scaled by its own peak as the network runs,
and channels that are always large hand part of their size to the weights (Xiao et al. 2023).
"""

import ctypes
import mmap
import sys

import torch
from torch import nn

from hybrid.models.networks.blueprint import Part

_PAGE_OUT = 21  # Linux's MADV_PAGEOUT, which loses no data


@torch.library.register_fake("aten::fake_quantize_per_tensor_affine_cachemask")  # type: ignore[untyped-decorator]
def _rounded_shapes(values: torch.Tensor, *grid: float) -> tuple[torch.Tensor, torch.Tensor]:
    """torch has no shape rule for this operator, so it cannot export it with a free size."""
    return torch.empty_like(values), torch.empty_like(values, dtype=torch.bool)


class Int8Linear(nn.Module):
    weight: torch.Tensor
    step: torch.Tensor
    damping: torch.Tensor
    BITS = 8

    def __init__(self, linear: nn.Linear, channel_size: torch.Tensor) -> None:
        super().__init__()
        excess = (channel_size / channel_size.median().clamp(min=1e-3)).clamp(min=1).sqrt()
        weight = linear.weight * excess
        step = weight.abs().amax(1, keepdim=True).clamp(min=1e-8) / (2 ** (self.BITS - 1) - 1)
        self.register_buffer("weight", (weight / step).round().to(torch.int8))
        self.register_buffer("step", step)
        self.register_buffer("damping", 1 / excess)
        self.bias = linear.bias

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        scaled, peak = _by_peak(tokens * self.damping, -1)
        # OpenVINO turns a product of these two dequantised operands into an integer one.
        codes = torch.fake_quantize_per_tensor_affine(scaled, 1 / 127, 0, -128, 127)
        product = nn.functional.linear(codes, self.weight.float() * self.step) * peak
        return product if self.bias is None else product + self.bias


class Int7Convolution(Int8Linear):
    """The same product for processors without VNNI, where OpenVINO's 1x1 convolution is nearly twice as fast.

    It works on tokens as a picture one row high. Between two of them tokens can stay so, which spares copies.
    """

    unshift: torch.Tensor
    BITS = 7
    takes_picture = gives_picture = False

    def __init__(self, linear: nn.Linear, channel_size: torch.Tensor) -> None:
        super().__init__(linear, channel_size)
        self.register_buffer("unshift", -(self.weight * self.step).sum(1))

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        if self.takes_picture:
            scaled, peak = _by_peak(tokens * self.damping[:, None, None], 1)
            picture, peak = scaled + 1, peak.flatten(1)[..., None]
        else:
            scaled, peak = _by_peak(tokens * self.damping, -1)
            picture = (scaled + 1).unsqueeze(1).permute(0, 3, 1, 2)
        # Signed inputs would cost the weights another bit, so they were shifted up, and the shift is taken off after.
        codes = torch.fake_quantize_per_tensor_affine(picture, 1 / 127, 0, 0, 255)
        weight = self.weight[..., None, None].float() * self.step[..., None, None]
        product = nn.functional.conv2d(codes, weight, self.unshift)
        if self.gives_picture:
            product = product * peak.flatten(1)[:, None, None]
            return product if self.bias is None else product + self.bias[:, None, None]
        product = product.permute(0, 2, 3, 1).squeeze(1) * peak
        return product if self.bias is None else product + self.bias


def _by_peak(tokens: torch.Tensor, channels: int) -> tuple[torch.Tensor, torch.Tensor]:
    peak = tokens.abs().amax(channels, keepdim=True) + 1e-6
    return tokens / peak, peak


class FeedForward(nn.Sequential):
    """A linear layer, something done to each value alone, and another linear layer."""


def _release_memory(weight: torch.Tensor) -> None:
    """Weights are mapped from one large file. Those that have been read would stay in memory with all the rest."""
    if sys.platform == "linux":
        first = weight.data_ptr() // mmap.PAGESIZE * mmap.PAGESIZE
        ctypes.CDLL(None).madvise(ctypes.c_void_p(first), ctypes.c_size_t(weight.nbytes), _PAGE_OUT)


def quantise(part: Part, bits: int) -> None:
    """Replace the linear layers under `part.quantised`, measuring channels on the part's example."""
    small: dict[nn.Module, nn.Module] = {}

    def shrink(layer: nn.Linear, inputs: tuple[torch.Tensor, ...], _: torch.Tensor) -> None:
        tokens = inputs[0].abs().flatten(0, -2)
        sizes = (tokens / (tokens.amax(1, keepdim=True) + 1e-6)).square().mean(0).sqrt()
        small[layer] = (Int8Linear if bits == 8 else Int7Convolution)(layer, sizes)
        _release_memory(layer.weight)

    layers = [
        (root, name, layer)
        for root in part.quantised
        for name, layer in root.named_modules()
        if isinstance(layer, nn.Linear)
    ]
    for _, _, layer in layers:
        layer.register_forward_hook(shrink)
    part.module(*part.example)
    for root, name, layer in layers:
        if layer in small:
            root.set_submodule(name, small[layer])
    for pair in part.module.modules():
        if isinstance(pair, FeedForward):
            first, _, last = pair
            if isinstance(first, Int7Convolution) and isinstance(last, Int7Convolution):
                first.gives_picture = last.takes_picture = True
