"""Photographs without text, from Debian's packages and scikit-image. docs/training.md credits them."""

from functools import cache
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from training.chance import Chance

LONGEST = 1400  # pixels kept of a photograph's longer side
STAMPS = Path("/usr/share/tuxpaint/stamps")
SUBJECTS = "animals clothes food hobbies household people plants sports town/houses town/monuments vehicles"
SOURCES = {
    "/usr/share/backgrounds/mate/nature/{}.jpg": "Blinds Dune Garden GreenMeadow LadyBird RainDrops TwoWings "
    "Wood YellowFlower",
    "/usr/share/backgrounds/{}_by_*.jpg": "Bridge Dragonfly Kleiber Picture_0B Picture_1A Wine aitzgorri "
    "free friends life picosdeeuropa seeding sunset",
    "/usr/share/wallpapers/{}/contents/images/2560x1600.jpg": "BytheWater ColdRipple ColorfulCups "
    "EveningGlow FallenLeaf Grey OneStandsOut Path summer_1am",
    "/usr/share/doc/opencv-doc/examples/data/{}.*": "Blender_Suzanne1 HappyFish aero1 aero3 aloeL baboon "
    "basketball1 basketball2 blox building butterfly chicky_512 fruits home leuvenA leuvenB rubberwhale1 "
    "squirrel_cls starry_night stuff",
    "/usr/share/doc/opencv-doc/opencv4/html/{}": "2.jpg 230501201_1.jpg Basic_*_gamma_correction.jpg "
    "ambush_5_left.jpg astra_color.jpg boat.jpg corridor_fld.jpg detect_test2.jpg example.jpg "
    "feature_building.jpg fusion.png fusion_mertens.jpg fuzzy_inp_input.jpg ldr_robertson.jpg "
    "retina_TreeHdr_retina.jpg studentsSample_input.jpg",
    f"{files('skimage')}/data/{{}}.*": "astronaut brick camera chelsea coffee grass gravel hubble_deep_field "
    "motorcycle_left rocket",
}


def paths() -> list[Path]:
    patterns = [form.format(name) for form, names in SOURCES.items() for name in names.split()]
    found = [next(Path(pattern).parent.glob(Path(pattern).name), None) for pattern in patterns]
    if None in found:
        missing = patterns[found.index(None)]
        raise SystemExit(f"{missing} is missing: install the packages that docs/training.md lists")
    return [path for path in found if path]


@cache
def photographs(colour: bool = False) -> list[NDArray]:
    """Grey, or in BGR order."""
    pictures = (cv2.imread(path, cv2.IMREAD_COLOR if colour else cv2.IMREAD_GRAYSCALE) for path in paths())
    return [reduced(picture) for picture in pictures]


@cache
def cutouts() -> list[NDArray]:
    """Photographs and drawings of single things, as grey and alpha."""
    found = sorted(path for subject in SUBJECTS.split() for path in (STAMPS / subject).rglob("*.png"))
    if not found:
        raise SystemExit(f"{STAMPS} is missing: install the packages that docs/training.md lists")
    return [reduced(np.asarray(Image.open(path).convert("RGBA").convert("LA")), 200) for path in found]


def reduced(picture: NDArray, longest: int = LONGEST) -> NDArray:
    zoom = min(1, longest / max(picture.shape))
    return cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)


def view(chance: Chance, size: tuple[int, int], colour: bool = False) -> NDArray:
    """Part of a random photograph, zoomed and perhaps turned or mirrored. `size` is width and height."""
    photo = chance.choice(photographs(colour))
    zoom = chance.scale(280, 1600) / max(photo.shape)
    while zoom < 0.6:
        photo, zoom = cv2.resize(photo, None, fx=0.5, fy=0.5), zoom * 2
    centre = np.array([chance.uniform(0.25, 0.75) * side for side in photo.shape[1::-1]])
    angle = chance.choice([0, 0, 0, 90, chance.gauss(0, 8), chance.uniform(0, 360)])
    matrix = cv2.getRotationMatrix2D(centre, angle, zoom)
    matrix[:, 2] += np.array(size) / 2 - centre
    picture = cv2.warpAffine(photo, matrix, size, borderMode=cv2.BORDER_REFLECT)
    return cv2.flip(picture, 1) if chance.maybe(0.5) else picture
