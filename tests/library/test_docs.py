from dataclasses import fields
from pathlib import Path

from typer.main import get_command

from framegrep.cli import app
from framegrep.settings import Settings, variable

DOCS = Path(__file__).parents[2] / "docs"


def test_every_setting_is_described():
    page = (DOCS / "cluster.md").read_text()
    assert [field.name for field in fields(Settings)[1:] if f"`{variable(field.name)}`" not in page] == []


def test_every_command_is_described():
    page = (DOCS / "cli.md").read_text()
    assert [name for name in get_command(app).commands if f"`{name}" not in page] == []
