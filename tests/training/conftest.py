import pytest

from support.video import FONT, landscape, load_font
from training import fonts, photos, phrases


@pytest.fixture(autouse=True)
def _small_stock(monkeypatch):
    """One font, picture and word list stand in for the many Debian packages that training draws on."""
    picture = landscape(400, 600, 0)
    monkeypatch.setattr(fonts, "family", lambda pattern: [load_font(FONT, 10).path])
    monkeypatch.setattr(
        photos, "photographs", lambda colour=False: [picture if colour else picture[..., 0].copy()]
    )
    monkeypatch.setattr(phrases, "dictionary", lambda: ["ferry", "harbour", "morning", "timetable"])
