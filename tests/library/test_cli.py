"""The command, run as a process."""

import hashlib
import os
import pty
import subprocess
import sys
from contextlib import suppress

import av
import pytest

import framegrep
from framegrep import Gap, Line, Transcript, VideoInfo, formats
from framegrep.cli import COMMANDS
from support.inputs import Saved, save
from support.library import states

# Runs the command, and writes down the modules that it loaded and the connections that it tried.
WATCHED = """
import atexit, sys
seen = []
sys.addaudithook(lambda event, args: seen.append(event) if event in {
    "socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"} else None)
atexit.register(lambda: print(*seen, *sys.modules, file=sys.stderr))
from framegrep.cli import main
main()
"""


def watched(*arguments, **environment):
    command = [sys.executable, "-c", WATCHED, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=True, env=os.environ | environment)
    return set(done.stderr.split())


def in_terminal(cli, *arguments, **environment):
    ours, theirs = pty.openpty()
    environment = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | {"TERM": "xterm"} | environment
    with subprocess.Popen(cli.command(arguments), stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while piece := os.read(ours, 4096):
                shown += piece
    os.close(ours)
    return shown.decode()


def test_search_indexes_its_paths_and_keeps_to_them(cli, film, library):
    library.index(film("other/b.mp4", "Ferry cancelled"))
    video = film("a.mp4", "Ferry at noon")
    done = cli("search", "ferry", video)
    assert (done.stdout, done.stderr) == (f"{video}  0:00.2  Ferry at noon  (subtitle)\n", "")
    assert cli("search", "cancelled", video, status=1).stdout == ""
    assert len(cli.json("search", "ferry", "--kind", "graphics")) == 2
    (hit,) = cli.json("search", "fery noon", "--limit", "1")
    assert (hit["video"], hit["start"], hit["end"], hit["near"]) == (str(video), 0.2, 1.0, True)


def test_bad_files_get_a_line_each_and_the_rest_go_on(cli, film):
    folder = film("blank.mp4").parent
    film("-good.mp4", "Ferry at noon")
    (folder / "empty.mp4").touch()
    (folder / "words.txt").write_text("no video")
    done = cli("index", "-good.mp4", "blank.mp4", "empty.mp4", "words.txt", "gone.mp4", status=2, cwd=folder)
    assert sorted(done.stderr.replace(f"framegrep: {folder}/", "").splitlines()) == [
        "blank.mp4: no text found",
        "empty.mp4: the file is empty",
        "gone.mp4: no such file or directory",
        "words.txt: not a video, or too damaged to open",
    ]
    assert [video["state"] for video in cli.json("videos")] == ["done", "done", "failed", "failed"]
    assert "(the file is empty)" in cli("jobs", "--state", "failed").stdout


def test_jobs_remove_reindex_and_doctor(cli, film, tmp_path):
    video, where = film("a.mp4", "Ferry at noon"), ["--library", tmp_path / "mine"]
    cli(*where, "index", video, "--no-wait", "--collection", "news", "--meta", "year=1999")
    with framegrep.Library(where[1]) as library:
        assert states(library) == {"a.mp4": "queued"}
        (tmp_path / "1").mkdir()
        assert "no job there" in cli("jobs", "cancel", "1", *where, cwd=tmp_path, status=2).stderr
        cli("jobs", "cancel", video, *where)
        assert states(library) == {"a.mp4": "cancelled"}
        cli("jobs", "retry", "--all", *where)
        cli("reindex", *where)
        assert cli.json("search", "ferry", "--collection", "news", "--meta", "year=1999", *where)
        assert all(check["ok"] for check in cli.json("doctor", *where))
        assert cli("remove", video, "7", *where, status=2).stderr == "framegrep: 7: not in the library\n"
        assert video.exists() and not states(library)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["search", "a", "--role", "villain"], "choose from subtitle"),
        (["search", "a", "--lang", "zh"], "--language"),
        (["search", " "], "empty"),
        (["search", "a", "--limit", "0"], "10,000"),
        (["index", ".", "--from", "soon"], "not a time"),
        (["jobs", "retry", "9"], "no job 9"),
        (["jobs", "list", "9"], "no job 9"),
        (["jobs", "cancel", "--all", "--state", "done"], "queued or reading"),
        (["index", ".", "--meta", " =1999"], "KEY=VALUE"),
        (["worker"], "FRAMEGREP_BROKER"),
    ],
)
def test_a_mistake_gets_one_line(cli, arguments, cause):
    (line,) = cli(*arguments, status=2).stderr.splitlines()
    assert cause in line


def test_jobs_keeps_to_the_jobs_and_the_state_named(cli, film, library):
    (empty := film("a.mp4").with_name("empty.mp4")).touch()
    (failed,) = library.index(empty).jobs
    (cancelled,) = library.add(film("a.mp4")).jobs
    library.jobs.cancel(cancelled)
    assert [job["id"] for job in cli.json("jobs", "list", empty)] == [failed]
    cli("jobs", "retry", "--all", "--state", "failed", "--no-wait")
    assert states(library) == {"empty.mp4": "queued", "a.mp4": "cancelled"}


def test_common_slips_get_a_hint(cli, film, library, tmp_path):
    assert "in quotes" in in_terminal(cli, "search", "ferry", "noon")
    library.store(film("a.mp4"), Transcript(VideoInfo("a", 1, 1, 1), [Line("Ferry", 0, 1)]))
    assert "--format srt > a.srt" in cli("export", "-o", "a.srt", cwd=tmp_path, status=2).stderr


