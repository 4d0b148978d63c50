"""Renders a short clip, really encodes it, and follows its lines as the tracker would."""

import io
from collections.abc import Iterator
from typing import NamedTuple

import av
import cv2
import numpy as np
from numpy.typing import NDArray

from framegrep_indexer import geometry
from framegrep_indexer.classify.kind import Evidence, Measures
from framegrep_indexer.video import Decoder, Frame, open_container
from training.chance import Chance
from training.kind import footage, graphics
from training.kind.layers import Layer

RATE = 5  # only the frames that the tracker would look at are made
SIZES = ((640, 360), (640, 360), (480, 272), (360, 640))


class Track(NamedTuple):
    name: str  # "sign", or a sort of graphics
    quads: dict[int, NDArray]  # by the number of the frame
    cut: int | None  # the frame at which the tracker saw a new shot
    pops: tuple[bool | None, ...]


def render(seed: int) -> tuple[bytes, list[Track]]:
    chance = Chance(seed)
    size, count = np.array(chance.choice(SIZES)), chance.choice([4, 8, 8, 15, 15])
    cut, signs = None, []
    if chance.maybe(0.16):
        picture, layer = graphics.card(chance, size)
        frames, overlays = [picture.copy() for _ in range(count)], [layer]
    else:
        drawn = chance.maybe(0.15)
        shot = footage.Shot(chance, size, chance.randint(0, 2) if drawn else chance.randint(3, 10), drawn)
        cut = chance.randrange(1, count) if chance.maybe(0.12) else None
        after = footage.Shot(chance, size, 0, drawn) if cut else shot
        frames = [(shot if n < (cut or count) else after).frame(n / RATE) for n in range(count)]
        overlays = footage.apart([graphics.overlay(chance, size) for _ in range(chance.randint(1, 3))])
        signs = shot.signs
        if chance.maybe(0.15):
            _letterbox(frames, bar := round(size[1] * chance.uniform(0.05, 0.16)))
            signs = [
                sign for sign in signs if bar < sign.bounds(0)[0, 1] and sign.bounds(0)[1, 1] < size[1] - bar
            ]
    for number, frame in enumerate(frames):
        for layer in overlays:
            layer.draw(frame, number / RATE)
    tracks = [track for layer in overlays for track in _follow(chance, layer, size, count, cut, [])]
    tracks += [
        track for layer in signs for track in _follow(chance, layer, size, cut or count, None, overlays)
    ]
    return _encode(chance, frames), tracks


def _letterbox(frames: list[NDArray], bar: int) -> None:
    for frame in frames:
        frame[:bar] = frame[-bar:] = 0


def _encode(chance: Chance, frames: list[NDArray]) -> bytes:
    softness = chance.choice([0, 0, 0, chance.scale(0.4, 1.3)])  # as when the video has been scaled up
    settings = {
        "preset": "veryfast",
        "crf": str(chance.randint(15, 34)),
        "g": chance.choice(["10", "25", "50"]),
    }
    file = io.BytesIO()
    with av.open(file, "w", "mp4") as container:
        stream = container.add_stream("libx264", 25, settings | {"threads": "1"})
        stream.cctx.height, stream.cctx.width = frames[0].shape[:2]
        for frame in frames:
            planes = cv2.cvtColor(
                cv2.GaussianBlur(frame, None, softness) if softness else frame, cv2.COLOR_BGR2YUV_I420
            )
            container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")))
        container.mux(stream.encode())
    return file.getvalue()


def _follow(
    chance: Chance, layer: Layer, size: NDArray, count: int, cut: int | None, covers: list[Layer]
) -> Iterator[Track]:
    """A track for each line while it is in view. The tracker errs now and then about cuts."""
    frame = geometry.box_quad(0, 0, *size)
    for true in zip(*(layer.quads(number / RATE) for number in range(count)), strict=True):
        first = chance.randrange(count) if chance.maybe(0.2) else 0
        last = first + chance.choice([1, 1, 2, 3]) if chance.maybe(0.1) else count
        quads = {}
        for number, quad in enumerate(_tracked(chance, true[first:last]), first):
            extent = np.reshape(geometry.bounds(quad), (2, 2))
            hidden = any(footage.overlap(extent, cover.bounds(number / RATE)) for cover in covers)
            if hidden or geometry.covered(quad, frame) < (0.3 if layer.name == "ticker" else 0.9):
                break
            quads[number] = quad
        if quads:
            seen_cut = chance.randrange(count) if chance.maybe(0.02) else cut
            yield Track(layer.name, quads, seen_cut, _pops(chance, layer, list(quads.values())))


def _pops(chance: Chance, layer: Layer, quads: list[NDArray]) -> tuple[bool | None, ...]:
    """A line that the tracker loses at once seems to pop, and one that moves seems not to."""
    odds = [25, 15, 60] if len(quads) == 1 else [82, 13, 5] if (quads[0] == quads[-1]).all() else [45, 48, 7]
    return tuple(chance.choices([None, False, True], odds)[0] if pop is None else pop for pop in layer.pops)


def _tracked(chance: Chance, true: tuple[NDArray, ...]) -> Iterator[NDArray]:
    """A detector's loose rectangle, which then follows shift and scale, and ignores the smallest motion."""
    middle, height, length = true[0].mean(axis=0), geometry.height(true[0]), geometry.length(true[0])
    dx, dy = true[0][1] - true[0][0]
    angle = np.degrees(np.arctan2(dy, dx)) + chance.gauss(0, 1) * chance.maybe(0.2)
    is_level = abs(np.radians(angle)) * length < chance.uniform(0.1, 0.5) * height
    sides = np.array([length, height]) + height * chance.arrays().uniform(0.1, 0.5, 2)
    matrix = cv2.getRotationMatrix2D((0, 0), 0 if is_level else -angle, 1)[:, :2]
    shape = geometry.box_quad(*-sides / 2, *sides / 2) @ matrix.T + chance.arrays().normal(
        0, 0.04 * height, 2
    )
    quad, slack, error = shape + middle, chance.scale(0.3, 1.5), chance.scale(0.05, 0.5)
    for now in true:
        moved = shape * geometry.length(now) / length + now.mean(axis=0)
        if abs(moved - quad).max() > slack:
            quad = moved + chance.arrays().normal(0, error, 2)
        if chance.maybe(0.015):  # the detector has drawn the box anew
            shape = shape * chance.gauss(1, 0.05) + chance.arrays().normal(0, 0.06 * height, 2)
        yield np.float32(quad)


def measure(video: bytes, tracks: list[Track]) -> list[Measures]:
    with open_container(io.BytesIO(video)) as container:
        frames = list(Decoder(container, "clip").frames())
    return [_measure(frames, track) for track in tracks]


def _measure(frames: list[Frame], track: Track) -> Measures:
    evidence = Evidence()
    for number, quad in track.quads.items():
        evidence.add(number / RATE, frames[number].grey, quad, number == track.cut)
    best = list(track.quads)[len(track.quads) // 2]
    return evidence.measures(frames[best].crop(track.quads[best]), *track.pops)
