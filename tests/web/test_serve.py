"""`framegrep serve` and `framegrep token` as processes."""

import os
import re
import signal
import socket
from pathlib import Path

from support.library import LONG, until
from support.web import Site, client


def start(cli, library, *options):
    process = cli.start("serve", "--port", 0, "--threads", 1, *options)
    port = until(lambda: re.search(r"http://\S+:(\d+)/", process.log.read_text()))[1]
    url = f"http://127.0.0.1:{port}"
    return process, Site(library, url, client(url))


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except OSError:
        return True


def test_it_reads_its_own_queue_and_outlives_its_reader(cli, library, film, faults):
    server, site = start(cli, library)
    site.upload(film("long.mp4", *LONG), reader="faulty")
    reader = faults.waiting()
    assert reader != server.pid and os.getpriority(os.PRIO_PROCESS, reader) == min(os.nice(0) + 10, 19)
    os.kill(reader, signal.SIGKILL)
    faults.go()
    assert until(lambda: site.found("last stop")) == ["Last stop"]
    assert site.found("first stop") == ["First stop"]
    assert "in use" in cli("serve", "--port", site.http.base_url.port, status=2).stderr

    with socket.create_connection(("127.0.0.1", site.http.base_url.port)) as stalled:
        head = "Host: localhost\r\nContent-Type: multipart/form-data; boundary=b\r\nContent-Length: 9"
        stalled.sendall(f"POST /api/videos HTTP/1.1\r\n{head}\r\n\r\n".encode())
        site.get("/healthz")
        os.killpg(server.pid, signal.SIGINT)
        assert server.wait() == 0
    assert "Traceback" not in server.log.read_text()
    assert has_ended(faults.readers_of("Last")[-1])


def test_a_killed_server_leaves_no_reader_behind(cli, library, film, faults):
    server, site = start(cli, library)
    site.upload(film("long.mp4", *LONG), reader="faulty")
    reader = faults.waiting()
    cli.kill(server)
    faults.go()
    until(lambda: has_ended(reader))


def test_with_a_broker_the_workers_read(cli, library, film, redis):
    _, site = start(cli, library)
    job = site.upload(film("a.mp4", "Hello harbour")).json()["job"]
    assert not {check["name"]: check["ok"] for check in site.get("/api/health").json()}["workers"]
    assert site.get(f"/api/jobs/{job['id']}").json()["state"] == "queued"
    cli.start("worker", "--threads", 1)
    assert until(lambda: site.found("harbour")) == ["Hello harbour"]


def test_other_addresses_need_tokens(cli, library, monkeypatch):
    assert "framegrep token add" in cli("serve", "--host", "0.0.0.0", status=2).stderr
    monkeypatch.setenv("FRAMEGREP_TOKEN", "short")
    assert "16 or more" in cli("serve", "--require-token", status=2).stderr
    monkeypatch.setenv("FRAMEGREP_TOKEN", "a-long-enough-secret")
    _, site = start(cli, library, "--require-token")
    token = cli("token", "add", "reading room", "--collection", "news").stdout.strip()
    assert cli("token").stdout == "reading room: read-only, news\n"

    def status(path, token):
        return site.http.get(path, headers={"Authorization": token, "Host": "archive.test"}).status_code

    assert (
        status("/api/jobs", "Bearer a-long-enough-secret") == status("/api/videos", f"Bearer {token}") == 200
    )
    assert (status("/api/jobs", f"Bearer {token}"), status("/api/videos", "")) == (403, 401)
    cli("token", "revoke", "reading room")
    assert status("/api/videos", f"Bearer {token}") == 401
