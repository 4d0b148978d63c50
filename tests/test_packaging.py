"""framegrep works when installed away from the checkout, with no more than the dependencies it declares."""

import json
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from http.server import BaseHTTPRequestHandler
from importlib.metadata import distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from support.library import Cli, until
from support.services import free_port, web_server
from support.web import client

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PIP = [sys.executable, "-m", "pip", "--isolated", "--disable-pip-version-check", "--no-cache-dir"]


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build_through_sdist(folder):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)


def build_from_git(folder):
    """From a scratch repository that holds what git would take from the working tree."""
    repository = folder / "repository"
    run("git", "init", repository)
    git = ["git", "--git-dir", repository / ".git", "--work-tree", ROOT]
    run(*git, "add", "--all")
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run(*git, *author, "commit", "--no-gpg-sign", "--no-verify", "--message", "Everything")
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    run(*PIP, "wheel", *offline, "--wheel-dir", folder, f"git+{repository.as_uri()}")


def closure(requirements, extras=()):
    """The installed distributions that pip would bring for these requirements."""
    for wanted in map(Requirement, requirements or ()):
        if not wanted.marker or any(wanted.marker.evaluate({"extra": extra}) for extra in ("", *extras)):
            yield (found := distribution(wanted.name))
            yield from closure(found.requires, wanted.extras)


def link_dependencies(site):
    """Far quicker than installing them, and whatever is not declared stays out of reach."""
    needed = {found.name: found for found in closure(PROJECT["dependencies"])}
    tops = {file.parts[0]: found for found in needed.values() for file in found.files}
    for top in tops.keys() - {"..", "__pycache__"}:
        (site / top).symlink_to(tops[top].locate_file(top))


class Installed(Cli):
    """The `framegrep` command of a new virtual environment."""

    def __init__(self, folder, wheel):
        super().__init__(folder)
        venv.create(folder, symlinks=True)
        self.python = folder / "bin/python"
        link_dependencies(Path(sysconfig.get_path("purelib", "venv", {"base": folder})))
        run(*PIP, "--python", self.python, "install", "--no-index", "--no-deps", wheel)

    def command(self, arguments, module="framegrep"):
        return [self.folder / "bin" / module, *map(str, arguments)]


@pytest.fixture(autouse=True)
def _away_from_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)


@pytest.fixture(scope="module", params=[build_through_sdist, build_from_git])
def wheel(request, tmp_path_factory):
    request.param(folder := tmp_path_factory.mktemp("dist"))
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    return Installed(tmp_path_factory.mktemp("venv"), wheel)


def test_the_wheel_holds_every_file_of_the_packages_and_no_other(wheel):
    sources = {
        path.relative_to(ROOT / root).as_posix()
        for root in ("app", "indexer", "search")
        for path in (ROOT / root).glob("framegrep*/**/*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == sources
    assert {".onnx", ".npz", ".html", ".css", ".js", ".svg"} <= {Path(name).suffix for name in sources}


def test_every_entry_point_loads_without_the_extras(installed):
    script = """
import importlib.metadata, importlib.util, sys, framegrep
assert framegrep.__file__.startswith(sys.prefix)
assert not any(map(importlib.util.find_spec, ["celery", "elasticsearch", "psycopg", "s3fs", "sklearn"]))
print(*(entry.value for entry in importlib.metadata.distribution("framegrep").entry_points if entry.load()))
"""
    declared = [
        target
        for group in (PROJECT["scripts"], *PROJECT["entry-points"].values())
        for target in group.values()
    ]
    assert sorted(run(installed.python, "-c", script).split()) == sorted(declared)


def test_it_extracts_indexes_searches_and_serves(installed, film):
    video = film("harbour.mp4", "The last ferry")
    assert [line["text"] for line in json.loads(installed("extract", video).stdout)["lines"]] == [
        "The last ferry"
    ]
    installed("index", video)
    assert [hit["video"] for hit in installed.json("search", "ferry")] == [str(video)]
    server = installed.start("serve", "--port", port := free_port())
    try:
        until(lambda: f":{port}" in server.log.read_text() or server.poll() is not None)
        assert server.poll() is None, server.log.read_text()
        with client(f"http://127.0.0.1:{port}") as http:
            assert "harbour" in http.get("/?q=ferry").raise_for_status().text
            assert http.get("/static/base.css").status_code == 200
    finally:
        installed.kill(server)


@pytest.mark.parametrize(
    ("arguments", "variables"),
    [
        (["worker"], {"FRAMEGREP_BROKER": "redis://127.0.0.1:{port}"}),
        (["videos"], {"FRAMEGREP_DATABASE": "postgresql://127.0.0.1:{port}/films"}),
        (["index", "s3://films/a.mp4"], {"AWS_ENDPOINT_URL": "http://127.0.0.1:{port}"}),
        (["index", "http://127.0.0.1:{port}/a.mp4"], {}),
    ],
    ids=["worker", "postgresql", "s3", "http"],
)
def test_what_needs_the_extra_says_so(installed, arguments, variables, monkeypatch):
    with web_server(BaseHTTPRequestHandler) as address:  # holds the port, though nothing should call
        port = address.rpartition(":")[2]
        for name, value in variables.items():
            monkeypatch.setenv(name, value.format(port=port))
        assert "[all]" in installed(*(word.format(port=port) for word in arguments), status=2).stderr
