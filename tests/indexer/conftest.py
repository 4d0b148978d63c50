import pytest

import framegrep
from support.video import render


@pytest.fixture
def read(tmp_path):
    """Renders captions, and gives the lines that framegrep reads in them."""

    def lines(captions, duration, **picture):
        return framegrep.extract(
            render(tmp_path / "clip.mp4", captions, duration, **picture), threads=1
        ).lines

    return lines
