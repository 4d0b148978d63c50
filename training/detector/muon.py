"""The Muon optimiser. Torch's own takes no convolutions."""

import torch
from torch import Tensor, nn

MOMENTUM = 0.9
DECAY = 0.02


def orthogonalised(matrix: Tensor) -> Tensor:
    """The matrix with its singular values brought near 1, by Newton-Schulz steps."""
    x = (matrix / (matrix.norm() + 1e-9)).bfloat16()
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x


class Muon(torch.optim.AdamW):
    """Steps the inner convolutions along their orthogonalised momentum, and the rest as AdamW does."""

    def __init__(self, network: nn.Module) -> None:
        inner = {name: p for name, p in network.named_parameters() if p.ndim == 4 and "head" not in name}
        self.momenta = {weight: torch.zeros_like(weight) for weight in inner.values()}
        rest = [p for name, p in network.named_parameters() if name not in inner]
        super().__init__(rest, betas=(0.9, 0.99), weight_decay=0, fused=True)

    @torch.no_grad()
    def step(self) -> None:
        super().step()
        rate = self.param_groups[0]["lr"]
        for weight, momentum in self.momenta.items():
            ahead = weight.grad.lerp(momentum.lerp_(weight.grad, 1 - MOMENTUM), MOMENTUM)
            weight.mul_(1 - rate * DECAY).sub_(
                orthogonalised(ahead.flatten(1)).view(weight.shape), alpha=rate
            )
            weight.grad = None
