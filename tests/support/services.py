"""Real Redis, PostgreSQL and MinIO servers on loopback, and a plain web server."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path

import pytest
import urllib3

from support.elastic_schema import TOOLS
from support.library import until


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Service:
    """A server process that can be stopped and started again on the same port and data."""

    def __init__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="framegrep-service-")), free_port()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        log = self.folder / "output"
        with log.open("wb") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            self.process = subprocess.Popen(self.command(), cwd=self.folder, **streams, **self.options())

        def is_up():
            assert self.process.poll() is None, log.read_text()
            with suppress(Exception):
                return self.answers()

        until(is_up)

    def options(self):
        return {}

    def stop(self):
        self.process.kill()
        self.process.wait()


class Redis(Service):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}"

    def command(self):
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--appendonly", "yes"]

    def answers(self):
        return self.client().ping()

    def client(self):
        import redis

        return redis.Redis("127.0.0.1", self.port, retry=None)


class Postgres(Service):
    def __init__(self):
        super().__init__()
        self.programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
        if os.geteuid() == 0:
            shutil.chown(self.folder, "nobody")
        init = [self.programs / "initdb", "--no-sync", "-A", "trust", "-U", "tester", "-E", "UTF8", "data"]
        subprocess.run(init, cwd=self.folder, check=True, capture_output=True, **self.options())

    def options(self):
        return {"user": "nobody", "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}

    def command(self):
        return [
            self.programs / "postgres",
            "-D",
            "data",
            "-F",
            "-h",
            "127.0.0.1",
            "-p",
            str(self.port),
            "-k",
            "",
        ]

    def answers(self):
        return self.new_database()

    def new_database(self):
        import psycopg

        url, name = f"postgresql://tester:hush@127.0.0.1:{self.port}/postgres", f"test_{secrets.token_hex(4)}"
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute(f"CREATE SCHEMA {name}")  # far quicker than a database
        return f"{url}?options=-csearch_path%3D{name}"

    def stop(self):
        self.process.send_signal(signal.SIGQUIT)  # takes its children and shared memory with it
        self.process.wait()


class Minio(Service):
    key, secret = "tester", secrets.token_hex(8)

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def command(self):
        return [TOOLS / "bin/minio", "server", "--quiet", "--address", f"127.0.0.1:{self.port}", "data"]

    def options(self):
        quiet = {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "HOME": self.folder}
        return {"env": {"MINIO_ROOT_USER": self.key, "MINIO_ROOT_PASSWORD": self.secret} | quiet}

    def answers(self):
        return urllib3.request("GET", f"{self.url}/minio/health/cluster", retries=False).status == 200


@pytest.fixture
def redis(monkeypatch):
    """A broker, named in the environment, with short leases to go with it."""
    with Redis() as server:
        monkeypatch.setenv("FRAMEGREP_BROKER", server.url)
        monkeypatch.setenv("FRAMEGREP_LEASE_SECONDS", "4")
        yield server


@pytest.fixture(scope="session")
def postgres_server():
    with Postgres() as server:
        yield server


@pytest.fixture
def postgres(postgres_server):
    """The URL of an empty database."""
    return postgres_server.new_database()


@pytest.fixture(params=["sqlite", "postgres"])
def either_catalogue(request, monkeypatch):
    if request.param == "postgres":
        monkeypatch.setenv("FRAMEGREP_DATABASE", request.getfixturevalue("postgres"))


@pytest.fixture
def s3(monkeypatch):
    """A file system on a server with the bucket `films`, whose address and keys are in the environment."""
    import s3fs

    with Minio() as server:
        monkeypatch.setenv("AWS_ENDPOINT_URL", server.url)
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", server.key)
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", server.secret)
        monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
        s3fs.S3FileSystem.clear_instance_cache()
        system = s3fs.S3FileSystem(key=server.key, secret=server.secret, endpoint_url=server.url)
        system.mkdir("films")
        yield system


@contextmanager
def web_server(handler, **options):
    """The address of a server whose requests go to a `BaseHTTPRequestHandler`."""
    quiet = type("Quiet", (handler,), {"log_message": lambda *_: None})
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(quiet, **options)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
