"""Graphics or scene, on footage made differently from the training clips, and with no pop to go by."""

import pickle

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from framegrep_indexer import geometry
from framegrep_indexer.classify.kind import Evidence, kind_of
from support.lines import cut, grey, texture, write

SIZE = (640, 360)
BLACK = (0, 0, 0)
CAMERAS = {
    "tripod": lambda t: (0, 0, 1),
    "pan": lambda t: (20 * t, 0, 1),
    "hand": lambda t: (5 * np.sin(4 * t), 4 * np.sin(3 * t), 1),
    "zoom": lambda t: (0, 0, 1 + 0.1 * t),
}


def street():
    picture = texture(*SIZE)
    picture[95:145, 130:310] = (50, 90, 40)
    picture, quad = write(picture, "Bakery 12", (220, 120), fill=(180, 195, 200))
    return cv2.GaussianBlur(picture, None, 0.7), quad


def film(camera, t):
    """The street as that camera sees it, and where its sign is."""
    x, y, zoom = CAMERAS[camera](t)
    matrix = cv2.getRotationMatrix2D((320, 180), 0, zoom) + np.array([[0, 0, x], [0, 0, y]])
    picture, quad = street()
    picture = cv2.warpAffine(picture, matrix, SIZE, borderMode=cv2.BORDER_REFLECT)
    noise = np.random.default_rng(round(5 * t)).normal(0, 1.5, (*SIZE[::-1], 1))
    return np.uint8((picture + noise).clip(0, 255)), cv2.transform(quad[None], matrix)[0]


def watch(scene, calls=9):
    evidence = Evidence()
    for t in np.arange(calls) / 5:
        picture, quad = scene(t)
        evidence.add(t, grey(picture), quad)
    return evidence, cut(picture, quad)


def kind(scene):
    evidence, crop = watch(scene)
    return kind_of(evidence.odds(crop, None, None))


@pytest.mark.parametrize("camera", CAMERAS)
def test_a_sign_is_scene(camera):
    assert kind(lambda t: film(camera, t)) == "scene"


@pytest.mark.parametrize("camera", ["tripod", "hand"])
@pytest.mark.parametrize(
    ("place", "outline"),
    [
        pytest.param(lambda t: (320, 320), BLACK, id="subtitle"),
        pytest.param(lambda t: (320, 320), None, id="plain subtitle"),
        pytest.param(lambda t: (150, 290), None, id="lower third"),
        pytest.param(lambda t: (round(620 - 150 * t), 340), None, id="ticker"),
        pytest.param(lambda t: (320, round(330 - 60 * t)), BLACK, id="credit"),
    ],
)
def test_an_overlay_is_graphics(camera, place, outline):
    assert (
        kind(lambda t: write(film(camera, t)[0], "Harbour Master", place(t), outline=outline)) == "graphics"
    )


def test_a_see_through_logo_is_graphics():
    def scene(t):
        picture = film("hand", t)[0]
        marked, quad = write(picture, "NORTH", (570, 30), size=24)
        return cv2.addWeighted(marked, 0.55, picture, 0.45, 0), quad

    assert kind(scene) == "graphics"


@pytest.mark.parametrize("scroll", [0, 60])
@pytest.mark.parametrize(("paper", "ink"), [(255, 90), (0, 200)])
def test_slides_cards_and_screens_are_graphics(scroll, paper, ink):
    page = np.full((*SIZE[::-1], 3), paper, np.uint8)
    assert (
        kind(lambda t: write(page, "Third quarter", (220, round(220 - scroll * t)), (ink,) * 3)) == "graphics"
    )


def test_a_box_drawn_anew_is_not_taken_for_motion():
    picture, quad = write(texture(*SIZE), "Harbour Master", (320, 320))
    evidence, crop = watch(lambda t: (picture, geometry.pad(quad, 5, 3) if t > 0.3 else quad))
    measures = evidence.measures(crop, None, None)
    assert measures["travel"] < 0.01 and measures["growth"] == 0


def test_motion_too_small_for_the_tracker_is_measured():
    picture, quad = street()
    evidence, crop = watch(
        lambda t: (cv2.warpAffine(picture, np.array([[1, 0, 2.5 * t], [0, 1, 0]]), SIZE), quad), 2
    )
    assert evidence.measures(crop, None, None)["travel"] == pytest.approx(0.5, abs=0.15)


def test_evidence_stops_growing():
    moment = street()
    short, long = (len(pickle.dumps(watch(lambda t: moment, calls)[0])) for calls in (100, 1000))
    assert long < short + 10 < 300_000


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(
        st.tuples(*[st.integers(-300, 300)] * 2, st.integers(2, 3000), st.integers(2, 200)),
        min_size=1,
        max_size=4,
    ),
    st.integers(2, 200),
    st.sampled_from([1, 255]),
)
def test_any_quad_in_any_frame_gives_finite_measures(boxes, side, levels):
    picture, evidence = texture(2 * side, side, low=0, high=levels), Evidence()
    for x, y, width, height in boxes:
        quad = geometry.box_quad(x, y, x + width, y + height)
        evidence.add(0, grey(picture)[:, ::2], quad)
    assert np.isfinite(list(evidence.measures(cut(picture, quad), None, None).values())).all()
