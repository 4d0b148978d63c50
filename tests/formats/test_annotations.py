"""The formats that hold every line, read back by other parsers or by their own definitions."""

import csv
import io
import json
import re
from dataclasses import replace
from urllib.parse import parse_qs, urldefrag
from xml.etree import ElementTree

import pytest
from google.cloud.videointelligence_v1 import AnnotateVideoResponse

from framegrep import formats
from framegrep.formats import render
from framegrep.formats.readers import google
from framegrep_search.errors import FramegrepError
from framegrep_search.records import Transcript
from support.transcripts import LINES, NEWS, PICTURED, VIDEO, subtitle

MPEG7 = {"": "urn:mpeg:mpeg7:schema:2001"}


def test_json_holds_everything():
    assert Transcript.from_dict(json.loads(render(NEWS, "json"))) == NEWS
    rows = [json.loads(row) for row in render(NEWS, "jsonl").splitlines()]
    assert rows == [{"video": VIDEO.path} | line.to_dict() for line in LINES]


def test_plain_text():
    assert render(NEWS, "txt").decode().startswith("HBR\n\n渡轮五点出发\nThe ferry leaves at five\n\nTide")


@pytest.mark.parametrize("name", formats.names())
def test_no_format_carries_a_control_character_or_trips_on_a_file_name(name):
    odd = Transcript(
        replace(VIDEO, path="/f\udcff\x1b\n.mp4"), [subtitle("a\x1b[2J\x7f\x9b\u2028\x00z", 1, 2)]
    )
    assert not re.search("[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028]", render(odd, name, ["all"]).decode())
    if name == "json":
        assert Transcript.from_dict(json.loads(render(odd, name))) == odd


def read_csv(transcript, **dialect):
    data = render(transcript, "csv")
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), **dialect))


def test_csv():
    header, *rows = read_csv(NEWS)
    assert [row[header.index("text")] for row in rows] == [line.text for line in LINES]
    assert ",".join(rows[2]) == (
        "/films/news.mp4,1.04,3.0,10:00:01:01,渡轮五点出发,"
        + "graphics,subtitle,zh,0.98,picture,400,600,880,636"
    )


@pytest.mark.parametrize(
    "text", ["=cmd|' /C calc'!A0", "+1", "-2+3", "@SUM(A1)", "\t=1", " =1", "＝1", "a;=1", 'a;"=1', "a\n=1"]
)
@pytest.mark.parametrize("delimiter", ",;")
def test_no_cell_is_a_formula(text, delimiter):
    rows = read_csv(Transcript(replace(VIDEO, path=text), [subtitle(text, 1, 2)]), delimiter=delimiter)
    assert len(rows) == 2
    assert not any(cell.lstrip(' "').startswith(tuple("=+-@＝\t")) for cell in rows[1])


def test_googles_own_client_reads_our_annotations():
    [result] = AnnotateVideoResponse.from_json(render(NEWS, "google")).annotation_results
    assert result.input_uri == "file:///films/news.mp4"
    assert [annotation.text for annotation in result.text_annotations] == [line.text for line in PICTURED]
    [shown] = result.text_annotations[4].segments
    assert (
        shown.segment.start_time_offset.total_seconds(),
        shown.segment.end_time_offset.total_seconds(),
    ) == (5.5, 7.46)
    corners = [(round(v.x * 1280), round(v.y * 720)) for v in shown.frames[0].rotated_bounding_box.vertices]
    assert tuple(corners) == LINES[4].quad


def as_in_a_bucket(value):
    if isinstance(value, dict):
        return {
            re.sub("[A-Z]", lambda m: f"_{m[0].lower()}", k): as_in_a_bucket(v) for k, v in value.items() if v
        }
    if isinstance(value, str) and (match := re.fullmatch(r"(\d+)\.(\d+)s", value)):
        return as_in_a_bucket({"seconds": int(match[1]), "nanos": int(match[2]) * 10**6})
    return list(map(as_in_a_bucket, value)) if isinstance(value, list) else value


