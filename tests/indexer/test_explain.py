import numpy as np
import pytest
from PIL import Image, ImageColor

from framegrep_indexer import explain
from framegrep_search.records import Line, Waypoint
from support.video import Caption, render


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    captions = [Caption("Earlier words", 0.2, 1), Caption("渡轮五点开", 1.2, 2.6, at=(0.5, 0.75))]
    captions.append(Caption("The ferry leaves", 1.2, 2.6))
    return render(tmp_path_factory.mktemp("explain") / "film.mp4", captions, 3, fps=10)


def painted(image, kind):
    """Which pixels of the frame, drawn at twice its size, have a kind's colour."""
    return (np.asarray(image)[:720] == ImageColor.getrgb(explain.COLOURS[kind])).all(axis=2)


def test_it_prints_and_draws_the_lines_of_that_moment_and_replaces_its_own_picture(cli, video, tmp_path):
    done = cli("explain", video, "--at", "0:02", cwd=tmp_path)
    assert [row.split("\t") for row in done.stdout.splitlines()] == [
        ["1", "0:01.2-0:02.6", "graphics, subtitle", "渡轮五点开"],
        ["2", "0:01.2-0:02.6", "graphics, subtitle", "The ferry leaves"],
    ]
    picture = tmp_path / "film-2s.png"
    with Image.open(picture) as image:
        assert image.height > 720 + 4 * explain.CROP_HEIGHT
        assert painted(image, "graphics")[480:].any() and not painted(image, "graphics")[:480].any()

    done = cli("explain", video, "--at", "2", "--region", "0,0,1,0.5", "-o", picture)
    assert not done.stdout and "no text found" in done.stderr
    with Image.open(picture) as image:
        assert image.size == (1280, 720)


def test_it_leaves_other_files_alone(cli, video, tmp_path):
    theirs = tmp_path / "holiday.png"
    theirs.write_bytes(b"mine")
    assert "left alone" in cli("explain", video, "--at", "2", "-o", theirs, status=2).stderr
    assert "must end in .png" in cli("explain", video, "--at", "2", "-o", video, status=2).stderr
    assert theirs.read_bytes() == b"mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--at", "1:00"], "ends at 0:03.0"), (["--at", "2", "--to", "1"], "between --from and --to")],
)
def test_a_moment_that_is_not_there_is_refused(cli, video, tmp_path, arguments, message):
    assert message in cli("explain", video, *arguments, cwd=tmp_path, status=2).stderr
    assert not list(tmp_path.iterdir())


def test_a_slanted_line_is_drawn_as_its_quad_where_it_is_at_that_moment(video):
    box, later = (100, 100, 200, 160), (300, 100, 400, 160)
    quad = ((100, 140), (192, 100), (200, 120), (108, 160))
    line = Line("SIGN", 0, 2, "scene", box=box, quad=quad, path=(Waypoint(0, box), Waypoint(2, later)))
    marks = painted(explain.draw(video, 1, [line]), "scene")
    assert marks[236:245, 488:497].any()  # the middle of its top side
    assert not marks[300:325, 560:605].any()  # the corner of its box


def test_lines_at_the_edge_of_the_picture_and_columns_can_be_drawn(video):
    boxes = [(640, 300, 2000, 330), (-900, 300, 1, 330), (10, 10, 40, 300), (0, 100, 640, 106)]
    image = explain.draw(video, 1, [Line("渡轮", 0, 2, box=box) for box in boxes])
    assert image.height > 720 + 4 * explain.CROP_HEIGHT
