"""A real search server for tests: OpenSearch, or the scratch server at FRAMEGREP_TEST_ELASTICSEARCH."""

import os
import re
import secrets
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

import pytest
import urllib3

from support.elastic_schema import TOOLS
from support.recorder import Recorder

HOME = TOOLS / "libexec/opensearch"
LIGHT = "-Xms512m -Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1"


class Node:
    """One OpenSearch process on a free port, with its data in a temporary folder."""

    def __init__(self, java_options=LIGHT):
        self.folder = Path(tempfile.mkdtemp(prefix="framegrep-opensearch-"))
        shutil.copytree(HOME / "config", self.folder / "config")
        stock = (HOME / "config/jvm.options").read_text().splitlines()
        kept = [line for line in stock if not re.search("-Xm|G1|-Xlog|PreTouch|HeapDump|ErrorFile", line)]
        (self.folder / "config/jvm.options").write_text("\n".join(kept + java_options.split()))
        self.user = {}
        if os.geteuid() == 0:  # OpenSearch refuses to run as root
            self.user = {"user": "nobody", "group": 65534, "extra_groups": []}
            for path in (self.folder, *self.folder.rglob("*")):
                shutil.chown(path, "nobody")
        (HOME / "plugins").mkdir(exist_ok=True)

    def start(self):
        settings = {
            "network.host": "127.0.0.1",
            "http.port": 0,
            "transport.port": 0,
            "discovery.type": "single-node",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
            "path.data": self.folder / "data",
            "path.logs": self.folder / "logs",
        }
        environment = {
            "PATH": os.environ["PATH"],
            "OPENSEARCH_JAVA_HOME": TOOLS / "lib/jvm",
            "OPENSEARCH_PATH_CONF": self.folder / "config",
            "OPENSEARCH_TMPDIR": self.folder,
        }
        command = [HOME / "bin/opensearch", *(f"-E{name}={value}" for name, value in settings.items())]
        log = self.folder / "output"
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **self.user
            )
        deadline = time.monotonic() + 600
        while not (bound := re.search(r"HttpServerTransport.*?publish_address \{(.+?)\}", log.read_text())):
            assert self.process.poll() is None and time.monotonic() < deadline, log.read_text()[-3000:]
            time.sleep(0.2)
        self.url = f"http://{bound[1]}"
        urllib3.request("GET", f"{self.url}/_cluster/health?wait_for_status=yellow&timeout=120s", timeout=130)

    def kill(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def running_node(java_options=LIGHT):
    node = Node(java_options)
    try:
        node.start()
        yield node
    finally:
        node.kill()
        shutil.rmtree(node.folder)


class Gate(Recorder):
    """Stands before the server, so that every request is checked and an outage takes no time to make."""

    def __init__(self, node):
        super().__init__(self.forward)
        self.node, self.killed = node, False
        self.index = f"framegrep-test-{secrets.token_hex(4)}"
        self.pool = urllib3.PoolManager(maxsize=8, timeout=120)

    def forward(self, request):
        url = urllib3.util.parse_url(
            self.node.url if self.node else os.environ["FRAMEGREP_TEST_ELASTICSEARCH"]
        )
        headers = urllib3.make_headers(basic_auth=url.auth and unquote(url.auth))
        headers["content-type"] = request.headers.get("content-type", "application/json")
        address = url._replace(auth=None).url.rstrip("/") + request.target
        response = self.pool.request(request.method, address, body=request.body or None, headers=headers)
        return response.status, response.data

    def stop(self, kill=False):
        """Refuse connections until `start`. With `kill`, our own server dies too, which is slow."""
        super().stop()
        if kill and self.node:
            self.node.kill()
            self.killed = True

    def start(self):
        self.revive()
        super().start()

    def revive(self):
        if self.killed:
            self.node.start()
            self.killed = False

    def __exit__(self, *error):
        self.revive()
        for made in [r for r in self.requests if r.method == "PUT" and r.target.count("/") == 1]:
            self.forward(made._replace(method="DELETE", body=b""))
        self.pool.clear()
        super().__exit__(*error)


@pytest.fixture(scope="session")
def search_node():
    if os.environ.get("FRAMEGREP_TEST_ELASTICSEARCH"):
        yield None
    else:
        with running_node() as node:
            yield node


@pytest.fixture
def opensearch(search_node):
    """Has `url`, an `index` name of its own, `stop()` and `start()`. Indexes are deleted afterwards."""
    with Gate(search_node) as gate:
        yield gate
