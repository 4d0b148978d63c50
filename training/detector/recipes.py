"""Ways to train the network: the paper's, ours, and the steps between. docs/training.md compares them."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.optim.lr_scheduler import LRScheduler, OneCycleLR, StepLR

from training.detector.labels import EDGES, SIDE, TEXT, WEIGHT
from training.detector.muon import Muon


def balanced(answer: Tensor, target: Tensor) -> Tensor:
    """Cross-entropy with positives weighted by the share of negatives, and negatives by the rest."""
    text = target[:, TEXT]
    beta = 1 - text.mean()
    weight = torch.where(text > 0, beta, 1 - beta)
    return cross_entropy(answer[:, 0], text, weight, reduction="sum") / weight.sum().clamp(min=1)


def dice(answer: Tensor, target: Tensor) -> Tensor:
    """Dice's overlap, with plain cross-entropy to keep the scores meaningful."""
    logits, text, weight = answer[:, 0], target[:, TEXT], target[:, WEIGHT]
    score = logits.sigmoid()
    overlap = 2 * (score * text * weight).sum() / ((score + text) * weight).sum().clamp(min=1)
    return 1 - overlap + 6 * cross_entropy(logits, text, weight * (1 + 0.5 * text))


def dice_and_edges(answer: Tensor, target: Tensor) -> Tensor:
    """Adds the error of the logarithms of the distances, for the edges that are near enough to see."""
    core = target[:, TEXT] > 0
    guess, truth = answer.permute(0, 2, 3, 1)[core][:, 1:], target.permute(0, 2, 3, 1)[core]
    weight = truth[:, WEIGHT, None] * (truth[:, EDGES] < 1.3 * truth[:, SIDE, None])
    weight = weight * torch.tensor([1, 1, 3, 3])  # few cells are near a line's ends
    error = ((guess - truth[:, EDGES].log()).abs() * weight).sum() / weight.sum().clamp(min=1)
    return dice(answer, target) + 1.5 * error


def sgd(network: nn.Module, steps: int) -> LRScheduler:
    optimiser = torch.optim.SGD(network.parameters(), 0.05, momentum=0.9, weight_decay=5e-4)
    return StepLR(optimiser, max(1, steps * 4 // 5))


def adamw(network: nn.Module, steps: int) -> LRScheduler:
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.04, betas=(0.9, 0.99), fused=True)
    return one_cycle(optimiser, 4e-3, steps)


def muon(network: nn.Module, steps: int) -> LRScheduler:
    return one_cycle(Muon(network), 0.011, steps)


def one_cycle(optimiser: torch.optim.Optimizer, peak: float, steps: int) -> LRScheduler:
    return OneCycleLR(optimiser, peak, steps, pct_start=0.06, anneal_strategy="linear", cycle_momentum=False)


@dataclass(frozen=True)
class Recipe:
    words: bool  # label each word or Chinese character, not each line
    loss: Callable[[Tensor, Tensor], Tensor]
    schedule: Callable[[nn.Module, int], LRScheduler]
    outputs: int = 1


RECIPES = {
    "paper": Recipe(True, balanced, sgd),
    "lines": Recipe(False, balanced, sgd),
    "dice": Recipe(False, dice, adamw),
    "edges": Recipe(False, dice_and_edges, adamw, outputs=5),
    "muon": Recipe(False, dice_and_edges, muon, outputs=5),
}
