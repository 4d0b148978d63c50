"""python -m training.scripts: renders lines, takes the recogniser's features, and writes the head."""

import argparse
from collections.abc import Iterable

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from framegrep_indexer import models
from framegrep_indexer.inference import Network
from framegrep_indexer.read import foreign
from framegrep_indexer.read.neural import fitted
from framegrep_indexer.read.spelling import Spelling
from training.chance import Chance
from training.scripts.emblems import emblem
from training.scripts.samples import sample

HIDDEN = 64
EPOCHS = 14
BATCH = 32
CAUTION = 2.0  # a known line taken for foreign is lost, which is worse than the reverse

Example = tuple[NDArray, NDArray]  # for each step, its features and whether it is foreign


def examples(crops: Iterable[tuple[NDArray, NDArray]]) -> list[Example]:
    network = Network(models.model_path("rec", None), 1, lambda m: models.for_pictures(m, *foreign.taps(m)))
    found = []
    for picture, labels in crops:
        rows = network(fitted(picture, 0.9), lambda taps: foreign.features(*taps).astype(np.float16))
        found.append((rows, labels[((np.arange(len(rows)) + 0.5) * len(labels) / len(rows)).astype(int)]))
    return found


def batches(lines: list[Example], chance: Chance) -> list[list[Example]]:
    """Lines of one length go together."""
    lines = chance.sample(lines, len(lines))
    groups = [[line for line in lines if len(line[0]) == n] for n in sorted({len(rows) for rows, _ in lines})]
    cut = [group[n : n + BATCH] for group in groups for n in range(0, len(group), BATCH)]
    return chance.sample(cut, len(cut))


def fit(lines: list[Example], seed: int) -> dict[str, NDArray]:
    """The head as `foreign.odds` takes it."""
    torch.manual_seed(seed)
    chance, some = Chance(seed), np.vstack([rows for rows, _ in lines[:1000]], dtype=np.float32)
    mean, spread = some.mean(axis=0), some.std(axis=0) + 1e-3
    hidden, out = torch.nn.Linear(len(mean), HIDDEN), torch.nn.Linear(HIDDEN, 2, bias=False)
    schedule = [batch for _ in range(EPOCHS) for batch in batches(lines, chance)]
    optimiser = torch.optim.AdamW([*hidden.parameters(), *out.parameters()], weight_decay=0.3)
    rate = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, len(schedule))
    for batch in schedule:
        rows, labels = (torch.from_numpy(np.stack(part)).float() for part in zip(*batch, strict=True))
        rows = (rows - torch.from_numpy(mean)) / torch.from_numpy(spread)
        near, whole = out(
            hidden(rows).relu() * functional.dropout(torch.ones(len(rows), 1, HIDDEN), 0.2)
        ).unbind(2)
        odds = functional.avg_pool1d(near, foreign.REACH, 1, foreign.REACH // 2) + whole.mean(1, keepdim=True)
        loss = functional.binary_cross_entropy_with_logits(odds, labels, CAUTION - (CAUTION - 1) * labels)
        optimiser.zero_grad()
        (loss * len(batch) / BATCH).backward()
        optimiser.step()
        rate.step()
    weights = hidden.weight.detach().numpy() / spread
    bias = hidden.bias.detach().numpy() - weights @ mean
    return {"hidden": weights.T.copy(), "bias": bias, "out": out.weight.detach().numpy().T.copy()}


def report(head: dict[str, NDArray], lines: list[Example]) -> None:
    blank = Spelling("", np.empty(0), np.empty(0))
    marked = np.array([foreign.marked(blank, foreign.odds(head, rows)).foreign > 0 for rows, _ in lines])
    truth = np.array([labels.any() for _, labels in lines])
    for name, chosen in (("foreign", truth), ("other", ~truth)):
        print(f"marked {marked[chosen].sum()} of {chosen.sum()} held-out {name} lines")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--lines", type=int, default=12000)
    parser.add_argument("--output", default=foreign.WEIGHTS)
    args = parser.parse_args()
    torch.set_num_threads(1)
    seeds = range(args.seed * args.lines, (args.seed + 1) * args.lines)
    lines = examples(map(sample, seeds)) + examples(map(emblem, seeds[: args.lines // 6]))
    head = fit(lines[args.lines // 12 :], args.seed)
    np.savez(args.output, **head)
    report(head, lines[: args.lines // 12])


if __name__ == "__main__":
    main()
