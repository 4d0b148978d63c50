"""No Docker engine is needed: Compose checks the file, and its commands run here on real servers."""

import json
import os
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
import urllib3

from support.elastic_schema import TOOLS
from support.library import until
from support.services import free_port

DOCKER = Path(__file__).parents[2] / "docker"
SECRETS = {
    name: f"{name}-0123456789"
    for name in ("REDIS_PASSWORD", "POSTGRES_PASSWORD", "ELASTIC_PASSWORD", "FRAMEGREP_TOKEN")
}


def compose(variables):
    command = [TOOLS / "bin/docker-compose", "--env-file", os.devnull, "config", "--format", "json"]
    environment = variables | {"VIDEOS": "/films", "PATH": os.environ["PATH"]}
    return subprocess.run(command, cwd=DOCKER, env=environment, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services():
    return json.loads(compose(SECRETS).stdout)["services"]


@pytest.mark.parametrize("secret", SECRETS)
def test_no_password_has_a_default(secret):
    refused = compose(SECRETS | {secret: ""})
    assert refused.returncode and secret in refused.stderr


def test_only_the_page_is_published_and_all_is_checked(services):
    published = [(name, port["host_ip"]) for name, each in services.items() for port in each.get("ports", ())]
    assert published == [("web", "127.0.0.1")]
    assert {name for name, each in services.items() if "healthcheck" not in each} == {"web"}
    dockerfile = (DOCKER / "Dockerfile").read_text()
    assert "\nHEALTHCHECK" in dockerfile and "\nUSER framegrep" in dockerfile
    assert "--appendonly yes" in " ".join(services["redis"]["command"])


def test_the_services_commands_work_together(services, cli, redis, postgres, opensearch, film, monkeypatch):
    here = {
        "FRAMEGREP_BROKER": redis.url,
        "FRAMEGREP_DATABASE": postgres,
        "FRAMEGREP_ELASTICSEARCH": opensearch.url,
    }
    assert services["worker"]["environment"].keys() == here.keys()
    for name, value in (services["web"]["environment"] | here).items():
        monkeypatch.setenv(name, value)
    port = free_port()
    cli.start(
        *({"8000": port, "0.0.0.0": "127.0.0.1"}.get(word, word) for word in services["web"]["command"])
    )
    cli.start(*services["worker"]["command"], "--threads", 1)

    def call(method, path, **options):
        token = {"Authorization": f"Bearer {SECRETS['FRAMEGREP_TOKEN']}"}
        with suppress(urllib3.exceptions.HTTPError):
            return urllib3.request(method, f"http://127.0.0.1:{port}{path}", headers=token, **options)

    until(lambda: (answer := call("GET", "/healthz")) and answer.status == 200)
    upload = {"file": ("a.mp4", film("a.mp4", "Ferry at noon").read_bytes())}
    assert call("POST", "/api/videos", fields=upload, timeout=60).status < 300
    (hit,) = until(lambda: call("GET", "/api/search?q=ferry", timeout=60).json()["hits"])
    assert hit["text"] == "Ferry at noon"
    check = cli.command(services["worker"]["healthcheck"]["test"][2:])
    until(lambda: subprocess.run(check).returncode == 0)
