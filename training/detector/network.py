"""The detector's network: a light backbone whose features are merged from coarse to fine."""

import io
from itertools import pairwise

import onnx
import torch
from torch import Tensor, nn


def conv(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, size, stride, (size - stride + 1) // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def stage(*channels: int) -> nn.Sequential:
    """Halves the picture, then goes on at that size."""
    first, *rest = pairwise(channels)
    return nn.Sequential(conv(*first, stride=2), *(conv(*pair) for pair in rest))


def doubling(channels: int) -> nn.ConvTranspose2d:
    """A transposed convolution that starts as bilinear upsampling."""
    layer = nn.ConvTranspose2d(channels, channels, 4, 2, 1, bias=False)
    taps = torch.tensor([0.25, 0.75, 0.75, 0.25])
    layer.weight.data = torch.eye(channels)[:, :, None, None] * torch.outer(taps, taps)
    return layer


class Merge(nn.Module):
    """Adds coarse features to those of twice the size."""

    def __init__(self, coarse: int, fine: int, channels: int) -> None:
        super().__init__()
        self.up = nn.Sequential(conv(coarse, channels, 1), doubling(channels))
        self.across = nn.Identity() if fine == channels else conv(fine, channels, 1)
        self.mix = conv(channels, channels)

    def forward(self, coarse: Tensor, fine: Tensor) -> Tensor:
        return self.mix(self.up(coarse) + self.across(fine))


class Fcn(nn.Module):
    """Grey pictures in, sides a multiple of 32; `outputs` maps out, at a quarter of the size."""

    def __init__(self, outputs: int) -> None:
        super().__init__()
        stem = nn.Sequential(conv(1, 32, 8, 4), conv(32, 16))
        self.stages = nn.ModuleList(
            [stem, stage(16, 32, 32, 32), stage(32, 64, 64, 64), stage(64, 64, 64, 64)]
        )
        self.merges = nn.ModuleList([Merge(64, 64, 32), Merge(32, 32, 32), Merge(32, 16, 16)])
        self.head = nn.Conv2d(16, outputs, 1)
        self.head.bias.data = torch.tensor([-3.0, 2.3, 2.3, 2.3, 2.3][:outputs])  # little text; 10 px away

    def forward(self, grey: Tensor) -> Tensor:
        features = [grey.float() / 64 - 2]
        for layers in self.stages:
            features.append(layers(features[-1]))
        merged = features.pop()
        for merge in self.merges:
            merged = merge(merged, features.pop())
        return self.head(merged)


def export(network: Fcn) -> onnx.ModelProto:
    example, file = torch.zeros(1, 1, 64, 64, dtype=torch.uint8), io.BytesIO()
    sides = {2: "height", 3: "width"}
    names = {"input_names": ["grey"], "output_names": ["maps"], "dynamic_axes": {"grey": sides}}
    torch.onnx.export(network.eval(), (example,), file, dynamo=False, **names)
    return onnx.load_from_string(file.getvalue())
