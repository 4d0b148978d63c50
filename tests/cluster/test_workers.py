"""Celery workers on a real Redis: whatever goes wrong, no line is lost and none doubled."""

import os
import signal
from pathlib import Path

import pytest

import framegrep
from support.library import LONG, found, states, texts, until

TEXTS = [caption.text for caption in LONG]


@pytest.fixture
def library(redis, faults, postgres, monkeypatch):
    monkeypatch.setenv("FRAMEGREP_DATABASE", postgres)
    with framegrep.Library() as opened:
        yield opened


@pytest.fixture
def long_job(library, film):
    """A job that waits in its fourth span until `faults.go()`."""
    return library.add(film("long.mp4", *LONG), reader="faulty").jobs[0]


def ended(library, job):
    return until(lambda: (now := library.jobs.get(job)) and not now.active and now)


def assert_whole(library, job):
    assert ended(library, job).state == "done"
    assert texts(library, library.jobs.get(job).video_id) == TEXTS
    assert sorted(text for _, text in until(lambda: found(library, "stop"))) == ["First stop", "Last stop"]
    assert found(library, "across") == [("long.mp4", "Across the cut")]


def test_a_killed_worker_costs_one_span(cli, library, long_job, faults):
    first = cli.start("worker", "--threads", 1)
    victim = faults.waiting()
    cli.kill(first)
    for lock in (library.folder / "running").iterdir():
        lock.unlink()  # as on another machine, where only the lease tells
    cli.start("worker", "--threads", 1)
    until(lambda: faults.waiting() != victim)
    faults.go()
    assert_whole(library, long_job)
    assert set(faults.readers_of("First")) == {victim}


def test_a_worker_that_returns_after_its_lease_stores_nothing(cli, library, long_job, faults):
    cli.start("worker", "--threads", 2)
    sleeper = faults.waiting()
    until(lambda: faults.readers_of("Last"))  # the other process is not held up meanwhile
    os.kill(sleeper, signal.SIGSTOP)
    until(lambda: faults.waiting() != sleeper)
    os.kill(sleeper, signal.SIGCONT)
    faults.go()
    assert_whole(library, long_job)
    assert library.videos.get(1).revision == 1


def test_redis_restarts_loses_its_messages_and_repeats_others(cli, redis, library, long_job, faults, film):
    cli.start("worker", "--threads", 1)
    faults.waiting()
    redis.stop()
    (line,) = cli("index", film("b.mp4", "Ferry at noon"), status=2).stderr.splitlines()
    assert "cannot reach the broker" in line and "queued" in line
    redis.start()
    redis.client().flushall()
    faults.go()
    assert_whole(library, long_job)
    until(lambda: found(library, "ferry"))

    readings = faults.readers_of("")
    for _ in range(20):
        library.broker.nudge()
    until(lambda: not redis.client().llen("framegrep"))
    assert_whole(library, long_job)
    assert faults.readers_of("") == readings


def test_every_message_delivered_twice_to_two_processes(cli, redis, library, long_job, faults):
    broker = redis.client()
    broker.rpush("framegrep", *broker.lrange("framegrep", 0, -1) * 5)
    faults.go()
    cli.start("worker", "--threads", 2)
    assert_whole(library, long_job)
    assert len(set(faults.readers_of("First"))) == 1 and library.videos.get(1).revision == 1


def test_cancelling_or_removing_during_a_job(cli, library, long_job, faults, film):
    cli.start("worker", "--threads", 1)
    faults.waiting()
    (listed,) = cli.json("jobs")
    assert listed["state"] == "reading" and 0.5 < listed["progress"] < 1 and listed["workers"]
    library.jobs.cancel(long_job)

    doomed = library.add(film("doomed.mp4", "Wait for me"), reader="faulty").jobs[0]
    until(lambda: faults.readers_of("for me"))
    library.videos.remove(library.jobs.get(doomed).video_id)
    faults.go()
    assert not library.index(film("after.mp4", "Ferry at noon")).problems
    assert states(library) == {"long.mp4": "cancelled", "after.mp4": "done"} and not found(library, "wait")

    cli("jobs", "retry", long_job)
    assert_whole(library, long_job)


def test_a_video_that_crashes_its_worker_fails_and_blocks_nothing(cli, library, film, monkeypatch):
    monkeypatch.setenv("FRAMEGREP_ATTEMPTS", "2")
    cli.start("worker", "--threads", 1)
    crash, good = film("crash.mp4", "Crash landing"), film("good.mp4", "Ferry at noon")
    done = cli("index", crash, good, "--reader", "faulty", status=2)
    assert done.stderr.endswith(f"framegrep: {crash}: its worker crashed or was killed (tried 2 times)\n")
    assert found(library, "ferry")


def test_hung_processes_are_replaced(cli, library, film, faults, monkeypatch):
    monkeypatch.setenv("FRAMEGREP_ATTEMPTS", "1")
    monkeypatch.setenv("FRAMEGREP_STALL_SECONDS", "12")
    cli.start("worker", "--threads", 2)
    hang, freeze = library.add(
        [film("a.mp4", "Hang on"), film("b.mp4", "Freeze frame")], reader="faulty"
    ).jobs
    assert "hung" in ended(library, hang).error and ended(library, freeze).state == "failed"
    hung = faults.readers_of("Hang") + faults.readers_of("Freeze")
    until(lambda: not any(Path(f"/proc/{pid}").exists() for pid in hung))
    assert len(hung) == 2


def test_queued_work_goes_on_when_its_caller_dies(cli, library, film, faults):
    caller = cli.start("index", film("long.mp4", *LONG), "--reader", "faulty")
    until(lambda: "no worker" in caller.log.read_text())
    cli.kill(caller)
    assert "no worker" in cli("worker", "--ping", status=2).stderr
    worker = cli.start("worker", "--threads", 1)
    faults.waiting()
    until(lambda: all(check.ok for check in library.health()))
    faults.go()
    assert_whole(library, 1)
    worker.terminate()
    assert worker.wait() == 0 and "Traceback" not in worker.log.read_text()
