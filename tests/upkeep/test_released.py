"""What a released framegrep stored still opens whole.

The files in `released/0.1.0` are dumps of a library that commit 1029e49 made from invented lines: a video
with corrections and a sidecar, an upload, and a file that failed. Never edit them; add a folder instead.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

import framegrep
from framegrep import Transcript
from framegrep.upkeep.backup import restore
from framegrep.web.tokens import Grant, Tokens
from support.library import found, states, texts

RELEASED = Path(__file__).with_name("released") / "0.1.0"
UPLOAD = "uploads/28b661db9721600f/渡轮.mp4"
TOKEN = "fg_Iu2UwIvV3j7lOexrCHED8WHbROGkgDzKxgnhpFpOlwU"


@pytest.fixture
def folder(tmp_path):
    old = tmp_path / "old"
    (old / UPLOAD).parent.mkdir(parents=True)
    (old / UPLOAD).write_bytes(b"a video")
    shutil.copy(RELEASED / "tokens.json", old)
    for dump, name in ("catalogue.sql", "catalogue.db"), ("index.sql", "framegrep-c707fa64.index"):
        with closing(sqlite3.connect(old / name)) as db:
            db.executescript((RELEASED / dump).read_text("utf-8"))
    return old


def check_whole(library):
    assert states(library) == {"news.mp4": "done", "渡轮.mp4": "done", "empty.mp4": "failed"}
    news, upload, _ = library.videos
    assert (news.title, news.collection, news.metadata) == ("Morning news", "news", {"year": 1999})
    exported = json.loads((RELEASED / "transcript.json").read_bytes())
    assert library.videos.transcript(news.id) == Transcript.from_dict(exported)
    assert [line.original.text for line in library.lines.of(news.id) if line.correction] == [
        "HBR",
        "Tide tables",
    ]
    assert [line.line.text for line in library.lines.doubtful().items] == ["BAKERY"]
    assert texts(library, upload.id) == ["Ferry at noon"]
    with library.videos.open(upload.id) as path:
        assert path.read_bytes() == b"a video"
    assert [job.error for job in library.jobs.page(state="failed").items] == ["the file is empty"]
    check_searchable(library)


def check_searchable(library):
    for query, filters, text in [
        ("ferry", {"collections": "news", "metadata": {"year": 1999}}, "The ferry leaves at five"),
        ("渡輪", {"language": "zh"}, "渡轮五点出发"),
        ("timetable", {"role": "lower_third"}, "Tide timetable"),
        ("bakary", {"kind": "scene"}, "BAKERY"),
        ("stormwarning", {}, "Storm warning"),
        ("gull", {"source": "sidecar"}, "Gulls overhead"),
    ]:
        assert found(library, query, **filters) == [("news.mp4", text)]
    assert found(library, "noon") == [("渡轮.mp4", "Ferry at noon")]
    assert not found(library, "hbr")


def test_a_released_library_opens_and_can_be_changed(folder):
    with framegrep.Library(folder) as library:
        assert not library.searcher.out_of_step()  # so the released index answers, and not a new one
        check_whole(library)
        library.lines.correct(library.lines.doubtful().items[0].id, text="BUTCHER")
        assert found(library, "butcher") and not found(library, "bakery")
    assert Tokens(folder).grant_of(TOKEN) == Grant("reading room", False, ["news"])


@pytest.mark.usefixtures("either_catalogue")
def test_a_released_backup_is_restored(folder, library):
    with ZipFile(folder / "saved.zip", "w") as archive:
        for name in "catalogue.db", UPLOAD:
            archive.write(folder / name, name)
    assert restore(library, folder / "saved.zip") == (3, [], None)
    check_whole(library)


def test_a_transcript_keeps_its_released_fields():
    released = json.loads((RELEASED / "transcript.json").read_bytes())
    assert Transcript.from_dict(released).to_dict() == released
