"""Renders scenes, trains the caption detector on them, and writes it as ONNX."""

import argparse
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from numpy.typing import NDArray

from framegrep_indexer.detect.fcn import STRIDE, WEIGHTS
from training.chance import Chance
from training.detector import labels, scenes
from training.detector.blocks import Compositor
from training.detector.network import Fcn, export
from training.detector.quantise import quantise
from training.detector.recipes import RECIPES, Recipe

BATCH = 6
CROP = (256, 320)


def examples(chance: Chance, words: bool) -> Iterator[tuple[NDArray, NDArray]]:
    compositor = Compositor(chance)
    while True:
        scene = scenes.render(chance, compositor)
        yield scene.picture, labels.maps(scene.words if words else scene.lines, scene.picture.shape)


def crop(chance: Chance, picture: NDArray, target: NDArray) -> tuple[NDArray, NDArray]:
    """A random part, in other light."""
    height, width = (side // STRIDE for side in CROP)
    y, x = chance.randint(0, target.shape[1] - height), chance.randint(0, target.shape[2] - width)
    tones = np.linspace(0, 1, 256) ** chance.scale(0.7, 1.45)
    reach = chance.choice([255, 219, chance.uniform(90, 255)])
    tones = (tones[::-1] if chance.maybe(0.15) else tones) * reach + chance.uniform(0, 255 - reach)
    part = picture[y * STRIDE :, x * STRIDE :][: CROP[0], : CROP[1]]
    return cv2.LUT(part, tones.astype(np.uint8))[None], target[:, y : y + height, x : x + width]


def batches(chance: Chance, words: bool) -> Iterator[list[torch.Tensor]]:
    """One new scene for each batch, which is cut from the last few hundred."""
    fresh = examples(chance, words)
    recent = deque((next(fresh) for _ in range(100)), 600)
    for example in fresh:
        recent.append(example)
        crops = [crop(chance, *chosen) for chosen in chance.choices(recent, k=BATCH)]
        yield [torch.from_numpy(np.stack(arrays)) for arrays in zip(*crops, strict=True)]


def train(recipe: Recipe, steps: int, seed: int) -> Fcn:
    torch.manual_seed(seed)
    network = Fcn(recipe.outputs).to(memory_format=torch.channels_last)
    schedule, losses = recipe.schedule(network, steps), deque(maxlen=500)
    for step, (pictures, target) in zip(
        range(1, steps + 1), batches(Chance(seed), recipe.words), strict=False
    ):
        with torch.autocast("cpu", torch.bfloat16):
            answer = network(pictures)
        loss = recipe.loss(answer.float(), target)
        loss.backward()
        schedule.optimizer.step()
        schedule.optimizer.zero_grad()
        schedule.step()
        losses.append(loss.item())
        if step % 500 == 0:
            print(f"step {step} of {steps}: loss {np.mean(losses):.3f}", flush=True)
    return network


def save(model: onnx.ModelProto, seed: int, path: Path) -> None:
    pictures = (picture for picture, _ in islice(examples(Chance(seed), words=False), 64))
    onnx.save(quantise(model, pictures), path)


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.detector", description=__doc__)
    parser.add_argument("--recipe", choices=RECIPES, default="muon")
    parser.add_argument("--steps", type=int, default=45_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    torch.set_num_threads(1)  # the same sums in the same order, so the same weights
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    save(export(train(RECIPES[args.recipe], args.steps, args.seed)), args.seed, args.output)


if __name__ == "__main__":
    main()
