"""What a camera sees: a place with signs in it, under light, blur, noise and the camera's own motion."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from training import photos
from training.chance import Chance
from training.kind.layers import Layer, Style, block, colour, move, turn

Path = Callable[[float], NDArray]  # a homography for each moment


def wobble(chance: Chance, reach: float) -> Callable[[float], NDArray]:
    """Smooth random motion in x, y and a third measure, starting from rest."""
    rates, phases = chance.arrays().uniform(0.5, 7, (3, 3)), chance.arrays().uniform(0, 7, (3, 3))
    return lambda t: reach * ((np.sin(rates * t + phases) - np.sin(phases)) / rates).sum(axis=1)


def camera_path(chance: Chance, size: NDArray) -> Path:
    how = chance.choices(["locked", "creeping", "pan", "hand", "zoom", "drive"], [7, 2, 3, 4, 2, 2])[0]
    reach = {
        "locked": chance.choice([0, 0.02]),
        "creeping": chance.scale(0.1, 1),
        "hand": chance.scale(1, 14),
    }
    shake = wobble(chance, reach.get(how, chance.choice([0, 0.3, 1.5])))
    heading = chance.choice([0, 0, np.pi, np.pi, np.pi / 2, chance.uniform(0, 7), chance.uniform(0, 7)])
    heading += chance.gauss(0, 0.04)
    velocity = np.array([np.cos(heading), np.sin(heading)]) * (chance.scale(2, 70) if how == "pan" else 0)
    rate = {"zoom": chance.scale(0.01, 0.15) * chance.choice([-1, 1]), "drive": chance.scale(0.08, 0.35)}.get(
        how, 0
    )
    centre = size * chance.arrays().uniform(0.3, 0.7, 2)

    def path(t: float) -> NDArray:
        x, y, roll = shake(t)
        return move(*(velocity * t + (x, y))) @ turn(centre, roll * 0.05, np.exp(rate * t))

    return path


def sign(chance: Chance, size: NDArray, camera: Path, studio: bool) -> Layer:
    """Lettering on a board, a wall or a thing that is carried about."""
    light, dark = (
        colour(chance, 200, 255, chance.choice([0, 0.2, 1])),
        colour(chance, 5, 110, chance.choice([0.2, 1])),
    )
    ink, plate = (light, dark) if chance.maybe(0.6) else (dark, light)
    style = Style(
        ink, plate, chance.choice([1, 1, 1, 1, 0.85, 0.4]), dark if chance.maybe(0.04) else None, True
    )
    on_floor = chance.maybe(0.1)  # painted on a road or a pitch, and seen at a slant
    em = chance.scale(13, 34) if chance.maybe(0.85) and not on_floor else chance.scale(34, 80)
    count, widest = chance.choice([1, 1, 1, 2, 3]), round(em * chance.scale(2, 14))
    layer = block(chance, count, em, style, chance.maybe(0.6), widest, chance.scale(0.03, 1.5))
    _light(chance, layer.sprite, studio)
    tilt = chance.choice([0.03, 0.1, 0.3, 1] if studio else [0.1, 0.3, 1, 1])
    pose = np.diag([1, chance.uniform(0.35, 0.7) if on_floor else 1.0, 1])
    pose[:2, :2] += chance.arrays().normal(0, 0.1 * tilt, (2, 2))
    pose[2, :2] = chance.arrays().normal(0, 0.1 * tilt, 2).clip(-0.3, 0.3) / layer.size
    x = chance.gauss(0.5, 0.008) if chance.maybe(0.2) else chance.uniform(0.07, 0.93)  # cameras centre things
    y = chance.triangular(0, 0.9, 0.2) if chance.maybe(0.85) else chance.random()
    home = move(*size * (x, chance.uniform(0.4, 0.96) if on_floor else y))
    own = wobble(chance, chance.scale(1, 12) if chance.maybe(0.15) else 0)
    layer.place = lambda t: camera(t) @ home @ move(*own(t)[:2]) @ pose @ move(*-layer.size / 2)
    return layer


def _light(chance: Chance, sprite: NDArray, studio: bool) -> None:
    """Uneven, tinted light, haze that lifts the blacks, wear, and a lens that is not quite in focus."""
    shading = chance.arrays().normal(
        1, chance.scale(0.01, 0.06 if studio else 0.18), (2, 4, 1)
    ) * chance.arrays().normal(1, 0.04, 3)
    gain = cv2.resize(np.float32(shading), sprite.shape[1::-1]) * chance.triangular(
        0.55 if studio else 0.25, 1.25, 0.8
    )
    sprite[..., :3] = sprite[..., :3] * gain + sprite[..., 3:] * chance.scale(4, 40)
    if chance.maybe(0.3):  # cloth, netting or dirt
        grain = cv2.blur(chance.arrays().standard_normal(sprite.shape[:2], np.float32), (3, 3))
        sprite[..., :3] += (grain * sprite[..., 3] * chance.scale(8, 50))[..., None]
    sprite[:] = cv2.GaussianBlur(sprite, None, chance.scale(0.1, 0.4 if studio else 1.2))


def passer_by(chance: Chance, size: NDArray, camera: Path, largest: float) -> Layer:
    """Something without text that moves while the camera may not."""
    width, height = (size * chance.arrays().uniform(0.08, largest, 2) * (0.6, 1)).astype(int).tolist()
    cover = cv2.ellipse(np.zeros((height, width), "f"), ((width / 2, height / 2), (width, height), 0), 1, -1)
    sprite = np.dstack([photos.view(chance, (width, height), colour=True) * cover[..., None], cover])
    home, own = size * chance.arrays().uniform(0, 0.8, 2), wobble(chance, chance.scale(1, 25))
    return Layer(sprite, [], lambda t: camera(t) @ move(*home + own(t)[:2]))


class Shot:
    """A `drawn` one, such as animation, has no noise."""

    def __init__(self, chance: Chance, size: NDArray, signs: int, drawn: bool) -> None:
        self._size, self._chance = size, chance

        self._camera = camera_path(chance, size)
        photo = photos.view(chance, (size * 3 // 2).tolist(), colour=True)
        self._place = cv2.convertScaleAbs(photo, alpha=chance.choice([1, 1, 1, 0.25, 0.6, 1.5]))
        studio = chance.maybe(0.45)  # or a stadium: even light, and a good camera that sharpens edges
        self.signs = apart([sign(chance, size, self._camera, studio) for _ in range(signs)])
        others = [passer_by(chance, size, self._camera, 0.7) for _ in range(chance.choice([0, 1, 1, 2]))]
        self._layers = [*others, *self.signs, passer_by(chance, size, self._camera, 0.15)]
        self._softness = chance.scale(0.3, 0.5 if studio else 1)
        self._sharpening = chance.uniform(0.1, 1.3) * (studio or chance.maybe(0.3))
        self._halo, self._shimmer = chance.choice([(3, 3), (5, 5)]), chance.scale(0.01, 0.1)
        self._flicker = wobble(chance, chance.choice([0, 0.003, 0.02]))

        noise = chance.arrays().standard_normal((size[1] + 32, size[0] + 32), np.float32)
        noise = cv2.GaussianBlur(noise, None, 0.6) * 2 * chance.scale(1, 6) * (not drawn)
        self._noise = cv2.cvtColor(noise, cv2.COLOR_GRAY2BGR).round().astype(np.int8)

    def frame(self, t: float) -> NDArray:
        matrix = self._camera(t) @ move(*-self._size / 4)
        frame = cv2.warpAffine(self._place, matrix[:2], self._size.tolist(), borderMode=cv2.BORDER_REFLECT)
        for layer in self._layers:
            layer.draw(frame, t)
        frame = cv2.GaussianBlur(frame, (3, 3), self._softness)
        gain = 1 + self._flicker(t)[0]
        soft = cv2.blur(frame, self._halo)
        x, y = self._chance.randrange(32), self._chance.randrange(32)
        # Air, vibration and earlier encodings all make edges noisier than flat parts.
        strength = cv2.convertScaleAbs(cv2.absdiff(frame, soft), alpha=8 * self._shimmer, beta=8)
        noise = self._noise[y : y + self._size[1], x : x + self._size[0]]
        noise = cv2.multiply(noise, strength, scale=1 / 8, dtype=cv2.CV_8S)
        frame = cv2.addWeighted(frame, gain + self._sharpening, soft, -self._sharpening, 0)
        return cv2.add(frame, noise, dtype=cv2.CV_8U)


def apart(layers: list[Layer]) -> list[Layer]:
    """Those that do not start on top of an earlier one."""
    kept: list[Layer] = []
    for layer in layers:
        if not any(overlap(layer.bounds(0), other.bounds(0)) for other in kept):
            kept.append(layer)
    return kept


def overlap(a: NDArray, b: NDArray) -> bool:
    """Each is a pair of corners."""
    return bool((a[0] < b[1]).all() and (b[0] < a[1]).all())
