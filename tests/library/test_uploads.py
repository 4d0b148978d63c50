import shutil
from pathlib import Path

import pytest

import framegrep
from framegrep.errors import NoRoom, TooLarge
from support.library import found, until


def upload(library, path, name=None, **details):
    with library.uploads.receive(name or path.name) as receiving:
        data = path.read_bytes()
        receiving.write(data[:100])
        receiving.write(data[100:])
        twin, result = receiving.twin(), receiving.finish(**details)
    assert twin == result.video.id or not result.duplicate
    return result


def kept(library):
    return [path.name for path in library.uploads.folder.rglob("*") if path.is_file()]


@pytest.mark.usefixtures("either_catalogue")
def test_an_upload_is_read_recognised_and_deleted_with_its_video(library, film):
    source = film("a.mp4", "Ferry at noon")
    with library.runner():
        video, duplicate = upload(library, source, "C:\\fakepath\\..\\渡轮?.mp4", collection="news")
        assert not duplicate and video.uploaded
        assert until(lambda: found(library, "ferry", collections="news")) == [("渡轮_.mp4", "Ferry at noon")]
        assert upload(library, source) == (library.videos.get(video.id), True)
        library.read_again(video.id, lang="en")
        until(lambda: library.videos.get(video.id).options["lang"] == ["en"])
    assert library.index(library.folder).unchanged == 1
    assert [each.paths for each in library.videos] == [[video.path]] and kept(library) == ["渡轮_.mp4"]
    library.index(source)
    library.videos.remove(video.id)
    assert source.exists() and not any(library.uploads.folder.iterdir()) and not found(library, "ferry")


def test_an_upload_stands_in_for_a_file_that_is_gone(library, film):
    library.index(lost := film("a.mp4", "Ferry at noon"))
    assert upload(library, lost).duplicate and not kept(library)
    lost.unlink()
    video, duplicate = upload(library, film("b.mp4", "Ferry at noon"))
    assert not duplicate and video.lines == 1 and kept(library) == ["b.mp4"]


def test_the_users_own_folder_called_uploads_is_safe(film):
    own = film("uploads/2019/a.mp4", "Ferry at noon")
    with framegrep.Library(own.parents[2]) as library:
        assert library.index(library.folder).read == 1
        assert library.index(library.folder.parent).locations == []
        library.videos.remove(1)
    assert own.exists()


def test_a_refused_upload_leaves_nothing(film, tmp_path, monkeypatch):
    (playlist := tmp_path / "list.mp4").write_text(f"ffconcat version 1.0\nfile {film('a.mp4')}\n")
    with framegrep.Library(max_upload_bytes=1000) as library:
        with pytest.raises(framegrep.BadVideo, match=r"^list\.mp4: a playlist"):
            upload(library, playlist)
        with pytest.raises(TooLarge, match="1,000 bytes"):
            upload(library, film("a.mp4"))
        full = shutil.disk_usage(tmp_path)._replace(free=0)
        monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
        with pytest.raises(NoRoom):
            upload(library, playlist)
        assert not any(library.uploads.folder.iterdir()) and not list(library.videos)


def test_a_library_can_be_moved_with_its_uploads(film, tmp_path):
    with framegrep.Library(tmp_path / "old") as library, library.runner():
        video = upload(library, film("a.mp4", "Ferry at noon")).video
        until(lambda: found(library, "ferry"))
    with framegrep.Library((tmp_path / "old").rename(tmp_path / "new %s?")) as library:
        with library.videos.open(video.id) as path:
            assert path.is_relative_to(library.folder) and path.exists()
        assert Path(library.search("ferry")[0].video.path) == path
