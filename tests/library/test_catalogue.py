"""Migrations, settings, and keeping the index in step."""

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import framegrep
from framegrep import FramegrepError, Settings
from framegrep.catalogue import schema, videos
from support.library import found


def problems(library):
    return {check.name: check.detail for check in library.health(thorough=True) if not check.ok}


@pytest.mark.usefixtures("either_catalogue")
def test_the_migrations_make_the_schema(library):
    with library.database.read() as db:
        context = MigrationContext.configure(db)
        assert context.get_current_revision() == schema.VERSION
        assert compare_metadata(context, schema.metadata) == []


def test_a_later_or_damaged_catalogue_is_refused_and_left_alone(library, tmp_path):
    with library.database.write() as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(FramegrepError, match="later framegrep"):
        framegrep.Library()
    (damaged := tmp_path / "catalogue.db").write_text("rubbish" * 100)
    with pytest.raises(FramegrepError, match="not a database"):
        framegrep.Library(tmp_path)
    with pytest.raises(FramegrepError, match="cannot keep a library"):
        framegrep.Library(damaged)
    assert damaged.read_text() == "rubbish" * 100


def test_a_change_that_missed_the_index_is_caught_up_by_the_next_search(library, film):
    library.index(film("a.mp4", "Ferry at noon"))
    with library.database.write() as db:  # as if the process died after its commit
        videos.change(db, 1, collection="news")
    assert library.searcher.waiting() == 1 and not problems(library)
    assert found(library, "ferry", collections="news") and not library.searcher.waiting()


def test_a_deleted_index_comes_back(film):
    with framegrep.Library() as library:
        library.index(film("a.mp4", "Ferry at noon"))
    library.searcher.place.unlink()
    with framegrep.Library() as library:
        assert found(library, "ferry")


def test_reindex_mends_a_damaged_index(cli, film):
    with framegrep.Library() as library:
        library.index(film("a.mp4", "Ferry at noon"))
        index = library.searcher.place
    index.write_text("rubbish" * 1000)
    assert "reindex" in cli("search", "ferry", status=2).stderr
    cli("reindex")
    assert cli.json("search", "ferry")


def test_doctor_finds_missing_files_and_an_index_out_of_step(library, film):
    library.index(video := film("a.mp4", "Ferry at noon"))
    assert not problems(library)
    library.searcher.index.remove(1)
    video.unlink()
    assert problems(library).keys() == {"in step", "files"} and str(video) in problems(library)["files"]
    assert library.reindex() == 1 and found(library, "ferry")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BROKER", "localhost"),
        ("DATABASE", "mysql://x"),
        ("ATTEMPTS", "many"),
        ("LEASE_SECONDS", "-1"),
        ("WEBHOOK", "http://x"),
    ],
)
def test_a_wrong_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"FRAMEGREP_{name}", value)
    with pytest.raises(FramegrepError, match=f"FRAMEGREP_{name}"):
        Settings.load()


def test_settings_keep_their_secrets_and_ignore_empty_variables(monkeypatch):
    monkeypatch.setenv("FRAMEGREP_BROKER", "")
    monkeypatch.setenv("FRAMEGREP_DATABASE", "postgresql://me:hush@db/name")
    assert not Settings.load().broker and "hush" not in repr(Settings.load())
