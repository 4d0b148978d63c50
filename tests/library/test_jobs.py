"""The queue's rules, and the local runner."""

import signal

import pytest
from sqlalchemy import select

import framegrep
from framegrep.catalogue.schema import tasks
from framegrep.errors import BadInput
from framegrep.jobs import leases, messages, queue, steps
from framegrep.jobs.queue import Host, Order
from support.library import LONG, found, states, texts, until

STEPS = ["open", "read", "join"]
TEXTS = [caption.text for caption in LONG]


def claim(library, worker="w", seconds=60):
    with library.database.write() as db:
        return leases.claim(db, worker, seconds, STEPS)


@pytest.mark.usefixtures("either_catalogue")
def test_a_short_video_and_a_high_priority_pass_a_backlog(library, film):
    backlog = library.add([film(f"old/{n}.mp4", "Ferry at noon") for n in range(4)]).jobs
    assert claim(library).job_id == backlog[0]
    short = library.add(film("short.mp4", "Harbour closed")).jobs
    urgent = library.add(film("long.mp4", *LONG), priority=1).jobs
    assert [claim(library).job_id for _ in range(5)] == urgent + short + backlog[1:]


@pytest.mark.usefixtures("either_catalogue")
def test_a_lease_runs_out_is_counted_and_fences_its_old_holder(library, film):
    (job,) = library.add(film("a.mp4")).jobs
    for attempt in (1, 2, 3):
        task = claim(library, seconds=-1)
        assert task.attempts == attempt and claim(library, "other") is None
        with library.database.write() as db:
            leases.reap(db, library.settings, [])
            assert not leases.renew(db, task, 60, 0)
            with pytest.raises(leases.LeaseLost):
                leases.finish(db, task)
    assert library.jobs.get(job).error == "its worker crashed or was killed (tried 3 times)"
    assert states(library) == {"a.mp4": "failed"} and claim(library) is None
    assert library.jobs.retry(job).state == "queued" and claim(library).attempts == 1


def test_spans_give_the_transcript_of_a_single_pass(film, faults, library):
    library.index(video := film("a.mp4", *LONG))
    in_spans, whole = library.videos.transcript(1), framegrep.extract(video)
    assert in_spans.video == whole.video and texts(library, 1) == TEXTS
    for a, b in zip(in_spans.lines, whole.lines, strict=True):
        assert (a.text, a.role) == (b.text, b.role)
        assert (a.start, a.end) == pytest.approx((b.start, b.end), abs=0.11)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_an_interrupted_run_resumes_at_once(cli, film, faults, monkeypatch, library, how):
    monkeypatch.setenv("FRAMEGREP_LEASE_SECONDS", "3600")
    monkeypatch.setenv("FRAMEGREP_ATTEMPTS", "1")  # however often it is killed
    library.index(film("old.mp4", "Ferry at noon"))
    command = ["index", film("a.mp4", *LONG), "--reader", "faulty", "--threads", "1"]
    process = cli.start(*command)
    faults.waiting()
    assert found(library, "ferry") and not found(library, "stop")
    process.send_signal(how)
    assert process.wait() == {signal.SIGKILL: -9, signal.SIGINT: 130}[how]
    assert process.log.read_text().strip() == ""
    faults.go()
    cli(*command)
    assert texts(library, 2) == TEXTS
    assert set(faults.readers_of("First")) == {process.pid}  # the spans that were done are not read again


def test_a_cancelled_job_keeps_its_spans_for_a_retry(film, faults, library):
    (job,) = library.add(film("a.mp4", *LONG), reader="faulty").jobs
    with library.runner(threads=1):
        faults.waiting()
        assert 0.5 < library.jobs.get(job).progress < 1
        readings = faults.readers_of("First")
        assert library.jobs.cancel(job).state == "cancelled"
        faults.go()
    assert states(library) == {"a.mp4": "cancelled"} and not found(library, "stop")
    library.jobs.retry(job)
    assert [ended.state for ended in library.jobs.follow([job])] == ["done"]
    assert texts(library, 1) == TEXTS and faults.readers_of("First") == readings
    with pytest.raises(BadInput):
        library.jobs.cancel(job)


def test_a_file_that_changes_while_it_is_read_is_not_stored(film, faults, library):
    video = film("a.mp4", *LONG)
    (job,) = library.add(video, reader="faulty").jobs
    with library.runner(threads=1):
        faults.waiting()
        video.write_bytes(video.read_bytes() + b"\0\0\0\x08free")
        faults.go()
        assert "changed while" in until(lambda: library.jobs.get(job).error)
    assert library.index(video).read == 1 and len(list(library.videos)) == 1


def test_a_copy_waits_for_the_reading_under_way(film, faults, library, monkeypatch):
    monkeypatch.setattr(steps, "COPY_PAUSE", 3600)
    library.add(film("a.mp4", "Wait here"), reader="faulty")
    with library.runner(threads=2):
        faults.waiting()
        (copy,) = library.add(film("b.mp4", "Wait here"), reader="faulty").jobs
        until(lambda: (job := library.jobs.get(copy)).video_id == 1 and job.state == "queued")
        faults.go()
        until(lambda: library.jobs.get(copy).state == "done")
    assert not library.jobs.get(copy).was_read and len(found(library, "wait")) == 1


def test_a_fault_in_a_reader_fails_one_video_after_its_tries(film, faults):
    videos = [film("a.mp4", "Raise sail"), film("b.mp4", "Ferry at noon")]
    with framegrep.Library(attempts=2) as library:
        problems = library.index(videos, reader="faulty").problems
        assert problems == [f"{videos[0]}: RuntimeError: the reader broke (tried 2 times)"]
        assert found(library, "ferry")
    broken, read = framegrep.extract_many(videos, reader="faulty")
    assert str(broken) == f"{videos[0]}: RuntimeError: the reader broke" and len(read.lines) == 1


def test_waiting_for_one_video_leaves_the_rest_of_the_queue(library, film):
    library.add([film("a.mp4", "Ferry at noon"), film("b.mp4", "Harbour closed")])
    library.index(film("c.mp4", "Ferry at noon"))
    assert states(library)["b.mp4"] == "queued" and found(library, "ferry")


def test_each_host_hears_once_and_only_after_its_document_is_written(film):
    with framegrep.Library(webhook="http://127.0.0.1/", webhook_secret="hush") as library:  # nothing is sent
        for host in Host(1, {}, has_document=True), Host("two", {"year": 1999}, has_document=False):
            job = library.submit_one(film("a.mp4"), Order(host=host))
        with library.database.write() as db:
            queue.end(db, job.id, "done")
            messages.announce(db, job.id, webhook=True)
            document, webhook = db.execute(select(tasks).order_by(tasks.c.id))
    assert (document.step, document.data["id"], document.data["event"]["id"]) == ("document", 1, 1)
    assert (webhook.step, webhook.data["id"], webhook.data["metadata"]) == ("webhook", "two", {"year": 1999})
    assert webhook.data["event_id"] != document.data["event"]["event_id"]
