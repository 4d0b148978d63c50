"""Search as people type, on both engines. In what is expected, [brackets] are highlights and ~ is near."""

import unicodedata

import pytest

from framegrep_search.hits import Filters
from framegrep_search.index import BadQuery
from support.index import ENGINES, Shelf, marked, opened, script, texts

LONG_WORD = "ab" * 150
TEXTS = [
    "Harbour Master",
    "The master of the harbour",
    "Café Zoë, Straße 9",
    "ＷＩＤＥ ｌｏａｄ",
    "Don’t say “maybe”",
    "The last train\nleaves at midnight",
    "A Tale\nof Two\nLighthouses",
    "thetramstopshere now",
    "Sea side holi day",
    "G A L L E R Y",
    "We are still waiting",
    "Back at 5 pm",
    "Back at 6 pm",
    "Kick-off 19:45, 1,000 seats",
    "Built in 2024",
    "Warehou5e",
    "CCTV13新闻",
    "Gate B137 at 7am",
    "渡轮码头今天关闭",
    "臺灣的頭髮很乾淨",
    "他看着窗外",
    "明天早上\n八點出發",
    "新款iPhone 15手机",
    "3月5日 开幕",
    "Ёлка в Москве",
    "서울에서 만나요",
    "مَرْحَبًا بالعالم ٤٢",
    "ｶﾞｲﾄﾞブック",
    "ΟΔΌΣ Αθηνάς",
    "नमस्ते दुनिया",
    "สวัสดีครับ",
    "<b>AND</b> NEAR(x) OR *",
    unicodedata.normalize("NFD", "Touché, olé"),
    LONG_WORD,
    "♪ ♪",
]


@pytest.fixture(scope="module", params=ENGINES)
def index(request):
    with opened(request) as index:
        shelf = Shelf()
        index.replace(*shelf.put(1, script(*TEXTS)))
        index.replace(*shelf.put(2, script("berry", "theferry", "ferryman", "ferry")))
        yield index