@pytest.mark.parametrize(
    "spelling",
    [
        lambda data: json.loads(
            AnnotateVideoResponse.to_json(AnnotateVideoResponse.from_json(json.dumps(data)))
        ),
        lambda data: {"name": "operations/1", "done": True, "response": data},
        as_in_a_bucket,
    ],
    ids=["client", "operation", "bucket"],
)
def test_googles_annotations_come_back_in(tmp_path, spelling):
    (tmp_path / "a.json").write_text(json.dumps(spelling(json.loads(render(NEWS, "google")))), "utf-16")
    [result] = google.read_results(tmp_path / "a.json")
    lines = google.transcript_of(result, VIDEO).lines

    def facts(line):
        return line.text, line.start, line.end, line.box, line.quad, line.language, bool(line.path)

    assert sorted(map(facts, lines)) == sorted(map(facts, PICTURED))


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ("{", "not JSON"),
        ("[]", "the top level"),
        ('{"version": 1}', "annotationResults"),
        (
            '{"annotationResults": [{"textAnnotations": [{"segments": [{"confidence": "NaN"}]}]}]}',
            "confidence",
        ),
        ('{"annotationResults": [{"error": {"message": "quota exceeded"}}]}', "quota exceeded"),
        ('{"annotationResults": [{"shotAnnotations": []}]}', "TEXT_DETECTION"),
    ],
)
def test_what_is_not_googles_annotations(tmp_path, contents, cause):
    (tmp_path / "a.json").write_text(contents)
    with pytest.raises(FramegrepError, match=cause):
        google.transcript_of(google.read_results(tmp_path / "a.json")[0], VIDEO)


def test_mpeg7_as_opencast_reads_it():
    """Opencast gives each text its segment's time, and cuts a box's numbers to integers."""

    def seconds(pattern, text):
        h, m, s, n, d = map(int, re.fullmatch(pattern, text).groups())
        return 3600 * h + 60 * m + s + n / d

    video = ElementTree.fromstring(render(NEWS, "mpeg7")).find("Description/MultimediaContent/Video", MPEG7)
    found = []
    for segment in video.iterfind("TemporalDecomposition/VideoSegment", MPEG7):
        start = seconds(
            r"T(\d\d):(\d\d):(\d\d):(\d+)F(\d+)", segment.findtext("MediaTime/MediaRelTimePoint", "", MPEG7)
        )
        length = seconds(
            r"PT(\d+)H(\d+)M(\d+)S(\d+)N(\d+)F", segment.findtext("MediaTime/MediaDuration", "", MPEG7)
        )
        for text in segment.iterfind("SpatioTemporalDecomposition/VideoText", MPEG7):
            box = text.findtext(
                "SpatioTemporalMask/SubRegion/ParameterTrajectory/InitialRegion/Box", "", MPEG7
            )
            times = round(start - 0.5, 3), round(start + length - 0.5, 3)
            found.append(
                (
                    text.findtext("Text", "", MPEG7),
                    *times,
                    text.get("textType"),
                    tuple(map(int, box.split(" "))),
                )
            )
    kinds = {"graphics": "superimposed", "scene": "scene"}
    assert found == [(line.text, line.start, line.end, kinds[line.kind], line.box) for line in PICTURED]
    ids = [element.get("id") for element in video.iter() if element.get("id")]
    assert len(ids) == len(set(ids))


def test_iiif_manifest_and_its_annotations():
    """Presentation 3.0 needs these properties, and a target is a W3C media fragment of the canvas."""
    manifest = json.loads(
        render(replace(NEWS, video=replace(VIDEO, path="https://example.org/news.mp4")), "iiif")
    )
    assert manifest["@context"] == "http://iiif.io/api/presentation/3/context.json"
    assert (manifest["type"], manifest["id"]) == ("Manifest", "https://example.org/news.iiif.json")
    assert manifest["label"] == {"none": ["news.mp4"]}
    [canvas] = manifest["items"]
    assert (canvas["type"], canvas["width"], canvas["height"], canvas["duration"]) == (
        "Canvas",
        1280,
        720,
        60.5,
    )
    [painting] = canvas["items"][0]["items"]
    assert (painting["motivation"], painting["body"]["id"]) == ("painting", "https://example.org/news.mp4")
    [page] = canvas["annotations"]
    assert page["type"] == "AnnotationPage"
    assert len({item["id"] for item in page["items"]}) == len(PICTURED)
    for item, line in zip(page["items"], PICTURED, strict=True):
        source, fragment = urldefrag(item["target"])
        (x, y, w, h), times = ([*map(float, parse_qs(fragment)[key][0].split(","))] for key in ("xywh", "t"))
        assert (item["type"], item["motivation"], source) == ("Annotation", "supplementing", canvas["id"])
        assert (item["body"]["type"], item["body"]["value"]) == ("TextualBody", line.text)
        assert ((x, y, x + w, y + h), times) == (line.box, pytest.approx([line.start + 0.5, line.end + 0.5]))
