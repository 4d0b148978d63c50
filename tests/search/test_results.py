"""Filters, folding, grouping and paging, on both engines."""

import pytest

from framegrep_search.hits import Filters
from framegrep_search.records import Line, Waypoint
from support.index import ENGINES, Shelf, cue, marked, opened, script

TICKER = Line(
    "storm warning", 1, 9, role="ticker", confidence=0.75, box=(9, 0, 90, 9),
    quad=((9, 0), (90, 1), (90, 9), (9, 8)), path=(Waypoint(1, (9, 0, 90, 9)), Waypoint(9, (-90, 0, -9, 9))),
)  # fmt: skip
ODD = {
    "path": '/films/caf\udce9 "x".mp4',
    "title": "标题",
    "offset": 1.4,
    "fps": 25.0,
    "timecode": "10:00:00:00",
}


def shelf():
    shelf = Shelf()
    metadata = {"year": 1999, "tags": ["sea", "fog"], "rights": {"open": True}, "a b": 'x "y"'}
    shelf.put(1, script("news one"), collection="TV", added=100, metadata=metadata)
    shelf.put(
        2, script("news two", kind="scene", role=None), collection="tv 2", added=200, metadata={"year": "?"}
    )
    shelf.put(3, [*cue("news 新闻", language="zh"), Line("news three", 9, 10, source="sidecar")], added=300)
    logos = script(*["Channel Nine"] * 300, role="logo")
    clocks = [Line(f"12:{s // 60:02}:{s % 60:02}", s, s + 1, role="clock") for s in range(600)]
    shelf.put(4, [*logos, *clocks, *cue("nine or 12", 950)])
    shelf.put(5, [*clocks[:2], *script(*["Yes."] * 6), *script(*["EXIT"] * 5, "Shop", "Shop", role="other")])
    shelf.put(6, [TICKER], **ODD)
    for number in range(10, 16):
        shelf.put(number, script("bloat", *["boat"] * (0, 1, 90)[number % 3], "boats"))
    return shelf


@pytest.fixture(scope="module", params=ENGINES)
def index(request):
    with opened(request) as index:
        index.sync(shelf())
        yield index


@pytest.mark.parametrize(
    ("filters", "videos"),
    [
        ({}, [3, 3, 2, 1]),
        ({"kind": "scene"}, [2]),
        ({"role": "subtitle"}, [3, 1]),
        ({"role": "logo"}, []),
        ({"language": "zh"}, [3]),
        ({"source": "sidecar"}, [3]),
        ({"collections": ["TV", "tv 2"]}, [2, 1]),
        ({"collections": ["tv"]}, []),
        ({"collections": [""]}, [3, 3]),
        ({"collections": []}, []),
        ({"videos": {1, 3}}, [3, 3, 1]),
        ({"videos": [1, *range(3, 70_000)]}, [3, 3, 1]),
        ({"videos": []}, []),
        ({"added_from": 200}, [3, 3, 2]),
        ({"added_from": 100, "added_before": 300}, [2, 1]),
        ({"added_before": 300, "videos": [1, 3]}, [1]),
        ({"added_from": 301}, []),
        ({"metadata": {"year": 1999}}, [1]),
        ({"metadata": {"year": "1999", "tags": "fog", "rights.open": "true", "a b": 'x "y"'}}, [1]),
        ({"metadata": {"year": "1999", "tags": "sun"}}, []),
        ({"metadata": {"tags": 1999}}, []),
        ({"kind": "scene", "collections": ["TV"]}, []),
    ],
)
def test_filters(index, filters, videos):
    for query in ("news", "nwes"):
        assert [hit.video.id for hit in index.search(query, Filters(**filters)).items] == videos
    groups = index.search_videos("news", Filters(**filters)).items
    assert [hit.video.id for group in groups for hit in group.hits] == videos


def test_a_hit_returns_the_line_and_video_as_given(index):
    (hit,) = index.search("storm").items
    assert (hit.video, hit.line, hit.line_id) == (shelf().entry(6)[0], TICKER, 6000)


def test_a_logo_is_one_hit(index):
    logo, subtitle = index.search("nine").items
    assert (logo.line.start, logo.repeats, logo.also_at[:2]) == (0, 299, (3, 6))
    assert marked(subtitle) == "[nine] or 12"


def test_a_clock_is_one_hit_in_each_video_and_any_value_can_be_found(index):
    found = [(hit.video.id, hit.line.text, hit.repeats) for hit in index.search("12").items]
    assert found == [(5, "12:00:00", 1), (4, "nine or 12", 0), (4, "12:00:00", 599)]
    assert [hit.line.start for hit in index.search("12:07:31", Filters(role="clock")).items] == [451]
    assert len(index.search("12:00:0").items) == 2


def test_only_a_flood_is_folded_and_never_what_was_said(index):
    repeats = {word: [hit.repeats for hit in index.search(word).items] for word in ("yes", "exit", "shop")}
    assert repeats == {"yes": [0] * 6, "exit": [4], "shop": [0, 0]}


def test_pages_join_up(index):
    everything = index.search("boat", limit=1000)
    assert [hit.line.text for hit in everything.items] == ["boat"] * 182 + ["boats"] * 6 + ["bloat"] * 6
    pages = [index.search("boat", limit=97, offset=offset) for offset in (0, 97, 194)]
    assert [hit for page in pages for hit in page.items] == everything.items
    assert [page.more for page in pages] == [True, False, False]


@pytest.mark.parametrize(("limit", "each"), [(1, 1), (2, 3), (4, 2), (10, 100)])
def test_groups_are_the_hits_gathered_by_video(index, limit, each):
    gathered = {}
    for hit in index.search("boat", limit=1000).items:
        gathered.setdefault(hit.video.id, []).append(hit)
    assert list(gathered) == [14, 13, 11, 10, 15, 12]
    pages = [index.search_videos("boat", None, limit, offset, each) for offset in range(0, 6, limit)]
    groups = [(group.video.id, group.hits, group.more) for page in pages for group in page.items]
    assert groups == [(video, hits[:each], len(hits) > each) for video, hits in gathered.items()]
    assert [page.more for page in pages] == [True] * (len(pages) - 1) + [False]