CASES = {
    "HARBOUR": ["[Harbour] Master", "The master of the [harbour]"],
    "master harbour": ["[Harbour] [Master]", "The [master] of the [harbour]"],
    "of the harbour": ["The master [of the harbour]"],
    "harb mast": ["[Harb]our [Mast]er", "The [mast]er of the [harb]our"],
    "z": ["Café [Z]oë, Straße 9"],
    "ferry": ["[ferry]", "[ferry]man", "~the[ferry]", "~[berry]"],
    # Quotes
    '"harbour master"': ["[Harbour Master]"],
    "“harbour master”": ["[Harbour Master]"],
    "「harbour master」": ["[Harbour Master]"],
    '"master harbour"': [],
    '"ferry"': ["[ferry]"],
    '"of the" mast': ["The [mast]er [of the] harbour"],
    '"seaside"': ["~[Sea side] holi day"],
    '"zoe': ["Café [Zoë], Straße 9"],
    # Case, width and accents
    "cafe zoe": ["[Café Zoë], Straße 9"],
    "STRASSE": ["Café Zoë, [Straße] 9"],
    "ｃａｆｅ\u0301": ["[Café] Zoë, Straße 9"],
    "\ufeffwide\u00a0load": ["[ＷＩＤＥ ｌｏａｄ]"],
    "olé": [unicodedata.normalize("NFD", "Touché, [olé]")],
    # Punctuation
    "don't": ["[Don’t] say “maybe”"],
    "dont": ["~[Don’t] say “maybe”"],
    "maybe?!": ["Don’t say “[maybe]”"],
    "kickoff": ["~[Kick-off] 19:45, 1,000 seats"],
    "19:45": ["Kick-off [19:45], 1,000 seats"],
    "45:19": [],
    "1000": ["~Kick-off 19:45, [1,000] seats"],
    "NEAR(x) OR *": ["<b>AND</b> [NEAR(x) OR] *"],
    # The lines of a cue
    "train leaves": ["The last [train leaves] at midnight"],
    '"last train leaves at"': ["The [last train leaves at] midnight"],
    "midnight last": ["The [last] train leaves at [midnight]"],
    "midnight": ["leaves at [midnight]"],
    "tale of two lighthouses": ["A [Tale of Two Lighthouses]"],
    "two lighthouses": ["of [Two Lighthouses]"],
    "早上八点": ["明天[早上 八點]出發"],
    "midnight tale": [],
    # Spaces
    "harbourmaster": ["~[Harbour Master]"],
    "tram": ["~the[tram]stopshere now"],
    "the tram stops here": ["~[thetramstopshere] now"],
    "seaside holiday": ["~[Sea side holi day]"],
    "holiday seaside": ["~[Sea side] [holi day]"],
    "gallery": ["~[G A L L E R Y]"],
    "light houses": ["~[Lighthouses]"],
    "rest": [],
    "5pm": ["~Back at [5 pm]"],
    "13": ["~CCTV[13]新闻"],
    "13新闻": ["~CCTV[13新闻]"],
    "am gate 137": ["~[Gate] B[137] at 7[am]"],
    "37": [],
    # One wrong letter
    "midnigt": ["~leaves at [midnight]"],
    "middnight": ["~leaves at [midnight]"],
    "mindight": ["~leaves at [midnight]"],
    "nidnight": ["~leaves at [midnight]"],
    "nidnigt": [],
    "warehouse": ["~[Warehou5e]"],
    "teh last train": ["~[The] [last] [train]"],
    "5 pm": ["Back at [5 pm]"],
    "2025": [],
    "cctv12": [],
    "cctvl3": ["~[CCTV13]新闻"],
    # Chinese
    "码": ["渡轮[码]头今天关闭"],
    "头今": ["渡轮码[头今]天关闭"],
    "渡輪碼頭": ["[渡轮码头]今天关闭"],
    "台湾 干净": ["[臺灣]的頭髮很[乾淨]"],
    "头发": ["臺灣的[頭髮]很乾淨"],
    "看著": ["他[看着]窗外"],
    "渡 轮": ["[渡轮]码头今天关闭"],
    "关闭，码头": ["渡轮[码头]今天[关闭]"],
    "轮渡": [],
    "渡轮马头": ["~[渡轮码头]今天关闭"],
    "渡码轮头": ["~[渡轮码头]今天关闭"],
    "渡轮头今天关闭": ["~[渡轮码头今天关闭]"],
    "渡轮的码头": ["~[渡轮码头]今天关闭"],
    "iphone": ["新款[iPhone] 15手机"],
    "iphone15手机": ["~新款[iPhone 15手机]"],
    "5月3日": [],
    # Other scripts
    "елка москв": ["[Ёлка] в [Москв]е"],
    "서울": ["[서울]에서 만나요"],
    unicodedata.normalize("NFD", "만나요"): ["서울에서 [만나요]"],
    "مرحبا 42": ["[مَرْحَبًا] بالعالم [٤٢]"],
    "ガイド": ["[ｶﾞｲﾄﾞ]ブック"],
    "οδος": ["[ΟΔΌΣ] Αθηνάς"],
    "नमस्ते": ["[नमस्ते] दुनिया"],
    "ครับ": ["สวัสดี[ครับ]"],
    LONG_WORD: [f"[{LONG_WORD}]"],
}


@pytest.mark.parametrize("query", CASES, ids=lambda query: query[:30])
def test_query(index, query):
    assert [marked(hit) for hit in index.search(query).items] == CASES[query]


@pytest.mark.parametrize(
    "query", ["", " ", '"', '""', "*", "(", "-", "\\", "^_+~=#", "\0", "\udcff", "♪", "%"]
)
def test_a_query_with_no_letters_finds_nothing(index, query):
    assert texts(index, query) == []
    assert index.search_videos(query).items == []


@pytest.mark.parametrize("piece", ["ab cd ", "一二三四五六七 ", "一a", "abcdefgh-"])
def test_the_longest_query_is_answered(index, piece):
    distinct = "".join(chr(0x4E00 + i) + " " * (i % 9 == 0) for i in range(440))
    assert texts(index, (piece * 500)[:500], Filters(videos=[2])) == texts(index, distinct) == []


def test_limits_are_refused_by_name(index):
    with pytest.raises(BadQuery, match="limit is 500"):
        index.search("a" * 501)
    for limit, offset in [(0, 0), (5, -1), (20, 9990)]:
        with pytest.raises(BadQuery, match="10,000 hits"):
            index.search("a", limit=limit, offset=offset)


def test_a_hit_across_lines_has_the_box_of_both(index):
    (hit,) = index.search("train leaves").items
    assert hit.to_dict() == {
        "video": "/films/1.mp4",
        "text": "The last train leaves at midnight",
        "start": 15.0,
        "end": 17.0,
        "kind": "graphics",
        "role": "subtitle",
        "language": "en",
        "confidence": 1.0,
        "box": [100, 600, 500, 675],
        "near": False,
        "highlights": [[9, 21]],
        "repeats": 0,
        "also_at": [],
        "line_id": 1005,
        "video_id": 1,
        "title": "",
        "collection": "",
        "metadata": {},
        "offset": 0.0,
        "timecode": None,
    }