@pytest.mark.parametrize("command", [["extract"], ["explain", "--at", "1"]], ids=" ".join)
def test_an_address_is_sent_to_index(cli, command):
    (line,) = cli(
        *command, "https://me:secret@example.invalid/a.mp4?key=secret", status=2
    ).stderr.splitlines()
    assert "take only files; `framegrep index` takes addresses" in line and "secret" not in line


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["search", "ferry"], 1),
        (["videos"], 0),
        (["jobs"], 0),
        (["export"], 2),
        (["remove", "1"], 2),
        (["backup", "a.zip"], 0),
    ],
)
def test_a_mistyped_library_counts_as_empty_and_is_not_made(cli, tmp_path, arguments, status):
    assert cli(*arguments, "--library", "no/such", cwd=tmp_path, status=status).stdout == ""
    assert not (tmp_path / "no").exists()


def test_a_missing_library_is_named_until_a_search_of_paths_makes_it(cli, film, tmp_path):
    where = ["--library", tmp_path / "new"]
    (line,) = in_terminal(cli, "search", "ferry", *where).splitlines()
    assert f"no library in {tmp_path / 'new'}" in line
    cli("search", "ferry", film("a.mp4", "Ferry at noon"), *where)
    assert "Ferry at noon" in cli("search", "ferry", *where).stdout


def test_a_search_of_a_folder_with_no_videos_says_so(cli, tmp_path):
    (tmp_path / "empty").mkdir()
    assert "no video files" in cli("search", "ferry", tmp_path / "empty", status=1).stderr


def test_every_command_has_an_example():
    assert [command.__name__ for command in COMMANDS if "Example" not in command.__doc__] == []


def test_hits_are_harmless_and_have_timecodes_and_clips(cli, film, library, tmp_path):
    info = VideoInfo("a", 1.4, 480, 270, offset=2, fps=10, timecode="10:00:00:00")
    lines = [Line("- Who \x1b[2J\x9b there?", 0.5, 1, role="subtitle")]
    library.store(film("a\x1b.mp4", "Ferry at noon"), Transcript(info, lines, [Gap(1, 1.4, "cut off")]))
    shown = cli("search", "- Who there", "--clips", tmp_path / "clips").stdout
    assert shown.endswith("a\\x1b.mp4  0:02.5  - Who \\x1b[2J\\x9b there?  (subtitle, 10:00:00:05)\n")
    assert cli("search", "who", "--json").stdout.strip().isprintable()
    assert "unread 0:01.0 to 0:01.4" in cli("videos").stdout
    (clip,) = (tmp_path / "clips").glob("*-2.500.mp4")
    with av.open(clip) as container:
        assert sum(1 for _ in container.decode(video=0)) > 5


def test_tags_that_are_not_utf8_break_nothing(cli, library, tmp_path):
    tags = {"title": "CAF@@", "timecode": "10:00:00:@@", "NAME@@": "x"}
    path = save(tmp_path / "old.mkv", Saved("mkv", frames=tuple(range(25)), tags=tags))
    head, cluster, rest = path.read_bytes().partition(b"\x1f\x43\xb6\x75")
    path.write_bytes(head.replace(b"@@", b"\xe9\xff").replace(b"und", b"u\xffd") + cluster + rest)
    assert cli("search", "ferry", path).stdout == f"{path}  0:00.4  The ferry leaves at 5  (subtitle)\n"
    assert [video["timecode"] for video in cli.json("videos")] == ["10:00:00:\ufffd\ufffd"]
    for name in formats.names():
        assert formats.load(name).encode(library.videos.transcript(1)).decode()


def test_a_terminal_gets_progress_and_colour_unless_it_wants_none(cli, film):
    shown = in_terminal(cli, "search", "ferry", film("a.mp4", "Ferry at noon"))
    assert "%" in shown and "\x1b[31m\x1b[1mFerry\x1b[0m at noon" in shown
    assert "\x1b[3" not in in_terminal(cli, "search", "ferry", NO_COLOR="1")


def test_a_closed_pipe_is_no_trouble(cli, film, library):
    library.store(
        film("a.mp4"), Transcript(VideoInfo("a", 1, 1, 1), [Line("Ferry", n, n + 1) for n in range(400)])
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(cli.command(["search", "ferry", "--json", "-n", "400"]), **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_each_command_loads_only_what_it_needs_and_connects_nowhere(film, tmp_path):
    video, home = film("a.mp4", "Ferry at noon"), tmp_path / "home"
    never = {"socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"}
    never |= {"openvino_telemetry", "celery", "fastapi", "fsspec", "elastic_transport"}
    pictures = {"av", "cv2", "numpy", "openvino"}
    assert not watched("extract", video, HOME=home) & (never | {"sqlalchemy", "alembic"})
    assert watched("index", video, HOME=home) & (never | pictures) == pictures
    assert not watched("index", video.parent) & (never | pictures | {"alembic"})
    assert not watched("search", "ferry") & (never | pictures | {"alembic", "rich"})


def test_help_and_completion(cli):
    shown = cli("index", "--help").stdout
    assert "framegrep index ~/Videos" in shown and shown.splitlines()[0].count("...") <= 1
    asked = {"_FRAMEGREP_COMPLETE": "complete_bash", "COMP_WORDS": "framegrep search --ro", "COMP_CWORD": "2"}
    assert cli(env=os.environ | asked).stdout == "--role\n"


def test_extract_gives_a_checksum_and_results_in_order(film, tmp_path):
    videos = [film("a.mp4", "Ferry at noon", "Harbour closed"), tmp_path / "gone.mp4", film("b.mp4")]
    first, missing, blank = framegrep.extract_many(videos)
    assert [line.text for line in first.lines] == ["Ferry at noon", "Harbour closed"] and not blank.lines
    assert first.video.checksum == hashlib.sha256(videos[0].read_bytes()).hexdigest()
    assert str(missing) == f"{videos[1]}: no such file or directory"
    with pytest.raises(framegrep.BadVideo):
        framegrep.extract(videos[1])
