"""python -m training.letters: renders pairs of looks at a line, and trains the network that compares them."""

import argparse

import cv2
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from framegrep_indexer.track.letters import WEIGHTS
from training.detector.network import conv
from training.detector.recipes import muon
from training.letters.pairs import pairs

BATCH = 64


class Comparer(nn.Module):
    """Two looks in, as two channels; out, the log odds that their letters differ somewhere."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            conv(2, 16, 4, 2), conv(16, 16), conv(16, 32, 3, 2), conv(32, 32), conv(32, 32)
        )
        self.head = nn.Conv2d(32, 1, 1)

    def forward(self, looks: Tensor) -> Tensor:
        return self.head(self.body(looks.float() / 64 - 2)).amax((1, 2, 3))


def varied(looks: Tensor) -> Tensor:
    """In either order, mirrored or not, and with less contrast."""
    for axis in (1, 3):
        looks = looks.flip(axis) if torch.rand(1) < 0.5 else looks
    gain = 1 - 0.6 * torch.rand(len(looks), 1, 1, 1) ** 2
    return looks * gain + 255 * (1 - gain) * torch.rand_like(gain)


def train(looks: Tensor, labels: Tensor, steps: int) -> Comparer:
    network = Comparer().to(memory_format=torch.channels_last)
    schedule = muon(network, steps)
    for chosen in torch.randint(len(looks), (steps, BATCH)):
        with torch.autocast("cpu", torch.bfloat16):
            answer = network(varied(looks[chosen]))
        cross_entropy(answer.float(), labels[chosen]).backward()
        schedule.optimizer.step()
        schedule.optimizer.zero_grad()
        schedule.step()
    return network.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--pairs", type=int, default=160_000)
    parser.add_argument("--steps", type=int, default=14_000)
    parser.add_argument("--output", default=WEIGHTS)
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    torch.manual_seed(args.seed)
    network = train(*map(torch.from_numpy, pairs(args.seed, args.pairs)), args.steps)
    looks, labels = map(torch.from_numpy, pairs(args.seed + 1, 2000))
    print(f"right on {((network(looks) > 0) == labels).float().mean():.1%} of held-out pairs")
    names = {"input_names": ["looks"], "output_names": ["odds"], "dynamic_axes": {"looks": {3: "width"}}}
    torch.onnx.export(network, (looks[:1],), args.output, dynamo=False, **names)


if __name__ == "__main__":
    main()
